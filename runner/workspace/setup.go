package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omk-ci/evidence"
	"omk-ci/evidence/glob"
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

// setup is what prepares every tree with the same inputs.
type setup struct {
	key      string // empty where there is nothing to run
	commands []string
	on       Version
}

// bin activates the virtual environment that set-up builds, which takes the place of the one in the user's checkout.
func (s setup) bin(dir string) string {
	if !slices.ContainsFunc(s.commands, func(command string) bool { return strings.Contains(command, ".venv") }) {
		return ""
	}
	return filepath.Join(dir, ".venv", "bin")
}

func (p *Pool) baseSetup() setup {
	if len(p.Job.Spec.Setup) == 0 || p.Job.NewProject {
		return setup{}
	}
	return setup{key: baseKey, commands: p.Job.Spec.Setup, on: p.Base}
}

// setupFor picks the most trusted tree that has the version's inputs: the base, the merged tip, or else the version
// itself. What set-up makes of code that has not passed serves that code alone.
func (p *Pool) setupFor(ctx context.Context, version, tip Version) (setup, error) {
	if len(p.Job.Spec.Setup) == 0 && !p.Job.DetectSetup {
		return setup{}, nil
	}
	inputs, err := p.inputsOf(ctx, version.Tree)
	if err != nil || inputs == "" {
		return p.baseSetup(), err
	}
	found := setup{key: version.Tree, commands: p.Job.Spec.Setup, on: version}
	if tipInputs, err := p.inputsOf(ctx, tip.Tree); err != nil {
		return setup{}, err
	} else if tipInputs == inputs {
		found.key, found.on = inputs, tip
	}
	if p.Job.DetectSetup {
		if found.commands = p.Job.SetupOf(detect.Inspect(p.Files(version))); len(found.commands) == 0 {
			return setup{}, nil
		}
	}
	return found, nil
}

// inputsOf hashes the manifests, lock files and compiled sources in which the tree differs from the base.
func (p *Pool) inputsOf(ctx context.Context, tree string) (inputs string, err error) {
	if known, ok := p.inputs.Load(tree); ok {
		return known.(string), nil
	}
	changes, err := p.Repo.Changes(ctx, p.Base.Tree, tree)
	if err != nil {
		return "", err
	}
	files, sum := p.Repo.Files(tree), sha256.New()
	for _, change := range changes {
		if protect.IsManifest(change.Path) || glob.Match(p.Job.Compiled, change.Path) {
			content, _ := fs.ReadFile(files, change.Path) // a deleted one counts as empty
			fmt.Fprintf(sum, "%q %s %x\n", change.Path, change.Kind, sha256.Sum256(content))
			inputs = fmt.Sprintf("inputs-%x", sum.Sum(nil))
		}
	}
	p.inputs.Store(tree, inputs)
	return inputs, nil
}

// setUp runs the commands in the slot, keeps what they made, and moves the slot on to the wanted checkout.
func (p *Pool) setUp(ctx context.Context, slot *worktree.Slot, setup setup, wanted worktree.Checkout) error {
	class := record.ClassGate
	if setup.key == baseKey {
		class = record.ClassSetup
	}
	if err := slot.Switch(ctx, worktree.Checkout{Tree: setup.on.Tree, Head: setup.on.Commit}); err != nil {
		return err
	}
	box, err := p.openBox(ctx, setup.on.Tree, sandbox.Cell{Dir: slot.Dir(), Read: slot.Readable(), Seed: setup.key, Publish: true})
	if err != nil {
		return err
	}
	if err := errors.Join(p.runSetup(ctx, box, setup.commands, class), box.Close()); err != nil {
		return err
	}
	if err := slot.KeepLayer(setup.key); err != nil {
		return err
	}
	wanted.Layer = setup.key
	if err := slot.Switch(ctx, wanted); err != nil || slot.HasLayer() || setup.on.Tree == wanted.Tree {
		return err
	}
	// The change tracks a path that set-up made, or drops a folder that holds one.
	setup.key, setup.on = wanted.Tree, Version{Commit: wanted.Head, Tree: wanted.Tree}
	return p.setUp(ctx, slot, setup, wanted)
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
			printed := p.Log.Tail(failure.Log)
			if program := evidence.NotFound(exit.Code, printed); program != "" {
				failure.Cause += ": " + program + " is not installed"
			}
			failure.Cause = WithHint(failure.Cause, printed)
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
