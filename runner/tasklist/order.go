package tasklist

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode"
)

// ordering turns the rules of a list into edges.
type ordering struct {
	*page
	*graph
	tasks []*box
	byID  map[string][]int // positions in boxes
}

// order returns, for each task, the positions of the tasks that it needs.
func (p *page) order(tasks []*box) ([][]int, error) {
	o := ordering{page: p, graph: newGraph(len(tasks)), tasks: tasks, byID: map[string][]int{}}
	for i, b := range p.boxes {
		o.byID[b.id] = append(o.byID[b.id], i)
	}
	if !o.addWaves() {
		o.addPhases()
	}
	o.sort()
	for _, b := range p.boxes {
		if o.addStated(b); o.exhausted() {
			return nil, p.problem(b.line, "the dependencies up to here pass the limit of 500,000, or run too far against the file's order",
				"order the tasks with phases, and name only the nearest dependencies")
		}
	}
	o.addSharedFiles()
	return o.needs(func(task int) bool { return tasks[task].done }), nil
}

// addPhases makes each phase wait for those before it, but lets user stories run side by side.
func (o ordering) addPhases() {
	start := o.join()        // what precedes the current run of story phases
	all := []int{start}      // and the end of each of them
	told := map[string]int{} // the end of the last phase of each story
	for _, phase := range runsOf(o.tasks, func(a, b *box) bool { return a.section.phase == b.section.phase }) {
		stories := storiesOf(phase)
		if stories == nil {
			start = o.addSteps(phase, o.join(all...))
			all, told = []int{start}, map[string]int{}
			continue
		}
		before := []int{start}
		for _, story := range stories {
			if end, ok := told[story]; ok {
				before = append(before, end)
			}
		}
		end := o.addSteps(phase, o.join(before...))
		for _, story := range stories {
			told[story] = end
		}
		all = append(all, end)
	}
}

// addSteps chains the steps of a phase after a node, and returns the node at which the phase ends.
func (o ordering) addSteps(phase []*box, after int) int {
	for _, step := range runsOf(phase, func(a, b *box) bool { return a.section == b.section && a.isParallel() && b.isParallel() }) {
		var members []int
		for _, b := range step {
			members = append(members, b.task)
		}
		after = o.addStep(members, after)
	}
	return after
}

func (o ordering) addStep(members []int, after int) (end int) {
	for _, task := range members {
		o.link(task, after)
	}
	return o.join(members...)
}

func runsOf(tasks []*box, together func(a, b *box) bool) (runs [][]*box) {
	start := 0
	for i := range tasks {
		if i+1 == len(tasks) || !together(tasks[i], tasks[i+1]) {
			runs, start = append(runs, tasks[start:i+1]), i+1
		}
	}
	return runs
}

func (b *box) tags() string { return strings.Join(tagsPattern().FindAllString(b.text, -1), " ") }

func (b *box) isParallel() bool {
	return parallelPattern().MatchString(b.text) && parallelPattern().MatchString(b.tags())
}

// storiesOf returns a phase's story labels, or nil unless each of its tasks has one.
func storiesOf(phase []*box) (stories []string) {
	for _, b := range phase {
		labels := storyPattern().FindAllString(b.tags(), -1)
		if labels == nil {
			return nil
		}
		stories = append(stories, labels...)
	}
	return stories
}

// addWaves orders the tasks by Kiro's waves block, and reports whether there is one.
func (o ordering) addWaves() bool {
	waves, line := o.findWaves()
	listed, after := map[int]bool{}, o.join()
	for _, wave := range waves {
		var members []int
		for _, id := range wave.Tasks {
			name := strings.Trim(string(id), `"`)
			if o.byID[name] == nil {
				o.warn(line, "the waves name %s, which is no task; it is left out", name)
				continue
			}
			for _, task := range o.boxes[o.byID[name][0]].leaves() {
				if !listed[task] {
					listed[task], members = true, append(members, task)
				}
			}
		}
		if members != nil {
			after = o.addStep(members, after)
		}
	}
	if len(listed) == 0 {
		return false
	}
	var above []int
	for task := range o.tasks {
		if !listed[task] {
			o.link(task, o.join(above...))
			above = nil
		}
		above = append(above, task)
	}
	return true
}

type wave struct {
	Tasks []json.RawMessage // ids, with or without quotes
}

func (o ordering) findWaves() (waves []wave, line int) {
	for _, block := range slices.Backward(o.blocks) {
		text := strings.TrimSpace(strings.Join(block.lines, "\n"))
		if !strings.HasPrefix(strings.TrimLeft(text, "{ \n"), `"waves"`) {
			continue
		}
		var graph struct{ Waves []wave }
		if json.Unmarshal([]byte(text), &graph) == nil {
			return graph.Waves, block.line
		}
		o.warn(block.line, `these waves are ignored: write valid JSON of the form {"waves": [{"tasks": ["1.1"]}]}`)
	}
	return nil, 0
}

// addSharedFiles puts tasks that name one file in file order, unless a stated order already runs the other way.
func (o ordering) addSharedFiles() {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\",;()（），、。：", r) }
	last := map[string]int{}
	for task, b := range o.tasks {
		for _, d := range b.prose() {
			for word := range strings.FieldsFuncSeq(d.text, isBreak) {
				word, _, _ = strings.Cut(strings.Trim(word, "*.:[]!?"), ":") // as in a/b.go:12
				if !strings.Contains(word, "/") || !pathPattern().MatchString(word) {
					continue
				}
				file := path.Clean("/" + word)
				if earlier, named := last[file]; named && earlier != task {
					o.tryLink(task, earlier)
				}
				last[file] = task
			}
		}
	}
}
