package prompt

import "strings"

// PlanRequest asks a planner for a graph of tasks.
type PlanRequest struct {
	Goal, Context     string
	Gates, Roles      []string // the labels of the user's final gates; the roles that tasks may have
	Wide              bool     // team mode
	Previous, Problem string   // an earlier plan, and why it was refused
	Critiques         []string // of Previous
}

// Plan writes the planner's prompt.
func Plan(r PlanRequest) string {
	var p page
	p.section("Plan the work", request("plan"))
	if len(r.Roles) > 0 {
		p.paragraph("The roles are: " + strings.Join(r.Roles, ", ") + ". A planner, explorer or reviewer cannot change files.")
	}
	if r.Wide {
		p.section("Team mode", "A whole team is waiting, so plan wide, even for a small goal: one task for each part that has files "+
			"of its own. If they share interfaces, fix those in one short first task, and keep every chain of `needs` as short as you can.")
	}
	p.section("Goal", r.Goal)
	p.section("Context", quote(r.Context, maxTogether))
	p.section("Final gates", introduced("These already run on the merged result, and you cannot change them:", bullets(r.Gates)))
	p.section("Your previous plan", quote(r.Previous, maxDocument))
	p.section("Why it was refused", quote(r.Problem, maxOutput))
	if critiques := quoteEach(r.Critiques); critiques != "" {
		p.section("What critics found", introduced("Check each finding against the code and against the other critics. "+
			"Drop those that do not hold, and revise the plan for the rest.", critiques))
	}
	p.section("Your answer", "End with the whole plan in one fenced `yaml` block that holds `tasks`.")
	return p.String()
}

func quoteEach(texts []string) string {
	var p page
	for _, text := range texts {
		p.paragraph(quote(text, min(maxOutput, maxTogether/len(texts))))
	}
	return p.String()
}
