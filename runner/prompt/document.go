package prompt

import "strings"

const documentForm = "Write no file. Your whole last message is the Markdown document, with nothing before or after it."

// Interview asks for the context document of $deep-interview.
func Interview(goal string) string {
	var p page
	p.section("Deep interview", request("interview"))
	p.section("Goal", goal)
	p.section("Your answer", documentForm)
	return p.String()
}

// Design asks for the plan document of $ralplan, or for a revision of previous that meets the findings.
func Design(goal, context, previous string, findings []string) string {
	var p page
	p.section("Design the work", request("design"))
	p.section("Goal", goal)
	p.section("Context", quote(context, maxDocument))
	p.section("Your previous plan", quote(previous, maxDocument))
	p.section("What the reviewer found", introduced("Write the whole plan again. Mend each finding, or say why it does not hold.", quoteEach(findings)))
	p.section("Your answer", documentForm)
	return p.String()
}

// Feature asks for spec.md, plan.md or tasks.md, given the earlier ones. Problem is why the last answer was refused.
func Feature(document, goal string, earlier []Document, problem string) string {
	var p page
	p.section("Write "+document, request("feature-"+strings.TrimSuffix(document, ".md")))
	p.section("Goal", goal)
	p.documents(earlier)
	p.section("Why your last answer was refused", quote(problem, maxOutput))
	p.section("Your answer", documentForm)
	return p.String()
}
