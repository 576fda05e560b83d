package planner

import (
	"context"
	"fmt"
	"io/fs"
	"path"

	"omk-ci/runner/job"
	"omk-ci/runner/prompt"
)

// writeFeature writes a feature's three documents in Spec Kit's layout, and takes the tasks from the last.
func (p *Planner) writeFeature(ctx context.Context) error {
	folder := featureFolder(p.Starter.Pool.Files(p.Starter.Pool.Base), p.Job.Spec.Goal)
	p.Job.Written = map[string][]byte{}
	for _, name := range []string{"spec.md", "plan.md"} {
		text, err := p.writeDocument(ctx, name, requireText)
		if err != nil {
			return err
		}
		p.keep(path.Join(folder, name), text)
		p.Job.Written[path.Join(folder, name)] = []byte(text)
	}
	list := path.Join(folder, "tasks.md")
	text, err := p.writeDocument(ctx, "tasks.md", func(answer string) error {
		if err := p.Job.AdoptList(list, job.List{Path: list, Data: []byte(prompt.DocumentOf(answer))}); err != nil {
			return err
		}
		return p.Job.RequireFreshTasks()
	})
	p.Starter.Pool.Log.Save("workers/"+list, text)
	return err
}

func (p *Planner) writeDocument(ctx context.Context, name string, accept func(string) error) (string, error) {
	answer, err := p.insist(ctx, "feature-"+name, "planner", accept, func(_, problem string) string {
		return prompt.Feature(name, p.Job.Spec.Goal, p.Job.Documents, problem)
	})
	return prompt.DocumentOf(answer), err
}

// featureFolder numbers the feature after those that the repository has.
func featureFolder(base fs.FS, goal string) string {
	entries, _ := fs.ReadDir(base, "specs") // none yet
	highest := 0
	for _, entry := range entries {
		var number int
		if _, err := fmt.Sscanf(entry.Name(), "%d-", &number); err == nil {
			highest = max(highest, number)
		}
	}
	return fmt.Sprintf("specs/%03d-%s", highest+1, job.Slug(goal))
}
