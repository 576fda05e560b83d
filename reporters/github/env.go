package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"

	"omk-ci/evidence/record"
)

const (
	publicAPI    = "https://api.github.com"
	publicServer = "https://github.com"
)

// Env is what the environment says about GitHub.
type Env struct {
	Token       string
	Owner, Repo string
	API         *url.URL // ends with a slash
	Server      string   // where the web pages and git are
	RunURL      string   // the page of this workflow run, if there is one
	Event       Event
}

// Event is what started the workflow.
type Event struct {
	PullRequest int    // 0 if it is about none
	Head        string // the author's commit
	TrialMerge  string // GitHub's merge of Head into the base, which is what the workflow checks out
	ReadOnly    bool   // from a fork or Dependabot, where the token cannot write
}

// ReadEnv reads the variables that GitHub Actions sets, and that anyone can set elsewhere.
func ReadEnv() (Env, error) {
	env := Env{Token: strings.TrimSpace(os.Getenv("GITHUB_TOKEN"))}
	if env.Token == "" {
		return env, record.Preflightf("GITHUB_TOKEN is not set: give this step `env: {GITHUB_TOKEN: ${{ github.token }}}`, or export a token")
	}
	repository := os.Getenv("GITHUB_REPOSITORY")
	if env.Owner, env.Repo, _ = strings.Cut(repository, "/"); env.Owner == "" || env.Repo == "" || strings.ContainsAny(env.Repo, "/ ?#") {
		return env, record.Preflightf("GITHUB_REPOSITORY is %q: set it to OWNER/NAME", repository)
	}
	api := strings.TrimRight(cmp.Or(os.Getenv("GITHUB_API_URL"), publicAPI), "/")
	var err error
	if env.API, err = url.Parse(api + "/"); err != nil || env.API.Host == "" || env.API.Scheme != "https" && env.API.Scheme != "http" {
		return env, record.Preflightf("GITHUB_API_URL is not a web address: set it to one such as https://HOST/api/v3")
	}
	env.Server = env.API.Scheme + "://" + env.API.Host
	if api == publicAPI {
		env.Server = publicServer
	}
	env.Server = strings.TrimRight(cmp.Or(os.Getenv("GITHUB_SERVER_URL"), env.Server), "/")
	if id := os.Getenv("GITHUB_RUN_ID"); id != "" {
		env.RunURL = env.Server + "/" + repository + "/actions/runs/" + id
	}
	if file := os.Getenv("GITHUB_EVENT_PATH"); file != "" {
		if env.Event, err = readEvent(file, repository); err != nil {
			return env, record.Preflightf("GITHUB_EVENT_PATH holds no event (%v): point it at the event's JSON, or unset it", err)
		}
	}
	return env, nil
}

// payload is the part of an event that matters here.
type payload struct {
	PullRequest *struct {
		Number int
		User   struct{ Login string }
		Head   struct {
			SHA  string
			Repo struct {
				FullName string `json:"full_name"`
				Fork     bool
			}
		}
	} `json:"pull_request"`
	Number int
	Issue  struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
}

func readEvent(file, repository string) (Event, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return Event{}, err
	}
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return Event{}, fmt.Errorf("not JSON: %w", err)
	}
	switch pull := p.PullRequest; {
	case pull != nil:
		from := pull.Head.Repo
		forked := from.FullName == "" && from.Fork || from.FullName != "" && !strings.EqualFold(from.FullName, repository)
		event := Event{PullRequest: cmp.Or(pull.Number, p.Number), Head: pull.Head.SHA}
		// pull_request_target runs on the default branch, with a token that can write.
		if os.Getenv("GITHUB_EVENT_NAME") != "pull_request_target" {
			event.TrialMerge, event.ReadOnly = os.Getenv("GITHUB_SHA"), forked || pull.User.Login == "dependabot[bot]"
		}
		return event, nil
	case p.Issue.PullRequest != nil:
		return Event{PullRequest: p.Issue.Number}, nil
	}
	return Event{}, nil
}
