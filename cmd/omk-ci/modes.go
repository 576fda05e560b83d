package main

import (
	"fmt"
	"strings"

	"omk-ci/runner/hook"
	"omk-ci/runner/prompt"
	"omk-ci/runner/prompt/mode"
)

type modesCmd struct {
	Text  []string `arg:"" help:"Show only what this text would trigger." optional:"" sep:"none"`
	Role  string   `help:"The role that the text is for."`
	Model string   `help:"The model that the text is for."`
	jsonFlag
}

func (modesCmd) Help() string {
	return "Examples:\n\n  omk-ci modes\n  omk-ci modes ulw fix the pager"
}

func (c modesCmd) Run() error {
	project, err := hook.OpenProject(".")
	if err != nil {
		return err
	}
	defer project.Close()
	catalog, err := project.Modes()
	if err != nil {
		return err
	}
	modes, workflows := catalog.Modes(), mode.WorkflowNames()
	if len(c.Text) > 0 {
		roles, err := prompt.LoadRoles(project.Files())
		if err != nil {
			return err
		}
		text, who := strings.Join(c.Text, " "), mode.Agent{Role: c.Role, Model: c.Model, ReadOnly: roles[c.Role].ReadOnly}
		modes, workflows = catalog.Detect(text, who), mode.Workflows(text)
	}
	if c.JSON {
		return printJSON(map[string]any{"modes": append([]mode.Mode{}, modes...), "workflows": append([]string{}, workflows...)})
	}
	fmt.Print(mode.Table(modes))
	if len(workflows) > 0 {
		fmt.Println("workflows: $" + strings.Join(workflows, ", $"))
	} else if len(modes) == 0 {
		fmt.Println("the text triggers nothing")
	}
	return nil
}
