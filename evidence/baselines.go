package evidence

// Baselines remembers which tests ran on a tree. The zero value is ready, and safe for concurrent use.
type Baselines struct{}
