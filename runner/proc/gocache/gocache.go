// Package gocache is a GOCACHEPROG that lays a private Go build cache over read-only ones.
//
// A shared cache would let one command forge the compiled code of the next, and a warm one is too
// large to copy. All folders have the go command's own format, so any of them can be a lower layer.
package gocache

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// The protocol is that of cmd/go/internal/cacheprog.
type request struct {
	ID                 int64
	Command            string
	ActionID, OutputID []byte
	BodySize           int64
}

type response struct {
	ID            int64
	Err           string     `json:",omitempty"`
	KnownCommands []string   `json:",omitempty"`
	Miss          bool       `json:",omitempty"`
	OutputID      []byte     `json:",omitempty"`
	Size          int64      `json:",omitempty"`
	Time          *time.Time `json:",omitempty"`
	DiskPath      string     `json:",omitempty"`
}

// Serve answers a go command until it hangs up. It reads the layers in order, and writes only the first.
func Serve(in io.Reader, out io.Writer, layers []string) error {
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(out)
	answer := response{KnownCommands: []string{"get", "put"}}
	for {
		if err := encoder.Encode(answer); err != nil {
			return err
		}
		var r request
		var body []byte
		err := decoder.Decode(&r)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && r.BodySize > 0 {
			err = decoder.Decode(&body)
		}
		if err != nil {
			return err
		}
		if len(r.ActionID) == 0 || r.Command == "put" && len(r.OutputID) == 0 {
			return fmt.Errorf("request %d of the go command lacks an id", r.ID)
		}
		if r.Command == "put" {
			answer = put(layers[0], r, body)
		} else {
			answer = get(layers, r.ActionID)
		}
		answer.ID = r.ID
	}
}

func file(layer string, id []byte, kind string) string {
	return fmt.Sprintf("%s/%02x/%x-%s", layer, id[0], id, kind)
}

func get(layers []string, actionID []byte) response {
	for _, layer := range layers {
		entry, err := os.ReadFile(file(layer, actionID, "a"))
		if err != nil {
			continue
		}
		var r response
		var nanoseconds int64
		if _, err := fmt.Sscanf(string(entry), "v1 %x %x %d %d", new([]byte), &r.OutputID, &r.Size, &nanoseconds); err != nil {
			continue
		}
		r.DiskPath, r.Time = file(layer, r.OutputID, "d"), new(time.Unix(0, nanoseconds))
		if info, err := os.Stat(r.DiskPath); err == nil && info.Mode().IsRegular() && info.Size() == r.Size {
			return r
		}
	}
	return response{Miss: true}
}

func put(layer string, r request, body []byte) response {
	path := file(layer, r.OutputID, "d")
	err := writeWhole(path, body)
	if err == nil {
		entry := fmt.Appendf(nil, "v1 %x %x %20d %20d\n", r.ActionID, r.OutputID, len(body), time.Now().UnixNano())
		err = writeWhole(file(layer, r.ActionID, "a"), entry)
	}
	if err != nil {
		return response{Err: err.Error()}
	}
	return response{DiskPath: path}
}

// writeWhole never shows half a file to another go command in the same box.
func writeWhole(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d", path, os.Getpid())
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
