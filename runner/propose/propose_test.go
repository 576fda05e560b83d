package propose

import (
	"regexp"
	"strings"
	"testing"
)

func TestEachNameHasAValidBranchOfItsOwn(t *testing.T) {
	valid, taken := regexp.MustCompile(`^omk/pr/\w[\w-]{0,90}$`), map[string]bool{}
	long := strings.Repeat("x", 300)
	for _, name := range []string{"login", "Login", "log in", "log-in", "../main", "a.lock", "登录", "注册", "", long, long + "y"} {
		branch := branchFor(name)
		if !valid.MatchString(branch) || taken[branch] {
			t.Errorf("%q gets %q", name, branch)
		}
		taken[branch] = true
	}
	if !taken["omk/pr/login"] {
		t.Error("a plain name is not kept as it is")
	}
}
