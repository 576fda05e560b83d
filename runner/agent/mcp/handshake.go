package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"omk-ci/evidence/plain"
	"omk-ci/runner/proc"
	"omk-ci/runner/sandbox"
)

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
		`"capabilities":{},"clientInfo":{"name":"omk-ci","version":"1"}}}` + "\n"
	maxMessage = 1 << 20
)

var errSilent = errors.New("it ended without an answer to initialize")

// awaitAnswer reads JSON lines, or server-sent events, up to the answer to initialize.
func awaitAnswer(messages io.Reader) error {
	lines := bufio.NewScanner(messages)
	lines.Buffer(nil, maxMessage)
	for lines.Scan() {
		if err := readAnswer(bytes.TrimPrefix(lines.Bytes(), []byte("data:"))); !errors.Is(err, errSilent) {
			return err
		}
	}
	return cmp.Or(lines.Err(), errSilent)
}

func readAnswer(line []byte) error {
	var message struct {
		ID     int
		Result json.RawMessage
		Error  *struct{ Message string }
	}
	switch {
	case json.Unmarshal(line, &message) != nil || message.ID != 1:
		return errSilent
	case message.Error != nil:
		return fmt.Errorf("it refused to initialize: %s", message.Error.Message)
	case message.Result == nil:
		return errSilent
	}
	return nil
}

func (s server) greetProgram(ctx context.Context, box *sandbox.Box) error {
	// Its input stays open until it has answered: a server may take the end of it as the sign to quit.
	stdin, request, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	defer request.Close()
	if _, err := request.WriteString(initialize); err != nil {
		return err
	}
	output, stdout := io.Pipe()
	stderr := &plain.Tail{Size: 16 << 10}
	command := proc.Command{Argv: append([]string{s.Command}, s.Args...), Dir: s.Cwd, Stdin: stdin, Stdout: stdout, Stderr: stderr}
	if !filepath.IsAbs(s.Cwd) {
		command.Dir = filepath.Join(box.Dir(), s.Cwd)
	}
	for name, value := range s.Env {
		command.Env = append(command.Env, name+"="+value)
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	answer := make(chan error, 1)
	go func() {
		answer <- awaitAnswer(output)
		stop()
		_, _ = io.Copy(io.Discard, output) // until the server has gone
	}()
	_, err = box.Run(running, command)
	stdout.Close()
	switch silence := <-answer; {
	case !errors.Is(silence, errSilent):
		return silence
	case err != nil:
		return cmp.Or(context.Cause(ctx), err)
	}
	complaint := strings.TrimSpace(stderr.String())
	return errors.New(strings.Trim(fmt.Sprintf("%v: %s %s", errSilent, complaint, sandbox.Hint(complaint)), ": "))
}

func (s server) greetURL(ctx context.Context, box *sandbox.Box) error {
	method, body := http.MethodPost, initialize
	if s.Transport == "sse" {
		method, body = http.MethodGet, ""
	}
	request, err := http.NewRequestWithContext(ctx, method, s.URL, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range s.Headers {
		request.Header.Set(name, value)
	}
	if s.TokenVariable != "" {
		token := box.Getenv(s.TokenVariable)
		if token == "" {
			return fmt.Errorf("workers do not have %s; set it, and list it under the spec's secrets", s.TokenVariable)
		}
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	streams := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	switch {
	case response.StatusCode != http.StatusOK:
		return errors.New("it answered HTTP " + response.Status)
	case streams && s.Transport == "sse": // in the older transport, the open stream is the greeting
		return nil
	case streams:
		return awaitAnswer(response.Body)
	}
	message, err := io.ReadAll(io.LimitReader(response.Body, maxMessage))
	return cmp.Or(err, readAnswer(message))
}
