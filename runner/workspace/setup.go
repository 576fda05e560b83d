package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"omk-ci/evidence/plain"
	"omk-ci/evidence/protect"
	"omk-ci/evidence/record"
	"omk-ci/runner/detect"
	"omk-ci/runner/proc"
	"omk-ci/runner/sandbox"
	"omk-ci/runner/worktree"
)

const (
	// SetupFailed starts the cause of a failed set-up.
	SetupFailed = "set-up failed: "

	setupTimeout = 30 * time.Minute
	baseKey      = "base"
)

// setup is what prepares every tree that has the same manifests.
type setup struct {
	key      string // empty where there is nothing to run
	commands []string
}

func (p *Pool) baseSetup() setup {
	if len(p.Job.Spec.Setup) == 0 || p.Job.NewProject {
		return setup{}
	}
	return setup{key: baseKey, commands: p.Job.Spec.Setup}
}

func (p *Pool) setupFor(ctx context.Context, tree string) (setup, error) {
	if len(p.Job.Spec.Setup) == 0 && !p.Job.DetectSetup {
		return setup{}, nil
	}
	if known, ok := p.setups.Load(tree); ok {
		return known.(setup), nil
	}
	changes, err := p.Repo.Changes(ctx, p.Base.Tree, tree)
	if err != nil {
		return setup{}, err
	}
	files, sum, found := p.Repo.Files(tree), sha256.New(), p.baseSetup()
	for _, change := range changes {
		if protect.IsManifest(change.Path) {
			content, _ := fs.ReadFile(files, change.Path) // a deleted one counts as empty
			fmt.Fprintf(sum, "%q %s %x\n", change.Path, change.Kind, sha256.Sum256(content))
			found = setup{key: fmt.Sprintf("%x", sum.Sum(nil)), commands: p.Job.Spec.Setup}
		}
	}
	if len(found.commands) == 0 && found.key != "" {
		if found.commands = detect.Inspect(files).Setup; len(found.commands) == 0 {
			found.key = ""
		}
	}
	p.setups.Store(tree, found)
	return found, nil
}

// setUp runs the commands in the slot, on the base itself unless a manifest changed, and keeps what they made.
func (p *Pool) setUp(ctx context.Context, slot *worktree.Slot, setup setup, wanted worktree.Checkout) error {
	on, class := worktree.Checkout{Tree: wanted.Tree, Head: wanted.Head}, record.ClassGate
	if setup.key == baseKey {
		on, class = worktree.Checkout{Tree: p.Base.Tree, Head: p.Base.Commit}, record.ClassSetup
	}
	if err := slot.Switch(ctx, on); err != nil {
		return err
	}
	box, err := p.Sandbox.Open(sandbox.Cell{Dir: slot.Dir(), Read: slot.Readable(), Seed: setup.key, Publish: true})
	if err != nil {
		return err
	}
	if err := errors.Join(p.runSetup(ctx, box, setup.commands, class), box.Close()); err != nil {
		return err
	}
	if err := slot.KeepLayer(setup.key); err != nil {
		return err
	}
	return slot.Switch(ctx, wanted)
}

func (p *Pool) runSetup(ctx context.Context, box *sandbox.Box, commands []string, class record.Class) error {
	output := p.Log.StoreOutput("logs/" + record.HelperPrefix + "setup/setup.log")
	for _, command := range commands {
		fmt.Fprintf(output, "$ %s\n", command)
		exit, err := box.Run(ctx, proc.Command{
			Argv:    []string{"bash", "-eo", "pipefail", "-c", command},
			Timeout: setupTimeout, Stdout: output, Stderr: output,
		})
		if err != nil {
			output.Close()
			return err
		}
		if exit.Code != 0 || exit.TimedOut {
			failure := record.Failuref(class, SetupFailed+"`%s` exited with %d", plain.Line(command, 80), exit.Code)
			if exit.TimedOut {
				failure.Cause = fmt.Sprintf(SetupFailed+"`%s` did not end within %s", plain.Line(command, 80), setupTimeout)
			}
			failure.Log = output.Close()
			failure.Cause = WithHint(failure.Cause, p.Log.Tail(failure.Log))
			return failure
		}
	}
	output.Close()
	return nil
}

// WithHint adds the way on to a cause, if the command's output looks like the sandbox denied it something.
func WithHint(cause, output string) string {
	if hint := sandbox.Hint(output); hint != "" {
		return cause + "; " + hint
	}
	return cause
}
