package reach

import (
	"io/fs"
	"maps"
	"reflect"
	"testing"
	"testing/fstest"
)

func TestATraceIsReusedOnlyWhileWhatItReadIsTheSame(t *testing.T) {
	commands := []string{"sh check.sh", "for f in checks/*.sh; do sh $f; done", "make test"}
	base := fstest.MapFS{"check.sh": {Data: []byte("true")}, "checks/a.sh": {}, "more.sh": {Data: []byte("sh deep.sh")}, "deep.sh": {}}
	for name, c := range map[string]struct {
		change fstest.MapFS
		reused bool
	}{
		"an unrelated file":      {fstest.MapFS{"notes.txt": {}}, true},
		"an edited script":       {fstest.MapFS{"check.sh": {Data: []byte("sh more.sh")}}, false},
		"a script now a link":    {fstest.MapFS{"check.sh": {Data: []byte("more.sh"), Mode: fs.ModeSymlink}}, false},
		"a new match of a glob":  {fstest.MapFS{"checks/b.sh": {Data: []byte("sh more.sh")}}, false},
		"a file that was absent": {fstest.MapFS{"Makefile": {Data: []byte("test:\n\tsh more.sh\n")}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			var memo Memo
			changed := maps.Clone(base)
			maps.Copy(changed, c.change)
			first, second := memo.Trace(base, commands), memo.Trace(changed, commands)
			if reused := first == second; reused != c.reused {
				t.Errorf("reused: %t", reused)
			}
			if want := Trace(changed, commands); !reflect.DeepEqual(second, want) {
				t.Errorf("got  %+v\nwant %+v", second, want)
			}
		})
	}
}
