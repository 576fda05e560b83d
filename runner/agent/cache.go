package agent

import (
	"os"
	"path/filepath"
)

// CacheRoot is where Kimi's compile cache lasts from run to run. A user with no cache folder gets one under scratch.
func CacheRoot(scratch string) string {
	if dir, err := os.UserCacheDir(); err == nil && os.MkdirAll(dir, 0o700) == nil {
		return filepath.Join(dir, "omk-ci")
	}
	return filepath.Join(scratch, "cache")
}
