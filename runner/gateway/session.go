package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"omk-ci/evidence/record"
)

// maxBody bounds a request and a reply. The largest context is a few megabytes of text.
const maxBody = 64 << 20

// Attempt says whose traffic a session carries. All but the first three fields are optional.
type Attempt struct {
	Task, Role string
	Number     int
	Paths      []string // its folders; a replay puts them in place of the recorded ones, by position
	Budget     *Budget
	OnUsage    func(record.Usage)        // called with each reply's usage
	Traffic    func() (io.Writer, error) // opens the recording, at the first request
	Replay     io.Reader                 // a recording to answer from
}

// Session is one attempt's access to the model.
type Session struct {
	URL, Token string

	gateway *Gateway
	attempt Attempt
	model   model
	life    context.Context
	end     context.CancelFunc

	// One request at a time: the recording has an order, and the budget sees each reply before the next request.
	turn     sync.Mutex
	recorder recorder
	failure  *record.Failure
	trouble  string
	stall    *stallError
}

// Close revokes the token. It returns the failure with which the gateway stopped the attempt, if it did.
func (s *Session) Close() error {
	s.gateway.sessions.Delete(s.Token)
	s.end()
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.failure == nil {
		return nil
	}
	return s.failure
}

// Trouble says what was wrong with the model's last reply, or is empty. It tells a worker that
// failed from one that the provider let down, without taking the worker's word for it.
func (s *Session) Trouble() string {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.trouble
}

// Stall is a failure of class provider if the attempt ended after at least this long of waiting out the provider's errors.
func (s *Session) Stall(least time.Duration) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.stall == nil || s.stall.length < least {
		return nil
	}
	return record.Failuref(record.ClassProvider, "%v", s.stall)
}

func (s *Session) serve(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil || !json.Valid(body) {
		writeError(w, http.StatusBadRequest, apiError{Message: "the request is not JSON of at most 64 MB"})
		return
	}
	if broken := s.exchange(ctx, w, s.gateway.redactor.JSON(body), r.Header); broken {
		panic(http.ErrAbortHandler) // pass the broken connection on, so that the worker asks again
	}
}

func (s *Session) exchange(ctx context.Context, w http.ResponseWriter, request []byte, header http.Header) (broken bool) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.life.Err() != nil {
		return true
	}
	if s.failure != nil {
		s.refuse(w)
		return false
	}
	var result outcome
	s.stall = nil
	response, err := s.ask(ctx, request, header)
	switch {
	case err != nil && ctx.Err() != nil:
		s.stall, _ = errors.AsType[*stallError](err)
		return true
	case err != nil:
		s.stop(err)
		s.refuse(w)
		result.Failure = s.failure
	default:
		defer response.Body.Close()
		result, broken = s.relay(w, request, response)
	}
	s.trouble = result.trouble()
	if err := s.recorder.add(request, result); err != nil {
		s.stop(err)
	}
	return broken
}

func (s *Session) ask(ctx context.Context, request []byte, header http.Header) (*http.Response, error) {
	if err := s.attempt.Budget.Err(); err != nil {
		return nil, err
	}
	return s.model.answer(ctx, request, header)
}

func (s *Session) stop(err error) {
	failure := record.Classify(err)
	s.failure = &record.Failure{Class: failure.Class, Cause: s.gateway.redactor.String(failure.Cause)}
}

// refuse answers with a status that Kimi does not retry.
func (s *Session) refuse(w http.ResponseWriter) {
	writeError(w, http.StatusPaymentRequired, apiError{Message: s.failure.Cause})
}

// relay passes a reply on as it arrives, and meters it.
func (s *Session) relay(w http.ResponseWriter, request []byte, response *http.Response) (result outcome, broken bool) {
	if response.StatusCode != http.StatusOK {
		// Kimi mends some of these itself, such as a context that has grown too long.
		problem := peekError(response)
		problem.Message = s.gateway.redactor.String(problem.Message)
		writeError(w, response.StatusCode, problem)
		return outcome{Status: response.StatusCode, Error: &problem}, false
	}
	w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	answer, err := foldReply(io.TeeReader(io.LimitReader(response.Body, maxBody), flusher{w}))
	if answer.Usage != (record.Usage{}) {
		s.attempt.Budget.spend(answer.Usage)
		if s.attempt.OnUsage != nil {
			s.attempt.OnUsage(answer.Usage)
		}
	} else if answer.Finish != "" {
		s.attempt.Budget.spend(answer.guessUsage(request))
	}
	if problem := answer.Error; problem != nil {
		if problem.Message = s.gateway.redactor.String(problem.Message); problem.isQuota() {
			s.stop(problem.quotaFailure(response.StatusCode))
			result.Failure = s.failure
		}
	}
	result.Reply = &answer
	return result, err != nil
}

type flusher struct{ client http.ResponseWriter }

func (f flusher) Write(p []byte) (int, error) {
	n, err := f.client.Write(p)
	if err == nil {
		err = http.NewResponseController(f.client).Flush()
	}
	return n, err
}
