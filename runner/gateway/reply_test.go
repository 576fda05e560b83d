package gateway

import (
	"reflect"
	"strings"
	"testing"

	"omk-ci/evidence/record"
)

func TestEveryFormOfUsageIsMetered(t *testing.T) {
	const counts = `"prompt_tokens":100,"completion_tokens":7`
	for name, body := range map[string]string{
		"details":    `data: {"usage":{` + counts + `,"prompt_tokens_details":{"cached_tokens":40}}}`,
		"flat":       `data:{"usage":{` + counts + `,"cached_tokens":40}}` + "\r\n\r\ndata: [DONE]\r\n",
		"in choice":  `data: {"choices":[{"usage":{` + counts + `,"cached_tokens":40}}]}`,
		"running":    `data: {"usage":{"prompt_tokens":100}}` + "\n\n" + `data: {"usage":{` + counts + `,"cached_tokens":40}}` + "\n\n" + `data: {"usage":null}`,
		"odd fields": `data: {"choices":[{"delta":{"content":[]}}],"usage":{` + counts + `,"cached_tokens":40}}`,
		"no stream":  "{\n\"usage\": {" + counts + ",\n\"cached_tokens\":40}}",
	} {
		if got, err := foldReply(strings.NewReader(body)); err != nil || got.Usage != (record.Usage{Input: 100, Cached: 40, Output: 7}) {
			t.Errorf("%s: got %+v, %v", name, got.Usage, err)
		}
	}
}

const piecemeal = `: a comment
data: {"choices":[{"delta":{"reasoning_content":"Hm.","content":"O"}}]}
data: {"choices":[{"delta":{"content":"K","tool_calls":[{"index":0,"id":"a","function":{"name":"Read","arguments":"{"}}]}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"Glob","arguments":"{}"}}]}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]},"finish_reason":"tool_calls"}]}
`

func TestPiecesAreFolded(t *testing.T) {
	want := reply{Text: "OK", Reasoning: "Hm.", Finish: "tool_calls", Calls: []call{{"a", "Read", "{}"}, {"b", "Glob", "{}"}}}
	if got, err := foldReply(strings.NewReader(piecemeal)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// Replay rests on this: a reply, streamed again, is the same reply.
func FuzzFoldReply(f *testing.F) {
	f.Add(piecemeal)
	f.Add(doneStream)
	f.Fuzz(func(t *testing.T, body string) {
		first, _ := foldReply(strings.NewReader(body))
		if again, err := foldReply(first.response().Body); err != nil || !reflect.DeepEqual(first, again) {
			t.Errorf("%+v became %+v, %v", first, again, err)
		}
	})
}
