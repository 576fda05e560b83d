package testreport

import (
	"bufio"
	"bytes"
)

const (
	maxText    = 64 << 10
	cdataStart = "<![CDATA["
	cdataEnd   = "]]>"
)

// textClipper drops the rest of a long text in XML, such as a test's output, which encoding/xml would hold whole.
type textClipper struct {
	*bufio.Reader
	recent [len(cdataStart)]byte
	length int  // of the current text
	quote  byte // that opened the current attribute

	inTag, inCDATA, inEntity, dropping bool
}

// ReadByte is all that encoding/xml calls.
func (c *textClipper) ReadByte() (byte, error) {
	for {
		if b, err := c.Reader.ReadByte(); err != nil || c.keeps(b) {
			return b, err
		}
	}
}

func (c *textClipper) keeps(b byte) bool {
	copy(c.recent[:], c.recent[1:])
	c.recent[len(c.recent)-1] = b
	switch {
	case c.inTag:
		c.followTag(b)
		return true
	case c.inCDATA && b == '>' && bytes.HasSuffix(c.recent[:], []byte(cdataEnd)), !c.inCDATA && b == '<':
		c.inTag, c.inCDATA, c.inEntity, c.dropping, c.length = b == '<', false, false, false, 0
		return true
	}
	// A cut falls inside no entity and no character.
	c.length++
	c.dropping = c.dropping || c.length > maxText && !c.inEntity && b&0xc0 != 0x80
	c.inEntity = !c.inCDATA && (b == '&' || c.inEntity && b != ';')
	return !c.dropping || c.inCDATA && b == ']'
}

func (c *textClipper) followTag(b byte) {
	switch {
	case b == c.quote:
		c.quote = 0
	case c.quote != 0:
	case b == '"' || b == '\'':
		c.quote = b
	case b == '>':
		c.inTag = false
	case string(c.recent[:]) == cdataStart:
		c.inTag, c.inCDATA = false, true
	}
}
