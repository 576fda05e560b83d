package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v4"
)

const projectTop = "../.."

type actionFile struct {
	Inputs map[string]any
	Runs   struct {
		Steps []struct {
			ID, Name, Run string
			Env           map[string]string
		}
	}
}

func readProjectFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(projectTop, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func readAction(t *testing.T) (action actionFile) {
	t.Helper()
	if err := yaml.Load([]byte(readProjectFile(t, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	return action
}

// flagVariables names the variable by which scripts/action/call.sh passes each flag of the commands.
func flagVariables(commands []string) map[string]string {
	variables := map[string]string{}
	for _, command := range kong.Must(&cli{}).Model.Leaves(false) {
		name := strings.TrimSuffix(command.Path(), " run") // the default subcommand
		for _, flag := range command.Flags {
			if !slices.Contains(commands, name) || flag.Name == "json" {
				continue
			}
			kind := "OMK_FLAG_"
			if flag.IsBool() {
				kind = "OMK_SWITCH_"
			} else if flag.Target.Kind() == reflect.Slice {
				kind = "OMK_LINES_"
			}
			variables[kind+strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))] = flag.Name
		}
	}
	return variables
}

func TestInputsOfTheActionAgreeWithTheFlags(t *testing.T) {
	offered := regexp.MustCompile(`(?m)^commands="(.*)"`).FindStringSubmatch(readProjectFile(t, "scripts/action/survey.sh"))[1]
	commandsOf := map[string][]string{"run": strings.Split(offered, ", "), "comment": {"comment"}, "pr": {"pr"}}
	for _, step := range readAction(t).Runs.Steps {
		flags := flagVariables(commandsOf[step.ID])
		for name := range step.Env {
			if _, known := flags[name]; !known && strings.HasPrefix(name, "OMK_") {
				t.Errorf("step %q sets %s, which is no flag of %v", step.Name, name, commandsOf[step.ID])
			}
		}
		for name, flag := range flags {
			if want := "${{ inputs." + flag + " }}"; step.ID == "run" && step.Env[name] != want {
				t.Errorf("--%s needs an input, and in the step %q the variable %s: %s", flag, step.Name, name, want)
			}
		}
	}
}

func TestEveryInputIsDeclaredUsedAndDocumented(t *testing.T) {
	used := map[string]bool{}
	for _, match := range regexp.MustCompile(`inputs\.([\w-]+)`).FindAllStringSubmatch(readProjectFile(t, "action.yml"), -1) {
		used[match[1]] = true
	}
	declared, manual := slices.Sorted(maps.Keys(readAction(t).Inputs)), readProjectFile(t, "docs/action.md")
	if used := slices.Sorted(maps.Keys(used)); !slices.Equal(declared, used) {
		t.Errorf("declared %v\nused     %v", declared, used)
	}
	for _, input := range declared {
		if !strings.Contains(manual, "`"+input+"`") {
			t.Errorf("docs/action.md lacks the input %s", input)
		}
	}
}

func TestStepsTakeNoInputAsScriptAndOnlyPostingOnesTheToken(t *testing.T) {
	for _, step := range readAction(t).Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("step %q puts an expression into its script", step.Name)
		}
		for name, value := range step.Env {
			if strings.Contains(value, "token") && step.ID != "comment" && step.ID != "pr" {
				t.Errorf("step %q gets the token as %s", step.Name, name)
			}
		}
	}
}

func TestInputsReachOmkCIAsTheyWereTyped(t *testing.T) {
	call := exec.Command(filepath.Join(projectTop, "scripts/action/call.sh"))
	call.Env = []string{
		"PATH=" + os.Getenv("PATH"), "PROGRAM=printf", "COMMAND=[%s]", "OPERAND=-x *",
		"OMK_FLAG_GOAL=--a \"b\" $(c)\n'd'", "OMK_FLAG_RUN_ID=", "OMK_LINES_MAY_CHANGE=**\r\n \n a\\b c\n",
		"OMK_SWITCH_DIRTY=true", "OMK_SWITCH_NO_MODES=false", "OPERAND_GLOBS=batch_m*ge.go\r\n\nno such*\n",
	}
	got, err := call.CombinedOutput()
	want := "[--goal=--a \"b\" $(c)\n'd'][--may-change=**][--may-change= a\\b c][--dirty=true][--][-x *][batch_merge.go][no such*]"
	if string(got) != want || err != nil {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
}

func TestInitWritesTheExampleWorkflow(t *testing.T) {
	if readProjectFile(t, "runner/scaffold/verify.yml") != readProjectFile(t, "examples/workflows/verify.yml") {
		t.Error("runner/scaffold/verify.yml and examples/workflows/verify.yml differ")
	}
}
