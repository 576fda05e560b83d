package textfile

import (
	"fmt"
	"io/fs"
)

// ReadFS returns a file of a tree, decoded. It looks before it opens, for opening a pipe would block.
func ReadFS(files fs.FS, name string) (string, error) {
	info, err := fs.Stat(files, name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxSize {
		return "", fmt.Errorf("%s must be a regular file of at most %d MB", name, MaxSize>>20)
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	text, err := Decode(name, data)
	return string(text), err
}
