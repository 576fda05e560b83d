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
	ticked := bytes.Clone(l.original)
	size, lowByte, unit := codeUnits(ticked)
	line, previous := 1, uint16(0)
	for i := 0; i+size <= len(ticked); i += size {
		current := unit(ticked[i:])
		switch {
		case current == '\r', current == '\n' && previous != '\r':
			line++
		case previous == '[' && lines[line]: // a task's first bracket is its box
			ticked[i+lowByte], lines[line] = 'x', false
		}
		previous = current
	}
	return ticked
}

// codeUnits says how the file stores an ASCII character: in how many bytes, and in which of them.
func codeUnits(data []byte) (size, lowByte int, unit func([]byte) uint16) {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return 2, 0, binary.LittleEndian.Uint16
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return 2, 1, binary.BigEndian.Uint16
	default:
		return 1, 0, func(b []byte) uint16 { return uint16(b[0]) }
	}
}
