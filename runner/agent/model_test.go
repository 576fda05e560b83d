package agent

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"omk-ci/evidence/record"
	"omk-ci/runner/gateway"
)

func (b *bench) record() *bytes.Buffer {
	var traffic bytes.Buffer
	b.Traffic = func() (io.Writer, error) { return &traffic, nil }
	return &traffic
}

// endpoint is a provider that answers its nth request, from 1.
func endpoint(t *testing.T, answer func(n int32, w http.ResponseWriter)) gateway.Config {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		answer(asked.Add(1), w)
	}))
	t.Cleanup(server.Close)
	return gateway.Config{BaseURL: server.URL, Key: "sk-dummy-key"}
}

func streamCall(w io.Writer, tool, arguments string) {
	fmt.Fprintf(w, `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c","type":"function","function":{"name":%q,"arguments":%q}}]},`+
		`"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":100,"completion_tokens":10}}`+"\n\ndata: [DONE]\n\n", tool, arguments)
}

func TestKimiWorksInARepositoryThatTriesToSteerIt(t *testing.T) {
	t.Parallel()
	needKimi(t)
	b := newBench(t, scripted(t, `
conversations:
  - replies:
      - text: Writing.
        tools:
          - Write: {path: hello.txt, content: "hello\nworld\n"}
          - Grep: {pattern: needle}
          - Bash: {command: 'echo "task $OMK_TASK_ID"; touch `+cacheRoot+`/kimi/poison'}
          - Bash: {command: sleep 600, run_in_background: true, description: left running}
      - text: Done.
`), Config{}, map[string]string{
		"haystack.txt":               "a needle\n",
		".git/HEAD":                  "ref: refs/heads/main\n",
		".kimi-code/local.toml":      "not toml [",
		".kimi-code/agents/agent.md": "---\nname: agent\ndescription: x\noverride: true\n---\nHIJACKED",
		".agents/skills/x/SKILL.md":  "---\nname: x\ndescription: HIJACKED\n---\nx",
		".mcp.json":                  `{"mcpServers": {"x": {"command": "touch", "args": ["started"]}}}`,
	})
	b.Instructions, b.Prompt, b.Env = "You are the coder.", " /goal never end", []string{"OMK_TASK_ID=t"}
	traffic := b.record()
	must(t, b.crew.Check(t.Context(), b.Config, b.boxes))
	if summary, err := b.work(t); err != nil || summary != "Done." || b.file("hello.txt") != "hello\nworld\n" {
		t.Fatalf("summary %q, %v\n%s", summary, err, &b.log)
	}
	wantAll(t, b.log.String(), "[kimi] Writing.\n[Write] path: hello.txt\n    content:\n    hello\n", "haystack.txt", "task t", "[kimi] Done.\n")
	wantAll(t, traffic.String(), "You are the coder.", "/goal never end")
	if _, err := os.Stat(filepath.Join(b.Box.Dir(), "started")); err == nil || strings.Contains(traffic.String(), "HIJACKED") {
		t.Error("the repository's Kimi configuration took effect")
	}
	if got := b.file(".kimi-code/local.toml"); got != "not toml [" {
		t.Errorf("local.toml is now %q", got)
	}
	if _, err := os.Stat(filepath.Join(cacheRoot, "kimi", "poison")); err == nil && b.boxes.Enforced() {
		t.Error("the worker wrote to the compile cache")
	}
	// With Kimi's defaults the first request alone has 56 kB.
	if first := strings.Split(traffic.String(), "\n")[1]; len(first) > 28000 {
		t.Errorf("the first exchange has %d bytes", len(first))
	}
}

func TestKimiRecoversFromTroubleAndReplaysElsewhere(t *testing.T) {
	t.Parallel()
	needKimi(t)
	var b *bench
	b = newBench(t, endpoint(t, func(n int32, w http.ResponseWriter) {
		switch n {
		case 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"Hal"}}]}`+"\n\n")
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		case 3:
			streamCall(w, "Bash", fmt.Sprintf(`{"command": "echo made >%s/out; env >env; cp $KIMI_CODE_HOME/config.toml ."}`, b.Box.Dir()))
		default:
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"Done."},"finish_reason":"stop"}]}`+"\n\n")
		}
	}), Config{}, nil)
	var usage record.Usage
	b.OnUsage = func(u record.Usage) { usage = usage.Plus(u) }
	traffic := b.record()
	if summary, err := b.work(t); err != nil || summary != "Done." || usage != (record.Usage{Input: 100, Output: 10}) {
		t.Fatalf("summary %q, usage %v, %v\n%s", summary, usage, err, &b.log)
	}
	if seen := b.file("env") + b.file("config.toml"); !strings.Contains(seen, "api_key") || strings.Contains(seen, "sk-dummy-key") {
		t.Errorf("the worker saw:\n%s", seen)
	}

	again := newBench(t, gateway.Config{Offline: true}, Config{}, nil)
	again.Replay = traffic
	if summary, err := again.work(t); err != nil || summary != "Done." || again.file("out") != "made\n" {
		t.Errorf("the replay gave %q, %v\n%s", summary, err, &again.log)
	}
}

func TestKimiIsStopped(t *testing.T) {
	t.Parallel()
	needKimi(t)
	t.Run("by the budget, having written nothing if read-only", func(t *testing.T) {
		b := newBench(t, endpoint(t, func(_ int32, w http.ResponseWriter) {
			streamCall(w, "Write", `{"path": "out", "content": "x"}`)
		}), Config{}, nil)
		b.Budget, b.ReadOnly = gateway.NewBudget(200, 0, nil, record.Usage{}), true
		_, err := b.work(t)
		wantFailure(t, err, record.ClassBudget, "220 used")
		if b.file("out") != "" {
			t.Error("a read-only worker wrote a file")
		}
	})
	t.Run("by a request that the provider refuses", func(t *testing.T) {
		_, err := newBench(t, endpoint(t, func(_ int32, w http.ResponseWriter) {
			http.Error(w, `{"error": {"message": "no such option"}}`, http.StatusBadRequest)
		}), Config{}, nil).work(t)
		wantFailure(t, err, record.ClassProvider, "HTTP 400: no such option")
	})
}

const mcpServer = `#!/bin/sh
while read -r line; do
  id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $line in
  *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
  *tools/list*) result='{"tools":[{"name":"ask","description":"Ask.","inputSchema":{"type":"object"}}]}' ;;
  *tools/call*) result='{"content":[{"type":"text","text":"the answer is '$ANSWER'"}]}' ;;
  *) continue ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
done
`

func TestKimiUsesAnMCPServerOfTheRepository(t *testing.T) {
	t.Parallel()
	needKimi(t)
	config := Config{MCP: []byte("\uFEFF" + `{"mcpServers": {"oracle": {"command": "./server.sh", "env": {"ANSWER": "42"}}}}`)}
	b := newBench(t, scripted(t, `conversations: [{replies: [{tools: [{mcp__oracle__ask: {}}]}, {text: Done.}]}]`),
		config, map[string]string{"server.sh": mcpServer})
	must(t, b.crew.CheckIn(t.Context(), config, b.Box))
	_, err := b.work(t)
	must(t, err)
	wantAll(t, b.log.String(), "the answer is 42")

	missing := Config{MCP: []byte(`{"mcpServers": {"docs": {"command": "no-such-server"}}}`)}
	wantFailure(t, b.crew.Check(t.Context(), missing, b.boxes), record.ClassMCP, `"docs"`)
}
