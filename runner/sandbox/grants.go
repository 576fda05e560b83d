package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omk-ci/evidence/record"
)

// grant opens a file, or a folder and all under it, to a box.
type grant struct {
	path   string
	access access
}

type access int

const (
	list         access = iota // see names only
	read                       // and execute
	write                      // and read, create and delete
	device                     // read and write what is there
	sharedMemory               // plain files that are known by name, as semaphores are
)

const (
	systemFolders = `/usr /bin /sbin /lib /lib32 /lib64 /libx32 /opt /snap /nix/store /etc /etc/resolv.conf /proc /sys
		/run/systemd/resolve /var/cache/fontconfig /var/lib/dpkg /var/lib/gems /var/lib/ca-certificates`
	devices = `/dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty /dev/ptmx /dev/pts`
)

// grants returns what every box gets.
func (h *host) grants() []grant {
	grants := []grant{{"/dev/shm", sharedMemory}}
	for path := range strings.FieldsSeq(devices) {
		grants = append(grants, grant{path, device})
	}
	for path := range strings.FieldsSeq(systemFolders) {
		h.allow(path)
	}
	private := h.private()
	if !slices.ContainsFunc(private, func(path string) bool { return within(path, "/etc") }) {
		grants = append(grants, grant{"/etc", list})
	}
	holes := slices.Concat(private, h.credentials(), systemSecrets())
	slices.Sort(h.readable) // a folder comes before what it holds
	for _, path := range slices.Compact(h.readable) {
		covered := slices.ContainsFunc(grants, func(g grant) bool { return g.access == read && within(path, g.path) })
		if !covered && !slices.Contains(holes, path) {
			grants = append(grants, readAround(path, holes)...)
		}
	}
	return grants
}

// private returns the folders that stay closed even where a readable folder holds them.
// A toolchain inside one can still be granted.
func (h *host) private() []string {
	paths := []string{h.root, h.home, os.TempDir(), os.Getenv("RUNNER_TEMP"), os.Getenv("RUNNER_WORKSPACE")}
	if h.checkout != "" {
		repository := h.gitFolder()
		paths = append(paths, h.checkout, strings.TrimSuffix(repository, "/.git"))
	}
	return resolveAll(paths)
}

// credentials returns the files that hold passwords beside a toolchain, or in a home that is itself one.
func (h *host) credentials() []string {
	cargo := h.location("CARGO_HOME", ".cargo")
	paths := []string{
		filepath.Join(cargo, "credentials"), filepath.Join(cargo, "credentials.toml"),
		os.Getenv("NPM_CONFIG_USERCONFIG"), os.Getenv("GIT_CONFIG_GLOBAL"), os.Getenv("NETRC"), "/etc/environment",
	}
	for name := range strings.FieldsSeq(".ssh .netrc .npmrc .gitconfig .git-credentials .m2/settings.xml") {
		paths = append(paths, h.inHome(name)) // a link may lead out of the home
	}
	return resolveAll(paths)
}

func resolveAll(paths []string) []string {
	var resolved []string
	for _, path := range paths {
		if filepath.IsAbs(path) && exists(path) {
			resolved = append(resolved, resolve(path))
		}
	}
	return resolved
}

// systemSecrets returns what in /etc is closed to ordinary users, such as shadow and private keys, if we are root.
func systemSecrets() []string {
	if os.Geteuid() != 0 {
		return nil
	}
	var secrets []string
	_ = filepath.WalkDir("/etc", func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Type() == fs.ModeSymlink {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.Mode()&0o004 == 0 {
			secrets = append(secrets, path)
		}
		return nil
	})
	return secrets
}

// readAround grants path but for the holes under it. Landlock cannot deny, so their siblings are granted one by one.
func readAround(path string, holes []string) []grant {
	if !slices.ContainsFunc(holes, func(hole string) bool { return hole != path && within(hole, path) }) {
		return []grant{{path, read}}
	}
	var grants []grant
	entries, _ := os.ReadDir(path) // what we cannot list stays closed
	for _, entry := range entries {
		if child := filepath.Join(path, entry.Name()); entry.Type() != fs.ModeSymlink && !slices.Contains(holes, child) {
			grants = append(grants, readAround(child, holes)...)
		}
	}
	return grants
}

// specGrants returns the spec's sandbox.read and sandbox.write. A writable folder that is missing is made.
func (h *host) specGrants(c Config) ([]grant, error) {
	var grants []grant
	for _, name := range c.Read {
		path, err := h.specPath("sandbox.read", name, c.Project)
		if err != nil {
			return nil, err
		}
		grants = append(grants, readAround(path, h.private())...)
	}
	for _, name := range c.Write {
		path, err := h.specPath("sandbox.write", name, c.Project)
		if err != nil {
			return nil, err
		}
		if within(h.root, path) || within(path, h.root) {
			return nil, record.Preflightf(
				"sandbox.write: %q covers the run's own folders, so a worker could rewrite what a gate sees\n"+
					"  fix: name a narrower folder; $TMPDIR is always writable", name)
		}
		if !exists(path) {
			if err := os.MkdirAll(path, 0o700); err != nil {
				return nil, record.Preflightf("sandbox.write: %v", err)
			}
		}
		grants = append(grants, grant{path, write})
	}
	return grants, nil
}

func (h *host) specPath(key, name string, project fs.FS) (string, error) {
	path := name
	if name == "~" || strings.HasPrefix(name, "~/") {
		path = h.inHome(name[1:])
	} else if !filepath.IsAbs(name) {
		path = filepath.Join(h.checkout, name)
	}
	if !filepath.IsAbs(path) {
		return "", record.Preflightf("%s: cannot tell where %q is\n  fix: give an absolute path", key, name)
	}
	if path = resolve(filepath.Clean(path)); h.checkout != "" && h.coversTracked(path, project) {
		return "", record.Preflightf(
			"%s: %q covers tracked files of the checkout, so a gate could test the wrong code\n"+
				"  fix: name only folders that are untracked or outside the repository", key, name)
	}
	return path, nil
}

func (h *host) coversTracked(path string, project fs.FS) bool {
	if repository := resolve(h.gitFolder()); within(h.checkout, path) || within(path, repository) || within(repository, path) {
		return true
	}
	name, inside := strings.CutPrefix(path, h.checkout+"/")
	if !inside || project == nil {
		return false
	}
	_, err := fs.Lstat(project, name)
	return err == nil
}
