package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"omk-ci/reporters/github/githubtest"
)

var standIns sync.Map // a script to its *githubtest.Server

// fakeGitHub is the script command for the stand-in. "github start" points the environment at a new one,
// whose empty repository is $REMOTE, and $REMOTE_DIR on disk. "github show" prints what it holds.
func fakeGitHub(ts *testscript.TestScript, _ bool, args []string) {
	if started, ok := standIns.Load(ts); ok && args[0] == "show" {
		server := started.(*githubtest.Server)
		for _, c := range server.Comments() {
			fmt.Fprintf(ts.Stdout(), "comment %d on #%d by %s\n%s\n", c.ID, c.Number, c.User.Login, c.Body)
		}
		for _, p := range server.Pulls() {
			fmt.Fprintf(ts.Stdout(), "pull #%d from %s into %s: %s\n%s\n", p.Number, p.Head, p.Base, p.Title, p.Body)
		}
		return
	}
	root, path := ts.Getenv("WORK")+"/.server", "/"+githubtest.Repository+".git"
	ts.Check(os.MkdirAll(root+path, 0o755))
	ts.Check(ts.Exec("git", "init", "-q", "--bare", "-b", "main", root+path))
	server := githubtest.Start(root)
	standIns.Store(ts, server)
	ts.Defer(server.Close)
	for name, value := range map[string]string{
		"GITHUB_API_URL": server.API, "GITHUB_SERVER_URL": server.URL, "GITHUB_REPOSITORY": githubtest.Repository,
		"GITHUB_TOKEN": githubtest.Token, "READ_ONLY_TOKEN": githubtest.ReadOnlyToken,
		"REMOTE": server.URL + path, "REMOTE_DIR": root + path,
	} {
		ts.Setenv(name, value)
	}
}
