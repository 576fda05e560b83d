package worktree

import (
	"os"
	"path/filepath"
)

// TopOf returns the checkout that holds the absolute path dir, or dir itself outside one. It runs no git.
func TopOf(dir string) string {
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
		if top == filepath.Dir(top) {
			return dir
		}
	}
}
