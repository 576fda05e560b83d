package reach

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	makeAssignment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:export\s+|override\s+)?([\w.-]+)\s*(:{0,3}|\?|\+)=\s*(.*)$`)
	})
	makeVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$[({][\w.-]+[)}]`) })
)

// makefile is the rules of a makefile and of those it includes. Both sides of a conditional count.
type makefile struct {
	variables map[string]string
	needs     map[string][]string
	recipes   map[string][]string
	first     string // the default goal
}

func (t *tracer) make(s *scope, args []string) {
	for _, dir := range values(args, "-C", "--directory") {
		s = s.in(dir)
	}
	if s.dir == "" {
		return
	}
	rules := &makefile{
		variables: map[string]string{"MAKE": "make", "CURDIR": s.variable("PWD")},
		needs:     map[string][]string{}, recipes: map[string][]string{},
	}
	files := values(args, "-f", "--file", "--makefile")
	if len(files) == 0 {
		// Make takes the first that exists, so the earlier names are protected too.
		for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
			t.mark(s.resolve(name), "Make would read this file for a gate")
			if files = []string{name}; exists(t.tree, s.resolve(name)) {
				break
			}
		}
	}
	for _, name := range files {
		t.Missing = t.Missing || !exists(t.tree, s.resolve(name))
		t.readMakefile(s, rules, s.resolve(name), nil)
	}
	goals := slices.DeleteFunc(operands(args, "-C", "--directory", "-f", "--file", "--makefile"), func(word string) bool {
		return strings.Contains(word, "=") || strings.Trim(word, "0123456789") == ""
	})
	if len(goals) == 0 {
		goals = strings.Fields(rules.expand("$(.DEFAULT_GOAL) " + rules.first))
	}
	for _, goal := range goals {
		t.target(s, rules, strings.Join(files, " "), goal)
	}
}

func (t *tracer) readMakefile(s *scope, rules *makefile, file string, includers []string) {
	if file == "" || slices.Contains(includers, file) {
		return
	}
	t.mark(file, "Make would read this file for a gate")
	var targets []string
	for line := range strings.Lines(strings.ReplaceAll(read(t.tree, file), "\\\n", " ")) {
		if recipe, ok := strings.CutPrefix(line, "\t"); ok {
			rules.add(targets, nil, recipe)
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if match := makeAssignment().FindStringSubmatch(line); match != nil {
			if match[2] == "+" {
				match[3] = rules.variables[match[1]] + " " + match[3]
			}
			rules.variables[match[1]] = match[3]
			continue
		}
		line, recipe, _ := strings.Cut(rules.expand(line), ";")
		words := strings.Fields(strings.NewReplacer("$(wildcard", "", ")", "").Replace(line))
		if len(words) > 0 && slices.Contains([]string{"include", "-include", "sinclude"}, words[0]) {
			for _, word := range words[1:] {
				t.include(s, rules, s.resolve(word), append(includers, file))
			}
		} else if left, right, ok := strings.Cut(line, ":"); ok {
			targets = strings.Fields(left)
			rules.add(targets, strings.Fields(strings.TrimPrefix(right, ":")), recipe)
		}
	}
}

func (t *tracer) include(s *scope, rules *makefile, pattern string, includers []string) {
	files := []string{pattern}
	if strings.ContainsAny(pattern, "*?") {
		t.Patterns[pattern] = "Make would read this file for a gate"
		files, _ = fs.Glob(t.tree, pattern) // a bad pattern matches nothing
	}
	for _, file := range files {
		t.readMakefile(s, rules, file, includers)
	}
}

func (m *makefile) add(targets, needs []string, recipe string) {
	for _, target := range targets {
		if m.first == "" && !strings.HasPrefix(target, ".") && !strings.Contains(target, "%") {
			m.first = target
		}
		m.needs[target] = append(m.needs[target], needs...)
		if recipe = strings.TrimLeft(recipe, "@+- \t"); strings.TrimSpace(recipe) != "" {
			m.recipes[target] = append(m.recipes[target], recipe)
		}
	}
}

// expand replaces plain variables, to a depth that keeps one which names itself from growing.
func (m *makefile) expand(text string) string {
	const maxDepth, maxLength = 5, 1 << 16
	for depth := 0; depth < maxDepth && len(text) < maxLength; depth++ {
		text = makeVariable().ReplaceAllStringFunc(text, func(reference string) string {
			if reference == "$$" {
				return reference
			}
			return m.variables[reference[2:len(reference)-1]]
		})
	}
	return text
}

func (t *tracer) target(s *scope, rules *makefile, file, name string) {
	if !t.first("target", s.dir, file, name) {
		return
	}
	recipes := rules.recipes[name]
	// A file of a target's name makes it up to date, and its recipe does not run.
	if where := s.resolve(name); where != "" && len(recipes) > 0 && !exists(t.tree, where) && !slices.Contains(rules.needs[".PHONY"], name) {
		builds := slices.ContainsFunc(recipes, func(recipe string) bool {
			return strings.Contains(recipe, "$@") || strings.Contains(rules.expand(recipe), name)
		})
		if soundsLikeChecker(name) || !builds {
			t.Patterns[where] = "With a file or folder named " + where + ", make would skip that target of a gate"
		}
	}
	for _, need := range rules.needs[name] {
		t.target(s, rules, file, need)
	}
	for _, recipe := range recipes {
		inner := newScope(s.dir, "")
		inner.inspected = s.inspected && !soundsLikeChecker(name)
		needs := strings.Join(rules.needs[name], " ")
		firstNeed, _, _ := strings.Cut(needs, " ")
		t.shell(inner, strings.NewReplacer("$$", "$", "$@", name, "$<", firstNeed, "$^", needs).Replace(rules.expand(recipe)))
	}
}
