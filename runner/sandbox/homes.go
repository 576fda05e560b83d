package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"omk-ci/runner/proc"
)

// homes hands out home folders, and keeps the published ones as seeds, which no box can write.
type homes struct {
	dir            string
	self           string // this program, which serves the Go build cache
	userBuildCache string // or ""
	withheld       bool   // that cache is only for boxes that see hidden files

	mu     sync.Mutex
	places []*place
	seeds  map[string][]string // by name, oldest first
	count  int                 // of published homes
}

// place is where the boxes of one tree have their folders. Build caches and virtual
// environments remember paths in the home, so these stay the same from box to box.
type place struct {
	tree, dir, temp string
	taken           bool
}

// home is one box's use of a place.
type home struct {
	*place
	seeds []string // the published homes that it reads through to
	setUp string   // the first of the seed that it asked for by name, or ""
}

// gitConfig lets a box commit. It stands for the system's, so that a home can start empty.
const gitConfig = "[include]\npath = /etc/gitconfig\n[user]\nname = omk-ci\nemail = omk-ci@invalid\n"

func (hs *homes) gitConfig() string { return filepath.Join(hs.dir, "gitconfig") }

func newHomes(dir string, h *host, c Config) (*homes, error) {
	first := filepath.Join(dir, "seed0")
	if err := os.Mkdir(first, 0o700); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	hs := &homes{dir: dir, self: self, withheld: c.NoUserBuildCache, seeds: map[string][]string{"": {first}}}
	if cache := h.goBuildCache(); h.usable(cache) && exists(cache) {
		if hs.userBuildCache = resolve(cache); !hs.withheld {
			h.allow(cache)
		}
	}
	h.readable = append(h.readable, resolve(self), hs.gitConfig()) // even if they lie in the checkout
	if err := os.WriteFile(hs.gitConfig(), []byte(gitConfig), 0o600); err != nil {
		return nil, err
	}
	return hs, h.seedHome(first, c.Project)
}

func (hs *homes) open(tree, seed string) (*home, error) {
	hs.mu.Lock()
	h := &home{place: hs.take(tree), seeds: slices.Clone(hs.seeds[""])}
	if named := hs.seeds[seed]; seed != "" && len(named) > 0 {
		h.seeds, h.setUp = append(h.seeds, named...), named[0]
	}
	hs.mu.Unlock()
	if err := errors.Join(os.MkdirAll(h.temp, 0o700), copyIntoHome(h.seeds[len(h.seeds)-1], h.dir, ".")); err != nil {
		return nil, errors.Join(err, hs.discard(h))
	}
	return h, nil
}

func (hs *homes) take(tree string) *place {
	i := slices.IndexFunc(hs.places, func(p *place) bool { return p.tree == tree && !p.taken })
	if i < 0 {
		i = len(hs.places)
		// Short names, as the path of a unix socket has only 107 bytes.
		hs.places = append(hs.places, &place{tree: tree, dir: fmt.Sprintf("%s/h%d", hs.dir, i), temp: fmt.Sprintf("%s/t%d", hs.dir, i)})
	}
	hs.places[i].taken = true
	return hs.places[i]
}

func (hs *homes) publish(h *home, name string) error {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.count++
	seed := fmt.Sprintf("%s/seed%d", hs.dir, hs.count)
	if err := os.Rename(h.dir, seed); err != nil {
		return err
	}
	hs.seeds[name] = append(hs.seeds[name], seed)
	return nil
}

// discard frees the place only once it is empty.
func (hs *homes) discard(h *home) error {
	if err := errors.Join(empty(h.dir), empty(h.temp)); err != nil {
		return err
	}
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h.taken = false
	return nil
}

// buildCacheFor returns the user's build cache if the cell may read it, or else nothing.
func (hs *homes) buildCacheFor(cell Cell) []string {
	if hs.userBuildCache == "" || hs.withheld && !cell.SeesHidden {
		return nil
	}
	return []string{hs.userBuildCache}
}

func (hs *homes) env(h *home, cell Cell) []string {
	layers := []string{filepath.Join(h.dir, goBuildCache)}
	for _, seed := range h.seeds {
		if layer := filepath.Join(seed, goBuildCache); exists(layer) {
			layers = append(layers, layer)
		}
	}
	layers = append(layers, hs.buildCacheFor(cell)...)
	return []string{
		"HOME=" + h.dir,
		"TMPDIR=" + h.temp,
		"GIT_CONFIG_SYSTEM=" + hs.gitConfig(),
		"GOCACHE=" + layers[0],
		"GOCACHEPROG=" + proc.GoCacheProgram(hs.self, layers),
		"NPM_CONFIG_UPDATE_NOTIFIER=false", // in a new home npm would check every time
		// Java asks neither HOME nor TMPDIR.
		fmt.Sprintf(`JAVA_TOOL_OPTIONS="-Duser.home=%s" "-Djava.io.tmpdir=%s"`, h.dir, h.temp),
	}
}
