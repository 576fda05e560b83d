package proc

import (
	"encoding/binary"
	"encoding/gob"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

// request asks a helper for one command. Its open files travel beside it: the three streams, then the ruleset.
type request struct {
	Path, Dir      string
	Argv, Env      []string
	Timeout, Grace time.Duration
	ABI            int // 0 for an unconfined command
	Writable       []string

	files []int
}

const maxFiles = 4

// reply comes when all of the command's processes are dead.
type reply struct {
	Exit    Exit
	Problem string // why the command could not run
}

// line is one end of the socket between omk-ci and a helper.
// It speaks gob, since arguments and paths need not be UTF-8.
type line struct {
	*net.UnixConn
	encoder *gob.Encoder
	decoder *gob.Decoder
}

// newLine takes over socket.
func newLine(socket *os.File) (*line, error) {
	defer socket.Close()
	conn, err := net.FileConn(socket)
	if err != nil {
		return nil, err
	}
	return &line{conn.(*net.UnixConn), gob.NewEncoder(conn), gob.NewDecoder(conn)}, nil
}

func (l *line) send(r request) error {
	if _, _, err := l.WriteMsgUnix([]byte{0}, syscall.UnixRights(r.files...), nil); err != nil {
		return err
	}
	return l.encoder.Encode(r)
}

// receive relies on requests and replies taking turns, so that the decoder never reads ahead into the files.
func (l *line) receive() (r request, err error) {
	control := make([]byte, syscall.CmsgSpace(maxFiles*binary.Size(int32(0))))
	_, size, _, _, err := l.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return r, err
	}
	messages, err := syscall.ParseSocketControlMessage(control[:size])
	if err != nil || len(messages) == 0 {
		return r, io.ErrUnexpectedEOF
	}
	if r.files, err = syscall.ParseUnixRights(&messages[0]); err != nil {
		return r, err
	}
	err = l.decoder.Decode(&r)
	return r, err
}
