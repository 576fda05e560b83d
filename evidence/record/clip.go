package record

import (
	"fmt"
	"io"
)

const keptOutput = 8 << 20

// clip passes on the first and the last keep bytes, and says between them how many it dropped.
type clip struct {
	w    io.Writer
	keep int
	head int
	ring []byte
	rest int64 // all bytes after the head
}

func (c *clip) Write(p []byte) (int, error) {
	head := min(len(p), c.keep-c.head)
	c.head += head
	if _, err := c.w.Write(p[:head]); err != nil {
		return 0, err
	}
	for tail := p[head:]; len(tail) > 0; {
		if c.ring == nil {
			c.ring = make([]byte, c.keep)
		}
		n := copy(c.ring[c.rest%int64(c.keep):], tail)
		c.rest, tail = c.rest+int64(n), tail[n:]
	}
	return len(p), nil
}

func (c *clip) Close() error {
	dropped, cut := c.rest-int64(c.keep), c.rest%int64(c.keep)
	if dropped > 0 {
		if _, err := fmt.Fprintf(c.w, "\n[omk-ci dropped %d bytes here]\n", dropped); err != nil {
			return err
		}
	}
	if dropped >= 0 {
		if _, err := c.w.Write(c.ring[cut:]); err != nil {
			return err
		}
	}
	_, err := c.w.Write(c.ring[:cut])
	return err
}
