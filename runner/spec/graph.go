package spec

import (
	"fmt"
	"slices"
	"strings"
)

func validateGraph(tasks []Task) error {
	byID := make(map[string]*Task, len(tasks))
	folded := make(map[string]string, len(tasks)) // some file systems take two cases for one folder
	var ids []string
	for i, task := range tasks {
		if first, repeated := folded[strings.ToLower(task.ID)]; repeated {
			return task.origin.key("id").problem(fmt.Sprintf("the id %q is repeated: an earlier task is %q", task.ID, first),
				"give each task its own id; upper and lower case count as the same")
		}
		byID[task.ID], folded[strings.ToLower(task.ID)], ids = &tasks[i], task.ID, append(ids, task.ID)
	}
	for _, task := range tasks {
		for _, need := range task.Needs {
			if byID[need] != nil {
				continue
			}
			fix := suggest(need, ids)
			if strings.ContainsAny(need, ", ") {
				fix = "write several ids as a list, as in [a, b]"
			}
			return task.placeOfNeed(need).problem(fmt.Sprintf("task %q needs %q, which is no task", task.ID, need), fix)
		}
	}
	search := cycleSearch{byID: byID, cleared: map[string]bool{}}
	for _, id := range ids {
		if cycle := search.from(id); cycle != nil {
			return byID[cycle[0]].placeOfNeed(cycle[1]).problem("these tasks need each other in a cycle: "+showCycle(cycle), "remove one of these needs")
		}
	}
	return nil
}

func (t Task) placeOfNeed(id string) place {
	for _, key := range []string{"needs", "dependsOn"} {
		if list := t.origin.value(key); list != nil {
			for _, need := range items(list) {
				if need.Value == id {
					return t.origin.at(need)
				}
			}
		}
	}
	return t.origin
}

type cycleSearch struct {
	byID    map[string]*Task
	cleared map[string]bool // false while the task is on the path
	path    []string
}

// from returns a cycle that the task leads to, with its first id again at the end.
func (c *cycleSearch) from(id string) []string {
	if cleared, seen := c.cleared[id]; cleared {
		return nil
	} else if seen {
		return append(c.path[slices.Index(c.path, id):], id)
	}
	c.cleared[id], c.path = false, append(c.path, id)
	for _, need := range c.byID[id].Needs {
		if cycle := c.from(need); cycle != nil {
			return cycle
		}
	}
	c.cleared[id], c.path = true, c.path[:len(c.path)-1]
	return nil
}

func showCycle(ids []string) string {
	const ends = 6
	if len(ids) > 2*ends {
		ids = slices.Concat(ids[:ends], []string{"…"}, ids[len(ids)-ends:])
	}
	return strings.Join(ids, " -> ")
}
