package evidence

import (
	"fmt"
	"time"
)

// Duration is a length of time that files write as text, such as 90s or 1h30m.
type Duration time.Duration

// MarshalText writes the form that UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText refuses a bare number, whose unit would be a guess.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a length of time: write it with a unit, such as 90s, 30m or 2h", text)
	}
	*d = Duration(parsed)
	return nil
}
