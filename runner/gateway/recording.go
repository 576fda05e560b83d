package gateway

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"omk-ci/evidence/record"
)

// recording answers by position, not by content: two runs never send quite the same requests.
type recording struct {
	lines *bufio.Scanner
	paths *strings.Replacer
	asked int
}

func openRecording(traffic io.Reader, paths []string) (model, error) {
	lines := bufio.NewScanner(traffic)
	lines.Buffer(nil, 2*maxBody)
	var header trafficHeader
	if lines.Scan() && (json.Unmarshal(lines.Bytes(), &header) != nil || header.Format != trafficFormat) {
		return nil, record.Failuref(record.ClassProvider, "the recorded model traffic is not in format %d, the one that this omk-ci reads", trafficFormat)
	}
	var moves []string
	for i, recorded := range header.Paths[:min(len(header.Paths), len(paths))] {
		if recorded != "" {
			moves = append(moves, recorded, paths[i])
		}
	}
	return &recording{lines: lines, paths: strings.NewReplacer(moves...)}, nil
}

func (r *recording) answer(context.Context, []byte, http.Header) (*http.Response, error) {
	r.asked++
	for r.lines.Scan() {
		var next outcome
		if err := json.Unmarshal(r.lines.Bytes(), &next); err != nil {
			return nil, record.Failuref(record.ClassProvider, "the recorded model traffic is damaged at request %d: %v", r.asked, err)
		}
		switch {
		case next.Failure != nil:
			return nil, next.Failure
		case next.Error != nil && next.Status >= http.StatusBadRequest && next.Status < http.StatusInternalServerError:
			body, _ := json.Marshal(errorBody{*next.Error}) // strings always encode
			return cannedResponse(next.Status, "application/json", body), nil
		case next.Reply != nil && next.Reply.Finish != "": // the worker threw away those that broke off
			return r.moved(*next.Reply).response(), nil
		}
	}
	return nil, record.Failuref(record.ClassProvider, "the recorded model traffic has no reply to request %d", r.asked)
}

func (r *recording) moved(recorded reply) reply {
	recorded.Text = r.paths.Replace(recorded.Text)
	for i := range recorded.Calls {
		recorded.Calls[i].Arguments = r.paths.Replace(recorded.Calls[i].Arguments)
	}
	return recorded
}
