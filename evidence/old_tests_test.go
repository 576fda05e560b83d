package evidence

import (
	"testing"

	"omk-ci/evidence/shell"
)

// Maven's own tests need a repository of plug-ins, so this holds only the flags that Surefire documents.
func TestMavenMaySelectNoOldTest(t *testing.T) {
	got := shell.Rewrite("cd a && mvn test '-Dtest=C#more'", func(words []shell.Word) string {
		if call, selects := selectWithMaven(words); selects {
			return call
		}
		return ""
	})
	if want := "cd a && mvn test '-Dtest=C#more' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false"; got != want {
		t.Errorf("got %s", got)
	}
}
