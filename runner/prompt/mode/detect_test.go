package mode

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"omk-ci/runner/prompt/fence"
)

func load(t testing.TB, files fstest.MapFS, disabled ...string) *Catalog {
	t.Helper()
	catalog, err := Load(files, disabled)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func names(modes []Mode) string { return strings.Join((&Catalog{modes: modes}).names(), " ") }

func TestDetect(t *testing.T) {
	catalog := load(t, nil)
	for want, texts := range map[string][]string{
		"ultrawork": {
			"ulw", "do it, ULTRAWORK.", "ulw-plan", "ulw ultrawork ulw", "a.hpp ulw", "/ulw fix it", "/src/a.go ulw",
			"/mythic ulw fix it", "a stray ` and ulw", "    ulw", "- an item\n\n    ulw", "```\nunclosed ulw", "`x` ulw `y`", "<system-reminder> unclosed ulw",
			"<systemd>ulw</system>", "请ulw修复",
		},
		"team":                {"team mode", "Team-Mode", "team_mode", "teammode", "team\nmode", "/team go", "/mythic team go"},
		"hyperplan":           {"hpp", "use Hyperplan", "buffer.hpp, then hpp"},
		"hyperplan-ultrawork": {"hpp ulw", "ultrawork \n hyperplan", "hpp ulw, and ulw again"},
		"ultrawork hyperplan": {"hpp, ulw", "hpp `x` ulw"},
		"ymlsum refacto":      {"refacto then /ymlsum", "/mythic ymlsum refacto"},
		"": {
			"", "ultraworker", "ulw_x", "xulw", "team", "steam mode", "team  mode", "team`x`mode", "buffer.hpp", "refactor", "/mythic",
			"`ulw`", "``a ` ulw``", "```ulw```", "```go\nulw\n```", "~~~\nulw\n~~~", "````\n```\nulw\n```\n````", "```\r\nulw\r\n```\r\n",
			"<system-reminder>ulw</system-reminder>", "<SYSTEM_REMINDER>\nulw\n</SYSTEM_REMINDER>",
			`<hook_result hook_event="x">ulw</hook_result>`, "<tool_result>ulw</tool_result>", "/fix ulw", "Fix:\n\n    ulw := 1\n\n\tf(ulw)",
			"[SYSTEM DIRECTIVE: OH-MY-OPENCODE - X] ulw", " ulw [SYSTEM DIRECTIVE: OH-MY-OPENCODE] hpp", Directive + " ulw",
		},
	} {
		for _, text := range texts {
			if got := names(catalog.Detect(text, Agent{})); got != want {
				t.Errorf("Detect(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func TestPlannerKeepsOnlyTeam(t *testing.T) {
	const text, all = "hpp ulw team mode refacto", "team hyperplan-ultrawork refacto"
	for role, want := range map[string]string{"planner": "team", "Prometheus (x)": "team", "api_plan": "team", "planet": all, "coder": all} {
		if got := names(load(t, nil).Detect(text, Agent{Role: role})); got != want {
			t.Errorf("role %s gets %q, want %q", role, got, want)
		}
	}
}

func TestEachVariantHasItsOwnText(t *testing.T) {
	variantOf := map[string]string{}
	for who, want := range map[Agent]string{
		{Model: "kimi-k3"}: "default", {Model: "gpt-host/kimi"}: "default", {Model: "openai/GPT-5"}: "gpt",
		{Model: "gemini-3"}: "gemini", {Model: "google-vertex/x"}: "gemini", {Model: "zai/glm-5"}: "glm",
		{Role: "explorer", Model: "gpt-5", ReadOnly: true}: "planner",
	} {
		text := load(t, nil).Detect("ulw", who)[0].Text
		if other, seen := variantOf[text]; who.Variant() != want || text == "" || seen && other != want {
			t.Errorf("%+v gets the variant %s, want %s; text %q", who, who.Variant(), want, text)
		}
		variantOf[text] = want
	}
}

func TestNoModeIsAddedTwice(t *testing.T) {
	catalog := load(t, nil)
	for _, m := range catalog.Modes() {
		found := catalog.Detect(m.Keywords[0], Agent{})
		if names(found) != m.Name || !strings.HasPrefix(found[0].Text, "### ") {
			t.Fatalf("%q gives %+v", m.Keywords[0], found)
		}
		if again := catalog.Detect(Join(found)+"\n"+m.Keywords[0], Agent{}); again != nil {
			t.Errorf("a prompt that holds %s triggers %s", m.Name, names(again))
		}
	}
}

func TestDisabled(t *testing.T) {
	for disabled, want := range map[string]string{
		"ULW": "team hyperplan", "hyperplan": "ultrawork team", "team": Combined, Combined: "ultrawork team hyperplan",
	} {
		found := load(t, nil, disabled).Detect("hpp ulw team mode", Agent{})
		if names(found) != want || Has(found, Hyperplan) != strings.Contains(want, Hyperplan) {
			t.Errorf("without %s: %q, want %q", disabled, names(found), want)
		}
	}
	if _, err := Load(fstest.MapFS{}, []string{"ultrawrk"}); err == nil || !strings.Contains(err.Error(), `no mode "ultrawrk"`) {
		t.Errorf("an unknown keyword gives %v", err)
	}
}

func TestWorkflows(t *testing.T) {
	for text, want := range map[string][]string{
		"$RALPH fix it": {Ralph}, `$ralplan, $deep-interview "x", $ralplan`: {Ralplan, DeepInterview}, "$ralph no, $cancel": {Cancel},
		"ralph": nil, "$ralphie": nil, "`$ralph`": nil, "```sh\necho $cancel\n```": nil, Directive + " $cancel": nil,
	} {
		if got := Workflows(text); !slices.Equal(got, want) {
			t.Errorf("Workflows(%q) = %v, want %v", text, got, want)
		}
	}
}

func FuzzCodeTriggersNothing(f *testing.F) {
	for _, seed := range []string{"ulw", "```\n$ralph hpp", "</system> <system> ` team mode", "/mythic ulw", "<system"} {
		f.Add(seed)
	}
	catalog := load(f, nil)
	f.Fuzz(func(t *testing.T, text string) {
		if found := catalog.Detect(text, Agent{}); len(found) >= len(catalog.modes) {
			t.Fatalf("%q triggers the combined form and its parts: %s", text, names(found))
		}
		if code := fence.Wrap("", text); catalog.Detect(code, Agent{}) != nil || Workflows(code) != nil {
			t.Fatalf("%q triggers something", code)
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	catalog, text := load(b, nil), strings.Repeat("Add `Parse` to internal/parser/parse.go, with tests. ", 20)+"ulw"
	for b.Loop() {
		catalog.Detect(text, Agent{})
	}
}
