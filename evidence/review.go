package evidence

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"regexp"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

const vetoed = "the reviewer vetoed the change"

func review() kind { return kind{name: Review, optional: []string{"prompt"}, check: checkReview} }

func checkReview(ctx context.Context, g Gate, s Subject) (record.Outcome, error) {
	if s.Ask == nil {
		return record.Outcome{}, errors.New("a review gate needs a reviewer")
	}
	answer, err := s.Ask(ctx, g.Prompt)
	if err != nil {
		return record.Outcome{}, err
	}
	return ParseReview(answer), nil
}

// ParseReview reads the verdict that ends a reviewer's answer. Anything doubtful is a veto.
func ParseReview(answer string) record.Outcome {
	before, verdict, found := cutVerdict(answer)
	if !found {
		return record.Failf(`the reviewer's answer is malformed: it must end with {"approve": true|false, "findings": [TEXT]}`)
	}
	var outcome record.Outcome
	switch {
	case !*verdict.Approve && len(verdict.Findings) == 0:
		outcome = record.Failf(vetoed)
	case !*verdict.Approve:
		outcome = record.Failf(vetoed+": %s", plain.Line(verdict.Findings[0], detailWidth))
	case regexp.MustCompile(`"approve"\s*:\s*false`).MatchString(before):
		outcome = record.Failf("the reviewer's answer holds both a veto and an approval")
	case quotes(before):
		outcome = record.Failf("the reviewer's answer quotes an approval, but gives none on a line of its own")
	default:
		outcome = record.Passf("the reviewer approved")
	}
	outcome.Findings = verdict.Findings
	return outcome
}

// IsGarbledApproval is true for an answer that seems meant as an approval, but is not in the form of one.
func IsGarbledApproval(answer string) bool {
	_, _, found := cutVerdict(answer)
	return !found && regexp.MustCompile(`approve\W+true`).MatchString(answer) && !regexp.MustCompile(`approve\W+false`).MatchString(answer)
}

// IsVeto tells a reviewer's refusal from an answer that could not be read.
func IsVeto(result record.GateResult) bool {
	return result.Type == Review && strings.HasPrefix(result.Detail, vetoed)
}

// ReviewAnswer writes an answer that gives the outcome again.
func ReviewAnswer(outcome record.Outcome) string {
	answer, _ := json.Marshal(verdict{&outcome.Passed, outcome.Findings}) // findings were read from JSON, so they encode
	return string(answer)
}

// quotes reports whether what follows the text is part of a block quote, a diff, a comment or a
// sentence. After a full sentence or a short label, as in "Verdict: {…}", it is the reviewer's own.
func quotes(before string) bool {
	lead := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	return !regexp.MustCompile("^(```\\w*|[\\w *]{1,24}:\\**|\\pL.*[.!])?$").MatchString(lead)
}

type verdict struct {
	Approve  *bool    `json:"approve"`
	Findings []string `json:"findings"`
}

// cutVerdict finds the JSON object after which only a closing fence may come.
func cutVerdict(answer string) (before string, v verdict, found bool) {
	answer = strings.TrimSpace(strings.TrimPrefix(answer, "\uFEFF"))
	answer = strings.TrimSpace(strings.TrimSuffix(answer, "```"))
	for _, start := range regexp.MustCompile(`\{\s*"(approve|findings)"`).FindAllStringIndex(answer, -1) {
		if object := answer[start[0]:]; jsontext.Value(object).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			// This refuses a repeated or differently spelled key.
			err := json.Unmarshal([]byte(object), &v, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
			return answer[:start[0]], v, err == nil && v.Approve != nil && v.Findings != nil
		}
	}
	return "", verdict{}, false
}
