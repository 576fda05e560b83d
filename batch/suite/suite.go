// Package suite reads what a batch is to try, and refuses a suite that could not work.
//
// It finds each case's spec, and leaves reading that to the runner.
package suite

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"omk-ci/evidence/record"
	"omk-ci/runner/spec"
)

// DefaultVariant is the only variant of a suite that lists none.
const DefaultVariant = "default"

// Suite is cases, to be tried by variants. Once loaded it has both, and each case is one spec with an id.
type Suite struct {
	Name     string             `yaml:"name,omitempty"`
	Trials   *int               `yaml:"trials,omitempty"`
	Variants []Variant          `yaml:"variants,omitempty"`
	Cases    []Case             `yaml:"cases"`
	Require  record.Requirement `yaml:"require,omitempty"`

	dir string // what its paths start from
}

// Variant is an agent to try. With none, each spec keeps its own.
type Variant struct {
	Name  string     `yaml:"name"`
	Agent spec.Agent `yaml:"agent,omitempty"`
}

// Case is a spec, and the commit to run it on.
type Case struct {
	ID   string `yaml:"id,omitempty"`
	Spec string `yaml:"spec"`
	Repo string `yaml:"repo,omitempty"`
	Base string `yaml:"base,omitempty"`
}

// Load reads a suite in YAML or JSON.
func Load(file string) (*Suite, error) {
	data, err := spec.ReadFile(file)
	if err != nil {
		return nil, err
	}
	s := &Suite{dir: filepath.Dir(file)}
	if err := spec.DecodeYAML(file, data, s); err != nil {
		return nil, err
	}
	s.Name, s.Trials = cmp.Or(s.Name, stem(file)), cmp.Or(s.Trials, new(1))
	if len(s.Variants) == 0 {
		s.Variants = []Variant{{Name: DefaultVariant}}
	}
	return s, nil
}

// Validate checks the suite as written, and puts each glob's matches in its place.
func (s *Suite) Validate(top spec.Place) error {
	if s.Trials != nil && *s.Trials < 1 {
		return top.Key("trials").Problem("trials must be at least 1", "write how often each case is tried")
	}
	return cmp.Or(
		checkRate(top.Key("require"), "pass_rate", s.Require.PassRate),
		checkRate(top.Key("require"), "max_error_rate", s.Require.MaxErrorRate),
		s.checkVariants(top.Key("variants")),
		s.expandCases(top.Key("cases")),
	)
}

func checkRate(require spec.Place, key string, rate *float64) error {
	if rate != nil && *rate > 1 {
		return require.Key(key).Problem(key+" is a share from 0 to 1", "write 0.8 for 80%")
	}
	return nil
}

func (s *Suite) checkVariants(list spec.Place) error {
	taken := names{}
	for i, variant := range s.Variants {
		at := list.Item(i)
		if variant.Name == "" {
			return at.Problem("a variant has no name", "add one, as in {name: k3, agent: {model: kimi-k3}}")
		}
		if err := taken.claim(variant.Name); err != nil {
			return at.Key("name").Problem("the variant "+err.Error(), "give it another name")
		}
		if err := at.Key("agent").CheckAgent(variant.Agent); err != nil {
			return err
		}
	}
	return nil
}

// names holds names of folders, which some file systems do not tell apart by case.
type names map[string]bool

func (n names) claim(name string) error {
	if err := spec.CheckID(name); err != nil {
		return fmt.Errorf("%q %w", name, err)
	}
	if n[strings.ToLower(name)] {
		return fmt.Errorf("%q is repeated", name)
	}
	n[strings.ToLower(name)] = true
	return nil
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }
