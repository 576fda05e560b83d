# Go and git are all that these need. Other tools go, pinned, into .tools/.

PREFIX    ?= $(HOME)/.local
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64
# A tag, or else the commit. A source archive has neither.
VERSION   ?= $(shell test -e .git && git describe --tags --always --dirty 2>/dev/null || echo devel)

TOOLS      := $(CURDIR)/.tools
WITH_TOOLS := PATH="$(TOOLS)/bin:$$PATH"
GO_BUILD    = CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags '-s -w -X main.stampedVersion=$(VERSION)'
LINTER     := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
ACT        := act=0.2.87 actionlint=1.7.12

.PHONY: build install tools test test-action race lint linter bench demo dist clean

build:
	$(GO_BUILD) -o bin/omk-ci ./cmd/omk-ci

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install bin/omk-ci "$(DESTDIR)$(PREFIX)/bin/omk-ci"

tools:
	@scripts/install-kimi.sh "$(TOOLS)"

test:
	@scripts/install-kimi.sh "$(TOOLS)" || { echo "Kimi could not be installed: its tests skip, except in CI."; test "$$CI" != true; }
	$(WITH_TOOLS) go test ./...

# act looks for the network even when told not to, so it runs where there is only loopback.
test-action:
	@$(WITH_TOOLS); { command -v act && command -v actionlint; } >/dev/null || scripts/conda-install.sh "$(TOOLS)" $(ACT)
	$(WITH_TOOLS) go test -count=1 -tags act -exec "$(CURDIR)/scripts/loopback-only.sh" -run UnderAct ./cmd/omk-ci

# The packages that share memory between goroutines, and whole runs. The other tests mostly wait for compilers.
race: export GORACE = atexit_sleep_ms=0
race:
	$(WITH_TOOLS) go test -race ./batch ./runner/gateway ./runner/line ./runner/proc/... ./runner/sandbox ./runner/worktree \
		./evidence/record ./reporters/console
	$(WITH_TOOLS) go test -race ./cmd/omk-ci -run 'Scripts/(run|goal|stored|batch)'

# The linter's cache holds absolute paths. Shared with another checkout, it defeats the rules that go by path.
lint: export GOLANGCI_LINT_CACHE = $(TOOLS)/lint-cache
lint: linter
	go vet ./...
	$(WITH_TOOLS) golangci-lint run ./...

# From source, for the linter reads no Go that is newer than the one that built it.
linter:
	GOBIN="$(TOOLS)/bin" go install -ldflags '-s -w' $(LINTER)

# BENCH picks benchmarks by name, and an empty BENCHFLAGS adds the long ones. See docs/performance.md.
BENCH      ?= .
BENCHFLAGS ?= -short
bench: build tools
	$(WITH_TOOLS) go test ./cmd/omk-ci/bench -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 2h $(BENCHFLAGS) -binary "$(CURDIR)/bin/omk-ci"

demo: build
	@scripts/demo.sh

dist:
	rm -rf dist
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} $(GO_BUILD) -o dist/omk-ci-$$platform ./cmd/omk-ci || exit; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) omk-ci-* >checksums.txt

clean:
	rm -rf bin dist .tools
