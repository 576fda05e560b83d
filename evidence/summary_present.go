package evidence

import (
	"context"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
)

func summaryPresent() kind { return kind{name: SummaryPresent, check: checkSummaryPresent} }

func checkSummaryPresent(_ context.Context, _ Gate, s Subject) (record.Outcome, error) {
	if strings.TrimSpace(plain.Text(s.Summary)) == "" {
		return record.Failf("the worker ended with no summary"), nil
	}
	return record.Passf("the worker ended with a summary"), nil
}
