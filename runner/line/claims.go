package line

import (
	"slices"
	"sync"
)

// Claims lets a task that met a conflict have its files to itself while it runs again,
// so that any number of tasks that edit one file all land. The zero value is ready.
type Claims struct {
	mu   sync.Mutex
	held map[string]chan struct{}
}

// Hold waits until none of the paths is held, and takes them all. A holder asks for no more.
func (c *Claims) Hold(paths []string) (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		busy := slices.IndexFunc(paths, func(path string) bool { return c.held[path] != nil })
		if busy < 0 {
			break
		}
		released := c.held[paths[busy]]
		c.mu.Unlock()
		<-released
		c.mu.Lock()
	}
	if c.held == nil {
		c.held = map[string]chan struct{}{}
	}
	released := make(chan struct{})
	for _, path := range paths {
		c.held[path] = released
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, path := range paths {
			delete(c.held, path)
		}
		close(released)
	}
}
