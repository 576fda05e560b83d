package job

import (
	"path/filepath"
	"strings"
)

// inRepository returns the file's path from the top of the checkout, if it lies inside.
func inRepository(top, file string) (string, bool) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if resolved, linkErr := filepath.EvalSymlinks(dir); linkErr == nil {
		dir = resolved
	}
	path, relErr := filepath.Rel(top, filepath.Join(dir, filepath.Base(file)))
	if err != nil || relErr != nil || !filepath.IsLocal(path) {
		return "", false
	}
	return filepath.ToSlash(path), true
}

// asSpelled is inRepository without the links inside the checkout, which a change can make.
func asSpelled(top, file string) (string, bool) {
	whole, err := filepath.Abs(file)
	if err != nil {
		return "", false
	}
	parts := strings.Split(whole, "/")
	for end := 1; end < len(parts); end++ {
		dir, err := filepath.EvalSymlinks("/" + filepath.Join(parts[:end]...))
		if below, relErr := filepath.Rel(top, dir); err == nil && relErr == nil && filepath.IsLocal(below) {
			return filepath.Join(below, filepath.Join(parts[end:]...)), true
		}
	}
	return "", false
}
