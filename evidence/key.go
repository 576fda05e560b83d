package evidence

import "encoding/json"

// Key is equal for gates that say the same.
func (g Gate) Key() string {
	key, _ := json.Marshal(g) // a gate holds nothing that JSON refuses
	return string(key)
}
