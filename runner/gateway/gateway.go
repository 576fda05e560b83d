// Package gateway stands between workers and the model.
//
// A worker gets a loopback address and a token that is good for one attempt. The gateway holds the
// key, removes secrets from requests, streams replies, meters them against the budget and records
// them. In place of a provider it can answer from a model script, or from an earlier recording.
package gateway

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/evidence/redact"
)

// Config says where replies come from.
type Config struct {
	BaseURL  string // the API platform's if empty
	Key      string
	Script   string // a model script to answer from, in place of the provider
	Offline  bool   // every attempt brings a recording, so no key is needed
	Redactor *redact.Redactor
}

// Gateway serves any number of runs. They share its backoff.
type Gateway struct {
	url      string
	server   *http.Server
	redactor *redact.Redactor
	provider *provider
	script   *script
	sessions sync.Map // token to *Session
}

// A model answers the requests of one attempt, in order. An error ends the attempt.
type model interface {
	answer(ctx context.Context, request []byte, header http.Header) (*http.Response, error)
}

// Start listens on a free loopback port. It sends nothing to the provider.
func Start(config Config) (*Gateway, error) {
	g := &Gateway{redactor: config.Redactor.With(config.Key)}
	var err error
	if config.Script != "" {
		g.script, err = loadScript(config.Script)
	} else if !config.Offline {
		g.provider, err = newProvider(config.BaseURL, config.Key, g.redactor)
	}
	if err != nil {
		return nil, record.Preflightf("%s", g.redactor.String(err.Error()))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the model gateway: %w", err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", g.complete)
	g.url = "http://" + listener.Addr().String() + "/v1"
	g.server = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go g.server.Serve(listener) //nolint:errcheck // it returns when the gateway is closed
	return g, nil
}

// Close ends all requests.
func (g *Gateway) Close() {
	_ = g.server.Close() // nothing is lost with the listener
	if g.provider != nil {
		g.provider.client.CloseIdleConnections()
	}
}

// Open starts an attempt's session.
func (g *Gateway) Open(attempt Attempt) (*Session, error) {
	source, err := g.modelFor(attempt)
	if err != nil {
		return nil, err
	}
	s := &Session{
		URL: g.url, Token: "omk-" + rand.Text(),
		gateway: g, attempt: attempt, model: source,
		recorder: recorder{open: attempt.Traffic, paths: attempt.Paths, redactor: g.redactor},
	}
	s.life, s.end = context.WithCancel(context.Background())
	g.sessions.Store(s.Token, s)
	return s, nil
}

func (g *Gateway) modelFor(attempt Attempt) (model, error) {
	switch {
	case attempt.Replay != nil:
		return openRecording(attempt.Replay, attempt.Paths)
	case g.script != nil:
		return g.script.conversationFor(attempt)
	case g.provider != nil:
		return g.provider, nil
	}
	return nil, record.Failuref(record.ClassProvider, "there is no recorded model traffic for attempt %d of %s", attempt.Number, attempt.Task)
}

func (g *Gateway) complete(w http.ResponseWriter, r *http.Request) {
	session, known := g.sessions.Load(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	if !known {
		writeError(w, http.StatusUnauthorized, apiError{Message: "this token belongs to no running attempt"})
		return
	}
	session.(*Session).serve(w, r)
}
