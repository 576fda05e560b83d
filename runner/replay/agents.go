package replay

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
	"omk-ci/runner/agent"
	"omk-ci/runner/attempt"
	"omk-ci/runner/gateway"
	"omk-ci/runner/line"
	"omk-ci/runner/spec"
)

// proveAgents runs the real Kimi again on the recorded replies, for each attempt that left a tree.
func (r *replay) proveAgents(ctx context.Context, proof *Proof, cacheDir string) error {
	crew := agent.NewCrew(gateway.Config{Offline: true, Redactor: redact.New()}, cacheDir)
	defer crew.Close()
	starter := &attempt.Starter{
		Pool: r.pool, Crew: crew, Budget: gateway.NewBudget(0, 0, nil, record.Usage{}), Env: []string{"OMK_RUN_ID=" + r.run.Run.ID},
		Keeper: line.Keeper{Repo: r.pool.Repo, Log: r.pool.Log, Redactor: redact.New()},
	}
	r.pool.Log.Append(record.Event{Type: record.RunStarted, Run: &r.run.Run})
	r.pool.Log.Append(record.Event{Type: record.Planned, Plan: &record.Plan{Tasks: r.job.Graph()}})
	tasks := append([]spec.Task{}, r.job.Spec.Tasks...)
	for _, helper := range r.run.Helpers {
		if !r.job.Roles[helper.Role].ReadOnly && spec.CheckID("x"+helper.ID) == nil {
			tasks = append(tasks, r.job.RepairTask(helper.ID))
		}
	}
	for _, task := range tasks {
		if r.run.Task(task.ID) == nil {
			continue
		}
		for _, recorded := range r.run.Task(task.ID).Attempts {
			// Where a clock ended the worker, no second run stops at the same point.
			if recorded.Work.Traffic == "" || recorded.Work.Tree == "" || recorded.Failure != nil && recorded.Failure.Class == record.ClassTimeout {
				continue
			}
			if err := r.rework(ctx, starter, task, recorded, proof); err != nil {
				return err
			}
		}
	}
	proof.Reproduced = len(proof.Divergences) == 0
	return nil
}

func (r *replay) rework(ctx context.Context, starter *attempt.Starter, task spec.Task, recorded *record.Attempt, proof *Proof) error {
	if err := starter.Crew.Check(ctx, r.job.Agent(task.Agent), r.pool.Sandbox); err != nil {
		return err
	}
	files := r.run.Files()
	from, err := r.restore(ctx, recorded)
	if err != nil {
		return err
	}
	if err := line.Restore(ctx, r.pool.Repo, files, from.Tree, recorded.Start.Patch, recorded.Start.Tree); err != nil {
		return err
	}
	prompt, err := fs.ReadFile(files, recorded.Work.Prompt)
	if err != nil {
		return err
	}
	traffic, err := files.Open(recorded.Work.Traffic)
	if err != nil {
		return err
	}
	defer traffic.Close()
	again, err := starter.Run(ctx, attempt.Request{
		Task: task.ID, Role: task.Role, Try: recorded.Start.Try, Agent: task.Agent, Timeout: time.Duration(task.Timeout),
		Prompt: string(prompt), From: from, Tree: recorded.Start.Tree, Replay: traffic,
	})
	if again.Tree == "" && err != nil {
		return r.explain(err)
	}
	proof.AgentsRun++
	r.Progress(fmt.Sprintf("%s: Kimi ran attempt %d again", task.ID, recorded.Number))
	differences, err := r.pool.Repo.Changes(ctx, recorded.Work.Tree, again.Tree)
	if len(differences) > 0 {
		var names []string
		for _, change := range differences {
			names = append(names, change.Path)
		}
		proof.Divergences = append(proof.Divergences, Divergence{
			Task: task.ID, Gate: fmt.Sprintf("the tree of attempt %d", recorded.Number),
			Recorded: Side{Passed: true, Detail: "tree " + recorded.Work.Tree, Output: record.Tail(files, recorded.Work.Patch)},
			Now:      Side{Detail: "it differs in " + strings.Join(names, ", "), Output: r.pool.Log.Tail(again.Patch)},
		})
	}
	return err
}
