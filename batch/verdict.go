package batch

import (
	"cmp"
	"fmt"

	"omk-ci/evidence/record"
	"omk-ci/reporters/wording"
)

const (
	defaultMaxErrorRate = 0.1
	roundingSlack       = 1e-9 // a mean of exactly 0.8 may come out a hair below it
)

// decide gives the verdict of a batch whose trials have all ended and been summarized.
func decide(b *record.Batch) {
	if b.Verdict, b.Cause = record.VerdictUndecided, ""; b.Shard.Of > 0 {
		return
	}
	for _, rule := range []struct {
		verdict record.Verdict
		broken  func(*record.Variant, record.Requirement) (cause string)
	}{
		{record.VerdictError, tooManyErrors},
		{record.VerdictFail, belowRequirement},
		{record.VerdictFail, worseThanBaseline},
		{record.VerdictError, unproven},
	} {
		for _, variant := range b.Variants {
			if cause := rule.broken(variant, b.Require); cause != "" {
				b.Verdict, b.Cause = rule.verdict, "variant "+variant.Name+": "+cause
				return
			}
		}
	}
	b.Verdict = record.VerdictPass
}

func tooManyErrors(v *record.Variant, require record.Requirement) string {
	limit := *cmp.Or(require.MaxErrorRate, new(defaultMaxErrorRate))
	if v.Judged() > 0 && float64(v.Errors) <= limit*float64(v.Total())+roundingSlack {
		return ""
	}
	return fmt.Sprintf("%d of %s ended in an error, too many to judge by; %s", v.Errors, wording.Count(v.Total(), "trial"), firstOf(v, record.VerdictError))
}

func belowRequirement(v *record.Variant, require record.Requirement) string {
	switch {
	case require.PassRate == nil && v.Failed > 0:
		return fmt.Sprintf("%d of %s failed, and every one must pass; %s", v.Failed, wording.Count(v.Total(), "trial"), firstOf(v, record.VerdictFail))
	case require.PassRate != nil && *v.PassRate < *require.PassRate-roundingSlack:
		return fmt.Sprintf("the pass rate is %s, below the required %s", wording.Percent(*v.PassRate), wording.Percent(*require.PassRate))
	}
	return ""
}

func worseThanBaseline(v *record.Variant, _ record.Requirement) string {
	if v.Baseline == nil || v.Baseline.Verdict != record.Worse {
		return ""
	}
	return "against the baseline it is " + wording.Comparison(v.Baseline)
}

// unproven keeps an error from counting as the pass that every trial must be.
func unproven(v *record.Variant, require record.Requirement) string {
	if require.PassRate != nil || v.Errors == 0 {
		return ""
	}
	return fmt.Sprintf("%s ended in an error, and every one must pass; %s", wording.Count(v.Errors, "trial"), firstOf(v, record.VerdictError))
}

func firstOf(v *record.Variant, verdict record.Verdict) string {
	for _, c := range v.Cases {
		for _, trial := range c.Trials {
			if trial.Verdict == verdict {
				return fmt.Sprintf("first in case %s, %s", c.ID, wording.Trial(trial))
			}
		}
	}
	return ""
}
