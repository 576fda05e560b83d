package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"omk-ci/evidence/record"
	"omk-ci/reporters/console"
	"omk-ci/reporters/github"
	"omk-ci/runner/replay"
)

type replayCmd struct {
	runArg
	Digest *string `placeholder:"D" help:"Refuse any run but the one with this digest."`
	Agents bool    `help:"Also run the real Kimi again on the recorded replies, and compare the trees."`
	Jobs   int     `short:"j" default:"4" placeholder:"N" help:"How many gates run at once (${default})."`
	sandboxFlag
	jsonFlag
}

func (*replayCmd) Help() string {
	return `Example:

  omk-ci replay run.tar.zst --digest DIGEST

It needs no key, model or clone, only the project's toolchain and dependencies.
Exit codes: that of the verdict it proved, 4 if that differs from the record, 2 for a damaged archive, 3 for a missing toolchain.`
}

func (c *replayCmd) Run(ctx context.Context) error {
	ctx = untilSignal(ctx)
	var printing sync.Mutex
	progress := console.NewSafeWriter(os.Stderr)
	proof, err := replay.Prove(ctx, replay.Options{
		Run: c.Ref, Digest: c.Digest, Agents: c.Agents, Jobs: max(c.Jobs, 1), Sandbox: c.Sandbox,
		Progress: func(line string) {
			printing.Lock()
			defer printing.Unlock()
			fmt.Fprintln(progress, "–", line)
		},
	})
	if err != nil {
		return refuse(err)
	}
	warnOf(reportProof(workflowStep(c.JSON), proof))
	if c.JSON {
		proof.Print(progress)
		_ = printJSON(proof) // a closed stdout does not change a verdict
	} else {
		proof.Print(console.NewSafeWriter(os.Stdout))
	}
	if len(proof.Divergences) > 0 {
		return exitDiverged
	}
	return exitWith(ctx, proof.Verdict)
}

func reportProof(step github.Step, proof replay.Proof) error {
	var text strings.Builder
	proof.Print(&text)
	return errors.Join(
		step.ReportText("Replay", text.String(), !proof.Reproduced || proof.Verdict != record.VerdictPass),
		step.SetOutputs(map[string]string{
			"verdict": string(proof.Verdict), "class": string(proof.Class), "run-id": proof.RunID,
			"digest": proof.Digest, "reproduced": strconv.FormatBool(proof.Reproduced),
		}),
	)
}
