package testrunner_test

import (
	"testing"
	"testing/fstest"

	"omk-ci/evidence/testrunner"
)

func files() fstest.MapFS {
	return fstest.MapFS{
		"package.json":     {Data: []byte("\uFEFF" + `{"scripts": {"test": "npm run lint && npm run unit", "unit": "CI=1 jest", "lint": "eslint .", "loop": "npm run loop"}}`)},
		"web/package.json": {Data: []byte(`{"scripts": {"check": "vitest run"}}`)},
		"expect.sh":        {Data: []byte("if go test ./broken; then exit 1; fi")},
	}
}

func TestRecognise(t *testing.T) {
	for want, commands := range map[string][]string{
		"certain": {
			"go test ./...", "go vet ./... && go test -race ./... | tee log", "go -C sub test", "go test || true", "CGO_ENABLED=0 timeout 5m go test",
			"pytest", "python3.12 -m pytest", ".venv/bin/python -m pytest", "uv run pytest", "env A=1 coverage run -m pytest",
			"npm test", "yarn unit", "cd web && pnpm run check", "npx jest", "pnpm exec vitest run", "node --import tsx --test",
			"bunx jest", "setsid go test", "cargo +stable test", "./mvnw -q verify", "bash -ec 'go test'", "! go test ./bad; pytest",
		},
		"possible": {
			"make test", "./ci.sh", "npm test --workspaces", "npm run lint", "npm run loop", "uv add pytest", "go build ./...", "node tool.js",
			"! go test", "go test && ./expect.sh", "go test -run XXX -bench .", "go test -run '^$' ./...", "pytest --collect-only",
			"cargo test --no-run", "mvn verify -DskipTests", "test -f done || go test", "if [ -d a ]; then go test; fi",
			"PATH=/opt/go/bin go test", "/opt/go/bin/go test",
		},
		"plain": {"true", "test -f a && grep -q 'go test' Makefile", "echo pytest", "cd web"},
	} {
		for _, command := range commands {
			got := "possible"
			if plan := testrunner.Recognise(command, files()); plan.Certain {
				got = "certain"
			} else if plan.Plain() {
				got = "plain"
			}
			if got != want {
				t.Errorf("tests are %s in %q, want %s", got, command, want)
			}
		}
	}
}

func FuzzRecognise(f *testing.F) {
	f.Add("cd web && ! env A=1 npm run check | tee $(mktemp)")
	f.Add("if a; then exit 1; elif b; then :; else sh -c 'go test'; fi")
	f.Fuzz(func(t *testing.T, command string) {
		if plan := testrunner.Recognise(command, files()); plan.Certain && plan.Plain() {
			t.Errorf("%q is both plain and certain to run tests", command)
		}
	})
}
