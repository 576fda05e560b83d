package hook

import (
	"fmt"
	"os"
	"os/exec"
)

// Status says whether the hooks and skills in a Kimi home are ready and, if not, what cures that.
// Runs need neither.
func Status(home string) (description string, ok bool) {
	const cure = "; run `omk-ci setup`"
	current, err := readConfig(configFile(home))
	if err != nil {
		return err.Error(), false
	}
	own := current.ownHooks()
	if len(own) == 0 {
		return "not installed in " + home + cure + " to use modes and workflows in interactive Kimi", false
	}
	if !covers(own, own[0].command) {
		return configFile(home) + " has only some of the hooks" + cure, false
	}
	program := programOf(own[0].command)
	if _, err := exec.LookPath(program); err != nil {
		return "the hooks run " + program + ", which is gone" + cure, false
	}
	for _, name := range skillNames() {
		if _, err := os.Stat(installedSkill(home, name)); err != nil {
			return "the skill " + name + " is missing from " + home + cure, false
		}
	}
	return fmt.Sprintf("%d hooks and %d skills in %s", len(own), len(skillNames()), home), true
}
