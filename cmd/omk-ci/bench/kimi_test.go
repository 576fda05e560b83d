package bench

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// twoSteps is a model that writes a file and then ends. It notes the size of each turn's first request.
func twoSteps(b *testing.B, firstRequest *atomic.Int64) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := must(io.ReadAll(r.Body))
		choice := `{"index":0,"delta":{"content":"Done."},"finish_reason":"stop"}`
		if !bytes.Contains(request, []byte(`"tool_call_id"`)) {
			firstRequest.Store(int64(len(request)))
			choice = `{"index":0,"finish_reason":"tool_calls","delta":{"tool_calls":[{"index":0,"id":"c1","type":"function",` +
				`"function":{"name":"Write","arguments":"{\"path\":\"done.txt\",\"content\":\"done\"}"}}]}}`
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"choices\":[%s]}\n\ndata: [DONE]\n\n", choice)
	}))
	b.Cleanup(server.Close)
	return server.URL + "/v1"
}

// BenchmarkKimi holds a whole run of one task against a bare Kimi with its defaults.
func BenchmarkKimi(b *testing.B) {
	var ours, theirs atomic.Int64
	r := newRepository(b, sources(3))
	run := r.omk("run", "--spec", save(b, "kimi.yaml", []byte("tasks: [{id: t, prompt: Write a file., gates: [{type: file-exists, path: done.txt}]}]")))
	run.env = []string{"KIMI_API_KEY=bench-key", "KIMI_BASE_URL=" + twoSteps(b, &ours)}
	run.run(b) // fills the compile cache

	url, elsewhere := twoSteps(b, &theirs), newRepository(b, sources(3))
	bare := func(home string) float64 {
		kimi := elsewhere.command("kimi", "-p", "Write a file.")
		kimi.env = []string{
			"HOME=" + home, "XDG_CACHE_HOME=", "KIMI_MODEL_NAME=kimi-k3", "KIMI_MODEL_BASE_URL=" + url, "KIMI_MODEL_API_KEY=bench-key",
			"KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1", "KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START=0",
		}
		return kimi.run(b).cpu
	}
	used := b.TempDir()
	bare(used)
	cpu := medians(b, 9,
		func() float64 { return run.run(b).cpu },
		func() float64 { return bare(b.TempDir()) },
		func() float64 { return bare(used) })
	b.ReportMetric(cpu[0], "omk-cpu-s")
	b.ReportMetric(100*cpu[0]/cpu[1], "%-of-fresh-home")
	b.ReportMetric(100*cpu[0]/cpu[2], "%-of-used-home")
	b.ReportMetric(float64(ours.Load())/1000, "request-kB")
	b.ReportMetric(100*float64(ours.Load())/float64(theirs.Load()), "%-of-request")
}
