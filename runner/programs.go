package runner

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/evidence/shell"
	"omk-ci/runner/job"
	"omk-ci/runner/proc"
	"omk-ci/runner/workspace"
)

// toolchains are programs that no change can bring, as it might a linter or a test runner.
const toolchains = "go cargo rustc node npm npx python3 ruby java javac mvn make"

// leadingPrograms lists those that set-up and gates cannot start without.
func leadingPrograms(j *job.Job) (programs []string) {
	commands := slices.Clone(j.Spec.Setup)
	for gate := range j.Gates() {
		if gate.Decides() {
			commands = append(commands, gate.Command)
		}
	}
	for _, command := range commands {
		calls := slices.DeleteFunc(shell.Calls(command), func(call shell.Call) bool { return len(call.Words) == 0 || call.Words[0] == "cd" })
		if len(calls) > 0 && !calls[0].Optional && !strings.ContainsAny(calls[0].Words[0], "/="+shell.Unknown) {
			programs = append(programs, calls[0].Words[0])
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}

// lookFor asks bash, which knows its own builtins.
func lookFor(program string) []string { return []string{"-c", `type -- "$0"`, program} }

// requirePrograms is doctor's guess: set-up may yet install one that is missing.
func requirePrograms(ctx context.Context, j *job.Job) error {
	for _, program := range leadingPrograms(j) {
		if exec.CommandContext(ctx, "bash", lookFor(program)...).Run() != nil {
			return fmt.Errorf("%q is not on PATH: install it, unless set-up does", program)
		}
	}
	return nil
}

// requireToolchains keeps a machine's want of a compiler from counting as failed work.
func (r *run) requireToolchains(ctx context.Context) error {
	if r.PlanOnly {
		return nil
	}
	for _, program := range leadingPrograms(r.job) {
		if !slices.Contains(strings.Fields(toolchains), program) {
			continue
		}
		if _, err := exec.LookPath(program); err != nil {
			if err := r.requireAfterSetup(ctx, program); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) requireAfterSetup(ctx context.Context, program string) error {
	place, err := r.pool.Open(ctx, workspace.Request{Version: r.base, From: r.base})
	if err != nil {
		return err
	}
	defer place.Close()
	exit, err := place.Box.Run(ctx, proc.Command{Argv: append([]string{"bash"}, lookFor(program)...)})
	if err == nil && exit.Code != 0 {
		return record.Preflightf("the gates need %s, which is not on PATH: install it", program)
	}
	return err
}
