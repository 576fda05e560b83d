package batch

import "testing"

func TestBatchesOfOneSecondGetFoldersOfTheirOwn(t *testing.T) {
	if first, second := defaultFolder("nightly"), defaultFolder("nightly"); first == second {
		t.Errorf("both get %s", first)
	}
}
