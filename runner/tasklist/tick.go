package tasklist

import (
	"bytes"
	"encoding/binary"
)

// Tick returns the bytes that Parse was given, with the boxes of the passed tasks ticked and no other byte changed.
func (l *List) Tick(passed []string) []byte {
	ids, lines := map[string]bool{}, map[int]bool{}
	for _, id := range passed {
		ids[id] = true
	}
	for i, task := range l.Tasks {
		lines[l.lines[i]] = ids[task.ID] && !task.Done
	}
	size, tick, unit := codeUnits(l.original)
	var ticked []byte
	line, previous, copied := 1, uint16(0), 0
	for i := 0; i+size <= len(l.original); i += size {
		current := unit(l.original[i:])
		switch {
		case current == '\r', current == '\n' && previous != '\r':
			line++
		case previous == '[' && lines[line]: // a task's first bracket is its box
			ticked = append(append(ticked, l.original[copied:i]...), tick...)
			copied, lines[line] = i+size, false
			if bytes.HasPrefix(l.original[i:], []byte(noBreakSpace)) {
				copied = i + len(noBreakSpace)
			}
		}
		previous = current
	}
	return append(ticked, l.original[copied:]...)
}

// codeUnits says how the file stores an ASCII character: its size, the bytes of an x, and how to read one.
func codeUnits(data []byte) (size int, tick string, unit func([]byte) uint16) {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return 2, "x\x00", binary.LittleEndian.Uint16
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return 2, "\x00x", binary.BigEndian.Uint16
	default:
		return 1, "x", func(b []byte) uint16 { return uint16(b[0]) }
	}
}
