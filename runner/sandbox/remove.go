package sandbox

// RemoveAll deletes a folder that commands have written, read-only parts included.
func RemoveAll(dir string) error { return removeAll(dir) }
