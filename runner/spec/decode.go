package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"omk-ci/evidence/textfile"
)

// ReadFile returns the text of a spec, list or suite as UTF-8.
// Whoever writes the file back needs the bytes as they are, from textfile.Read.
func ReadFile(path string) ([]byte, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return textfile.Decode(path, data)
}

// Decode reads a spec in YAML or JSON, or an oh-my-kimichan DAG. It may have no tasks.
func Decode(name string, data []byte) (*Spec, error) {
	top, err := parse(name, data)
	if err != nil {
		return nil, err
	}
	s := &Spec{}
	if top.value(dagNodesKey) != nil {
		err = s.bindDAG(top)
	} else if err = cmp.Or(checkCount(top.key("tasks")), bind(top, s)); err == nil {
		locate(s.Tasks, top)
	}
	if err != nil {
		return nil, err
	}
	s.Name = cmp.Or(s.Name, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	if err := cmp.Or(s.takePrices(top), s.validateSettings(top)); err != nil {
		return nil, err
	}
	if err := s.SetTasks(s.Tasks); err != nil {
		return nil, err
	}
	return s, nil
}

func locate(tasks []Task, top place) {
	list := top.key("tasks")
	for i := range tasks {
		tasks[i].origin = list.item(i)
	}
}

func checkCount(list place) error {
	if count := len(items(list.node)); count > MaxTasks {
		return list.item(MaxTasks).problem(TooManyTasks())
	}
	return nil
}

// TooManyTasks is the cause and the cure for a file with more than MaxTasks.
func TooManyTasks() (cause, fix string) {
	return fmt.Sprintf("there are more tasks than the limit of %d,000", MaxTasks/1000), "split the work into several runs"
}

// takePrices leaves the prices in one place, wherever the file has them.
func (s *Spec) takePrices(top place) error {
	at := top.key("prices")
	if s.Budget.Prices != nil {
		if s.Prices != nil {
			return at.problem("prices are set twice: here and inside budget", "keep one of the two")
		}
		at, s.Prices, s.Budget.Prices = top.key("budget").key("prices"), s.Budget.Prices, nil
	}
	if s.Prices != nil && at.value("cached") == nil {
		s.Prices.Cached = s.Prices.Input // most tokens are cached, so a price of 0 would void the budget
	}
	if s.Budget.USD > 0 && (s.Prices == nil || s.Prices.Input+s.Prices.Output == 0) {
		return top.key("budget").key("usd").problem("a budget in usd needs prices", "add prices: {input: N, cached: N, output: N}, in dollars per million tokens")
	}
	return nil
}
