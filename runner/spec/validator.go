package spec

// Validator is a format other than the spec with rules beyond its types.
type Validator interface {
	Validate(top Place) error
}

// Place is a spot in a file that DecodeYAML has read. A step to what the file does not write stays where it is.
type Place struct{ place place }

// Key is the place of a key's value.
func (p Place) Key(name string) Place { return Place{p.place.key(name)} }

// Item is the place of a list's item.
func (p Place) Item(index int) Place { return Place{p.place.item(index)} }

// Problem returns the *Problem at this place.
func (p Place) Problem(cause, fix string) error { return p.place.problem(cause, fix) }

// CheckAgent holds the agent that is written here to the rules of a spec.
func (p Place) CheckAgent(agent Agent) error { return agent.validate(p.place) }
