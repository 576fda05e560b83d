//go:build !linux

package sandbox

import (
	"errors"

	"omk-ci/runner/proc"
)

var errNoLandlock = errors.New("it needs Landlock, which only Linux has")

// Support says why this machine cannot confine boxes.
func Support() (string, error) { return "", errNoLandlock }

func landlockABI() (int, error) { return 0, errNoLandlock }

// policy is never made here, as there is no ABI to make it for.
type policy struct{}

func newPolicy(int, []grant) *policy { return nil }

func (*policy) confine(_ string, _, _ []string) (*proc.Confinement, error) { return nil, errNoLandlock }

func (*policy) close() {}
