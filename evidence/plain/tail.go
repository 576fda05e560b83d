package plain

// Tail is a writer that keeps the last Size bytes.
type Tail struct {
	Size int
	kept []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p[max(0, len(p)-t.Size):]...)
	if len(t.kept) > 2*t.Size { // not sooner, so that each byte is moved once at most
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.Size:]...)
	}
	return len(p), nil
}

// String returns the bytes as they were written.
func (t *Tail) String() string { return string(t.kept[max(0, len(t.kept)-t.Size):]) }
