package spec

import (
	"fmt"
	"strings"
)

// CheckRunID refuses an id that cannot name both a folder and a branch.
func CheckRunID(id string) error {
	if id == "" || CheckID("run"+id) != nil || id == "latest" || strings.Contains(id, "..") ||
		strings.Trim(id, ".-") != id || strings.HasSuffix(id, ".lock") {
		return fmt.Errorf("the run id %q cannot name a folder and a branch: use letters, digits, - and _, and not \"latest\"", id)
	}
	return nil
}
