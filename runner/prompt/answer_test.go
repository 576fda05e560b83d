package prompt

import "testing"

func TestGaveUp(t *testing.T) {
	for summary, want := range map[string]string{
		"Tried.\r\nGIVE UP: no API\r\n":   "no API",
		"**GIVE UP:** no API\n\nDetails.": "no API",
		"GIVE UP:":                        "no reason given",
		"I did not GIVE UP: it works":     "",
		"```\nGIVE UP: quoted\n```":       "",
		"GIVE UPDATES: daily":             "",
	} {
		if reason, ok := GaveUp(summary); reason != want || ok != (want != "") {
			t.Errorf("GaveUp(%q) = %q, %v", summary, reason, ok)
		}
	}
}

func TestLastFence(t *testing.T) {
	const answer = "```yaml\ndraft\n```\n```YAML\nfinal\n```\n```sh\nls\n```\n```yaml\ncut off"
	for language, want := range map[string]string{"yaml": "final\n", "sh": "ls\n", "json": ""} {
		if body, ok := LastFence(answer, language); body != want || ok != (want != "") {
			t.Errorf("LastFence(%s) = %q, %v", language, body, ok)
		}
	}
}

func TestDocumentOf(t *testing.T) {
	const document = "# Plan\n\n```sh\nmake\n```\n\nDone.\n"
	for answer, want := range map[string]string{
		document:                                          document,
		"```markdown\n" + document + "```":                document,
		"\n````\n" + document + "````\n":                  document,
		"Here it is:\n```md\n" + document + "```\nEnjoy.": document,
		"# Use\n```md\nexample\n```":                      "# Use\n```md\nexample\n```\n",
		"```sh\nmake\n```\nBuilds it.":                    "```sh\nmake\n```\nBuilds it.\n",
		" \n":                                             "",
	} {
		if got := DocumentOf(answer); got != want {
			t.Errorf("DocumentOf(%q) = %q, want %q", answer, got, want)
		}
	}
}
