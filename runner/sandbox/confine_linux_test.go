package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// eachABI holds Landlock to each version at which enforcement differs.
func eachABI(t *testing.T, test func(t *testing.T, abi int)) {
	for _, abi := range []int{4, 6, 9} {
		t.Run(fmt.Sprint("ABI ", abi), func(t *testing.T) { test(t, abi) })
	}
}

func denied(t *testing.T, b *Box, script string) {
	t.Helper()
	if output, ok := shell(t, b, script); ok || Hint(output) == "" && !strings.Contains(output, "not permitted") {
		t.Errorf("%s\nwas not denied: %s", script, output)
	}
}

func TestBoxReachesOnlyItsOwnFiles(t *testing.T) {
	// Checkout, home and root all lie in a toolchain, which is readable.
	top := writeFiles(t, t.TempDir(), map[string]string{
		"bin/tool": "#!/bin/sh\ncat ${0%/*}/../lib/data", "lib/data": "data",
		"src/checkout/code": "", "src/checkout/.git/config": "", "src/checkout/.git/objects/pack": "",
		"home/.ssh/id": "", "home/.cargo/credentials.toml": "", "home/.cargo/bin/cargo": "", "job/script": "", "root/slot/file": "",
	})
	t.Setenv("HOME", top+"/home")
	t.Setenv("RUNNER_TEMP", top+"/job")
	t.Setenv("PATH", top+"/bin:"+top+"/home/.cargo/bin:/usr/bin:/bin")
	eachABI(t, func(t *testing.T, abi int) {
		s := newSandbox(t, Config{Root: top + "/root", Checkout: top + "/src/checkout", maxABI: abi})
		other := openBox(t, s, Cell{})
		b := openBox(t, s, Cell{Read: []string{top + "/src/checkout/.git/objects"}})
		succeeds(t, b, "tool; cd "+top+"; cat src/checkout/.git/objects/pack home/.cargo/bin/cargo")
		for _, script := range []string{
			"cat src/checkout/code", "ls src/checkout", "cat src/checkout/.git/config", "cat home/.ssh/id",
			"cat home/.cargo/credentials.toml", "cat job/script", "cat root/slot/file",
			"echo >lib/data", "rm bin/tool", "echo >src/checkout/.git/objects/pack",
			"ls " + other.Home(), "echo >" + other.Temp() + "/file", "echo >" + other.Dir() + "/file",
			fmt.Sprintf("cat /proc/%d/environ", os.Getpid()), "cat /proc/$PPID/environ", "kill -0 $PPID",
			"true </etc/shadow",
		} {
			denied(t, b, "cd "+top+"; "+script)
		}
		succeeds(t, b, `grep -q 'NoNewPrivs:.1' /proc/self/status; grep -q 'CapPrm:.0*[0b]$' /proc/self/status`)
	})
}

func TestOnlyOwnSocketsAreInReach(t *testing.T) {
	const python = "/usr/bin/python3"
	_, err := exec.LookPath(python)
	need(t, err)
	outside, err := os.MkdirTemp("", "")
	must(t, err)
	defer os.RemoveAll(outside)
	listen := func(network, address string) net.Addr {
		listener, err := net.Listen(network, address)
		must(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		return listener.Addr()
	}
	docker := listen("unix", filepath.Join(outside, "docker.sock")).String()
	listen("unix", "@"+outside)
	port := listen("tcp", "127.0.0.1:0").(*net.TCPAddr).Port
	eachABI(t, func(t *testing.T, abi int) {
		b := openBox(t, newSandbox(t, Config{maxABI: abi}), Cell{Dir: writeFiles(t, t.TempDir(), map[string]string{"work.py": `
import multiprocessing, socket, sys
if __name__ == "__main__":
    socket.create_connection(("127.0.0.1", int(sys.argv[1])), timeout=10)
    with multiprocessing.Pool(1) as pool, multiprocessing.Manager() as manager:
        assert list(manager.list(pool.map(abs, [-1]))) == [1]
    server = socket.socket(socket.AF_UNIX)
    server.bind("own.sock")
    server.listen()
    socket.socket(socket.AF_UNIX).connect("own.sock")
`})})
		succeeds(t, b, fmt.Sprintf("%s work.py %d; ln -s %s link.sock", python, port, docker))
		for _, address := range []string{docker, "link.sock", `\0` + outside} {
			denied(t, b, fmt.Sprintf(`%s -Sc 'import _socket as s; s.socket(s.AF_UNIX).connect("%s")'`, python, address))
		}
	})
}

func TestSpecPathsAreGranted(t *testing.T) {
	home := writeFiles(t, t.TempDir(), map[string]string{"data/file": ""})
	checkout := writeFiles(t, t.TempDir(), map[string]string{"untracked/file": ""})
	t.Setenv("HOME", home)
	b := openBox(t, newSandbox(t, Config{Checkout: checkout, Read: []string{"~/data", "untracked"}, Write: []string{"~/new"}}), Cell{})
	succeeds(t, b, fmt.Sprintf("cat %[1]s/data/file %[2]s/untracked/file >%[1]s/new/file", home, checkout))
	denied(t, b, "echo >"+home+"/data/file")
}

func TestSeedsCannotBeWrittenThrough(t *testing.T) {
	s := newSandbox(t, Config{})
	setup := openBox(t, s, Cell{Publish: true})
	const module = `"$HOME/go/pkg/mod/m@v1.0.0"`
	succeeds(t, setup, "mkdir -p "+module+"; echo honest >"+module+"/m.go")
	must(t, setup.Close())
	worker := openBox(t, s, Cell{})
	denied(t, worker, "echo forged >"+module+"/m.go")
	succeeds(t, worker, "rm "+module+"; mkdir "+module+"; echo forged >"+module+"/m.go")
	must(t, worker.Close())
	succeeds(t, openBox(t, s, Cell{Dir: worker.Dir()}), "grep -q honest "+module+"/m.go")
}

func TestGrantsEndWithTheirBox(t *testing.T) {
	s, data := newSandbox(t, Config{}), writeFiles(t, t.TempDir(), map[string]string{"hidden": ""})
	gate := openBox(t, s, Cell{Read: []string{data}})
	succeeds(t, gate, `cp `+data+`/hidden "$HOME"; cp "$HOME/hidden" "$TMPDIR"`)
	must(t, gate.Close())
	worker := openBox(t, s, Cell{Dir: gate.Dir()})
	denied(t, worker, "cat "+data+"/hidden")
	succeeds(t, worker, `test ! -e "$HOME/hidden"; test ! -e "$TMPDIR/hidden"`)
	must(t, worker.Close())
	must(t, os.Rename(gate.Dir(), data+"/moved"))
	must(t, os.Mkdir(gate.Dir(), 0o700))
	next := openBox(t, s, Cell{Dir: gate.Dir()})
	succeeds(t, next, "echo >file")
	denied(t, next, "echo >"+data+"/moved/file")
}
