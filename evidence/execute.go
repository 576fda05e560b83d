package evidence

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/record"
	"omk-ci/evidence/shell"
)

const (
	defaultTimeout = Duration(30 * time.Minute)
	detailWidth    = 200
)

// execute runs the gate's command, and judges it by how it ended.
func (g Gate) execute(ctx context.Context, workspace Workspace, env []string, log io.Writer) (record.Outcome, error) {
	argv, err := shell.Strict(g.Command)
	if err != nil {
		return record.Outcome{}, err
	}
	end := plain.Tail{Size: 32 << 10}
	output := io.MultiWriter(&end, cmp.Or(log, io.Discard))
	timeout := time.Duration(cmp.Or(g.Timeout, defaultTimeout))
	exit, err := workspace.Run(ctx, Command{Argv: argv, Env: append(env, "BASH_ENV="), Timeout: timeout, Stdout: output, Stderr: output})
	switch {
	case err != nil:
		return record.Outcome{}, fmt.Errorf("run the gate's command: %w", err)
	case exit.TimedOut:
		return record.Outcome{Class: record.ClassTimeout, Detail: fmt.Sprintf("the command did not end within %s", timeout)}, nil
	case exit.Code == 0:
		return record.Passf("the command exited 0"), nil
	}
	printed := strings.TrimSpace(plain.Text(end.String()))
	if program := NotFound(exit.Code, printed); program != "" {
		return record.Failf("%s%s", missingProgram, program), nil
	}
	if printed == "" {
		return record.Failf("the command exited %d", exit.Code), nil
	}
	return record.Failf("the command exited %d: %s", exit.Code, plain.Line(tellingLine(printed), detailWidth)), nil
}

// tellingLine picks a failed test, or else a count of failures, or else the last line. Wrappers print theirs last.
func tellingLine(printed string) string {
	for _, pattern := range []string{`(?m)^(?:not ok|FAIL:|ERROR:|--- FAIL) .*`, `(?m)^.*\b[1-9]\d* (?:fail(?:ed|ing|ures?)|errors?)\b.*`} {
		if line := regexp.MustCompile(pattern).FindString(printed); line != "" {
			return strings.TrimSpace(line)
		}
	}
	return printed[strings.LastIndexByte(printed, '\n')+1:]
}

// inWorkspace closes the workspace before it returns, so that the caller can open another.
func inWorkspace[T any](ctx context.Context, side Side, use func(Workspace) (T, error)) (result T, err error) {
	workspace, err := side.Open(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, workspace.Close()) }()
	return use(workspace)
}
