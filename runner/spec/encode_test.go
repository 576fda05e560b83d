package spec

import (
	"strings"
	"testing"
)

func TestEncodedYAMLHoldsNoWorkflowCommand(t *testing.T) {
	want := Task{ID: "a", Prompt: "Do it\n  ::error::one\nand \\##[error]two\n"}
	text, err := (&Spec{Name: "n", Tasks: []Task{want}}).YAML()
	if err != nil || strings.Contains(string(text), "##[") || strings.Contains(strings.ReplaceAll(string(text), " ", ""), "\n::") {
		t.Fatalf("got %v:\n%s", err, text)
	}
	if again, err := Decode("plan.yaml", text); err != nil || again.Tasks[0].Prompt != want.Prompt {
		t.Fatalf("it reads back as %+v, %v", again, err)
	}
}
