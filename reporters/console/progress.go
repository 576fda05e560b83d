package console

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"omk-ci/evidence/record"
	"omk-ci/reporters/excerpt"
	"omk-ci/reporters/wording"
)

const (
	frameTime = 100 * time.Millisecond
	closeWait = 2 * time.Second // a reader that stopped reading must not hold up the end of a run
	tailLines = 20
)

// Progress prints events as they happen. One goroutine does all the writing, so a slow reader never slows the run.
type Progress struct {
	out     io.Writer
	window  window // nil in a log
	colours palette
	drawn   int // lines of the live view now on the screen

	wake, stop, stopped chan struct{}
	stopOnce            sync.Once

	mu    sync.Mutex
	files fs.FS
	queue []entry
	board board
	view  func(now time.Time, width, height int, colours palette) []string // the live lines
}

// entry is a line that stays, and the log whose end follows it.
type entry struct{ line, log string }

// New starts showing progress. From here on, a closed stdout or stderr does not end the process.
func New(stderr *os.File) *Progress {
	SurviveClosedPipes()
	return start(stderr, windowOf(stderr), paletteOf(stderr))
}

func start(out io.Writer, window window, colours palette) *Progress {
	p := &Progress{
		out: out, window: window, colours: colours,
		wake: make(chan struct{}, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	p.view = p.board.draw
	go p.loop()
	return p
}

// SetFiles gives the run folder, so that a failure is followed by the end of its log.
func (p *Progress) SetFiles(files fs.FS) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files = files
}

// Observe takes an event that r has just folded. It does no I/O and keeps no pointer into r.
func (p *Progress) Observe(e record.Event, r *record.Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.enqueue(narrator{p.colours, p.window != nil}.tell(e, r)...)
	if p.window != nil {
		p.board.update(e, r)
	}
}

// enqueue is called under the lock. A terminal gets the lines with its next frame, and a log at once.
func (p *Progress) enqueue(entries ...entry) {
	if p.queue = append(p.queue, entries...); p.window == nil && len(p.queue) > 0 {
		select {
		case p.wake <- struct{}{}:
		default:
		}
	}
}

// Close prints what is left and takes the live view off the screen.
func (p *Progress) Close() {
	p.stopOnce.Do(func() {
		close(p.stop)
		select {
		case <-p.stopped:
		case <-time.After(closeWait):
		}
	})
}

func (p *Progress) loop() {
	defer close(p.stopped)
	var frames <-chan time.Time
	if p.window != nil {
		ticker := time.NewTicker(frameTime)
		defer ticker.Stop()
		frames = ticker.C
	}
	for {
		select {
		case <-p.wake:
			p.print(false)
		case <-frames:
			p.print(true)
		case <-p.stop:
			p.print(false)
			return
		}
	}
}

// print replaces the live view with the new lines and, if live, a new view, in one write so that nothing flickers.
func (p *Progress) print(live bool) {
	var view []string
	p.mu.Lock()
	queue, files := p.queue, p.files
	p.queue = nil
	if live {
		width, height := p.window()
		view = p.view(time.Now(), width, height, p.colours)
	}
	p.mu.Unlock()

	var text strings.Builder
	text.WriteString(erase(p.drawn))
	for _, entry := range queue {
		text.WriteString(entry.line + "\n")
		for _, line := range excerpt.Tail(files, entry.log, tailLines) {
			text.WriteString(p.colours.paint(wording.Quiet, quote(wording.Disarm(line))) + "\n")
		}
	}
	for _, line := range view {
		text.WriteString(line + "\n")
	}
	p.drawn = len(view)
	if text.Len() > 0 {
		_, _ = io.WriteString(p.out, text.String()) // the run goes on with nobody watching
	}
}

func quote(line string) string { return strings.TrimRight("    | "+line, " ") }
