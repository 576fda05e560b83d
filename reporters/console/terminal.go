package console

import (
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/term"

	"omk-ci/reporters/wording"
)

// SurviveClosedPipes turns a write to a closed stdout or stderr into an error; Go would end the process.
// The signal is caught and not ignored, because children would inherit that.
var SurviveClosedPipes = sync.OnceFunc(func() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) })

// window returns a terminal's columns and rows.
type window func() (width, height int)

// windowOf returns nil for anything but a terminal that can move its cursor.
func windowOf(w io.Writer) window {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return func() (int, int) {
		width, height, err := term.GetSize(int(file.Fd()))
		if err != nil || width == 0 || height == 0 {
			return 80, 24
		}
		return width, height
	}
}

// palette colours text, or leaves it alone.
type palette bool

func paletteOf(w io.Writer) palette { return windowOf(w) != nil && os.Getenv("NO_COLOR") == "" }

func (p palette) paint(tone wording.Tone, text string) string {
	if !p || text == "" {
		return text
	}
	code := "2"
	switch tone {
	case wording.Good:
		code = "32"
	case wording.Bad:
		code = "31"
	case wording.Warn:
		code = "33"
	case wording.Busy:
		code = "36"
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
