package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// Pool runs commands through helpers that it keeps, since starting one costs more than a small command.
// The zero value is ready, and safe for concurrent use.
type Pool struct {
	mu   sync.Mutex
	idle []*helper
}

// Run returns when the command and all that it started are dead. A nil confinement leaves it unrestricted.
// The error is ctx's, or says why the command could not run or its output could not be written.
func (p *Pool) Run(ctx context.Context, c Command, confinement *Confinement) (Exit, error) {
	if err := ctx.Err(); err != nil {
		return Exit{}, err
	}
	path, err := c.program()
	if err != nil {
		return Exit{}, err
	}
	h, err := p.take()
	if err != nil {
		return Exit{}, fmt.Errorf("start a helper process: %w", err)
	}
	streams, err := openStreams(c)
	if err != nil {
		p.put(h)
		return Exit{}, err
	}
	r := request{Path: path, Dir: c.Dir, Argv: c.Argv, Env: c.environment(), Timeout: c.Timeout, Grace: c.Grace, files: streams.far()}
	if confinement != nil {
		r.ABI, r.Writable = confinement.ABI, confinement.Writable
		r.files = append(r.files, int(confinement.Ruleset.Fd()))
	}
	answer, err := h.ask(ctx, r)
	if err == nil {
		p.put(h)
	} else {
		h.close()
	}
	outputErr := streams.finish()
	switch {
	case err != nil:
		return answer.Exit, err
	case answer.Problem != "":
		return Exit{}, fmt.Errorf("run %s: %s", c.Argv[0], answer.Problem)
	}
	return answer.Exit, outputErr
}

// Close ends the helpers. No command may be running.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var ending sync.WaitGroup
	for _, h := range p.idle {
		ending.Go(h.close)
	}
	ending.Wait()
	p.idle = nil
}

func (p *Pool) take() (*helper, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		h := p.idle[last]
		p.idle = p.idle[:last]
		return h, nil
	}
	p.mu.Unlock()
	return startHelper()
}

func (p *Pool) put(h *helper) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, h)
}

// helper is omk-ci's handle on one helper process.
type helper struct {
	process *exec.Cmd
	line    *line
}

func startHelper() (*helper, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := hideMemory(); err != nil {
		return nil, err
	}
	pair, err := socketPair()
	if err != nil {
		return nil, err
	}
	far := os.NewFile(uintptr(pair[1]), "line")
	defer far.Close()
	near, err := newLine(os.NewFile(uintptr(pair[0]), "line"))
	if err != nil {
		return nil, err
	}
	process := &exec.Cmd{
		Path: self, Args: []string{os.Args[0], helperFlag}, Env: []string{}, Dir: "/", Stdin: far,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // it must survive a kill of omk-ci's whole group
	}
	if err := process.Start(); err != nil {
		return nil, errors.Join(err, near.Close())
	}
	return &helper{process, near}, nil
}

// ask runs one command. After an error the helper is of no further use.
func (h *helper) ask(ctx context.Context, r request) (answer reply, err error) {
	// To the helper, a cancellation looks just like the death of omk-ci.
	keep := context.AfterFunc(ctx, func() { _ = h.line.CloseWrite() })
	if err = h.line.send(r); err == nil {
		err = h.line.decoder.Decode(&answer)
	}
	if err != nil {
		killSession(h.process.Process.Pid)
	}
	if !keep() {
		return answer, ctx.Err()
	}
	if err != nil {
		return answer, fmt.Errorf("the helper process that ran %s was killed: %w", r.Argv[0], err)
	}
	return answer, nil
}

func (h *helper) close() {
	_ = h.line.Close()
	_ = h.process.Wait() // ask has reported any failure that matters
}
