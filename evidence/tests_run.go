package evidence

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/evidence/testreport"
	"omk-ci/evidence/testrunner"
)

// testRun is one run of a gate's tests, judged with no regard to any other tree.
type testRun struct {
	outcome record.Outcome
	report  testreport.Report
}

var errNoRunner = errors.New("the test report is missing: no known test runner ran to its end; for any other, name its JUnit files with report")

func (g Gate) runTests(ctx context.Context, side Side, plan testrunner.Plan, log io.Writer) (testRun, error) {
	return inWorkspace(ctx, side, func(workspace Workspace) (testRun, error) {
		// Both are opened first, for the command could put a link in the place of either.
		dir, err := os.OpenRoot(workspace.Dir())
		if err != nil {
			return testRun{}, err
		}
		defer dir.Close()
		temp, err := os.OpenRoot(workspace.Temp())
		if err != nil {
			return testRun{}, err
		}
		defer temp.Close()
		env, watches, err := g.watch(plan, testrunner.Site{Workspace: dir, Temp: temp, Getenv: workspace.Getenv})
		if err != nil {
			return testRun{}, err
		}
		outcome, err := g.execute(ctx, workspace, env, log)
		if err != nil {
			return testRun{}, err
		}
		report, problem := g.collect(watches)
		if errors.Is(problem, errNoRunner) && !plan.Certain {
			outcome.ExitCodeOnly = true
			return testRun{outcome: outcome}, nil
		}
		relocate(&report, workspace)
		return testRun{g.judgeReport(outcome, report, problem, side.Files), report}, nil
	})
}

func (g Gate) watch(plan testrunner.Plan, site testrunner.Site) (env []string, watches []testreport.Watch, err error) {
	if g.Report != "" {
		watches = []testreport.Watch{{Root: site.Workspace, Pattern: g.Report, Parse: testreport.JUnit}}
	} else if env, watches, err = plan.Install(site); err != nil {
		return nil, nil, err
	}
	for _, watch := range watches {
		if err := watch.MarkStale(); err != nil {
			return nil, nil, err
		}
	}
	// This reaches a go that no probe stands in for, such as the one behind gotestsum with a report.
	return append(env, "GOFLAGS="+site.Getenv("GOFLAGS")+" -count=1"), watches, nil
}

// collect returns what could be read, and what is wrong with the rest.
func (g Gate) collect(watches []testreport.Watch) (report testreport.Report, problem error) {
	if g.Report != "" {
		return watches[0].Read()
	}
	problem = errNoRunner
	for _, watch := range watches {
		part, err := watch.Read()
		report.Add(part)
		switch {
		case err == nil:
			problem = nil
		case !errors.Is(err, testreport.ErrMissing) && !errors.Is(err, testreport.ErrStale):
			return report, err
		}
	}
	return report, problem
}

// judgeReport adds the report to the outcome of the command.
func (g Gate) judgeReport(outcome record.Outcome, report testreport.Report, problem error, files fs.FS) record.Outcome {
	counts, wanted := report.Counts(), g.minTests()
	if problem == nil {
		outcome.Tests = &counts
	}
	failures := withStatus(report, testreport.Failed)
	outcome.FailedTests = describeFailures(failures, files)
	switch {
	case outcome.Class == record.ClassTimeout || MissingProgram(outcome) != "":
	case len(failures) > 0:
		return failed(outcome, "%s failed: %s", count(len(failures), "test"), firstFew(fullNames(failures)))
	case !outcome.Passed:
	case problem != nil:
		return failed(outcome, "%s", plain.Line(problem.Error(), 2*detailWidth))
	case counts.Passed < wanted && len(report.Cut) > 0:
		return failed(outcome, "%s exited before the end of the tests", firstFew(report.Cut))
	case len(report.Cases) == 0 && wanted > 0:
		return failed(outcome, "the test report is empty: no test ran")
	case counts.Passed < wanted:
		return failed(outcome, "%s passed and %d skipped, but min_tests is %d", count(counts.Passed, "test"), counts.Skipped, wanted)
	default:
		outcome.Detail = fmt.Sprintf("%s passed, %d skipped", count(counts.Passed, "test"), counts.Skipped)
	}
	return outcome
}

func (g Gate) minTests() int {
	if g.MinTests == nil {
		return 1
	}
	return *g.MinTests
}

func withStatus(report testreport.Report, status testreport.Status) []testreport.Case {
	var cases []testreport.Case
	for _, c := range report.Cases {
		if c.Status == status {
			cases = append(cases, c)
		}
	}
	return cases
}

func fullNames(cases []testreport.Case) []string {
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = c.FullName()
	}
	return names
}
