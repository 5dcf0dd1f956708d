//go:build integration && linux && amd64

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// wine runs the Windows build in a user's folder.
type wine struct {
	*user
	program string
}

func newWine(t *testing.T) wine {
	folder := t.TempDir()
	u := newUser(t, "WINEPREFIX="+filepath.Join(folder, "wine"), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	tool := func(variables []string, args ...string) {
		command := exec.Command(args[0], args[1:]...)
		command.Env, command.Stderr, command.WaitDelay = append(os.Environ(), variables...), os.Stderr, patience
		if err := command.Run(); err != nil {
			t.Errorf("%s: %v", args, err)
		}
	}
	w := wine{u, filepath.Join(folder, "evolane.exe")}
	// With a release's flags, the two share what is compiled.
	tool([]string{"GOOS=windows", "CGO_ENABLED=0"}, "go", "build", "-trimpath", "-ldflags=-s", "-o", w.program, "../cmd/evolane")

	// One server lasts the whole test, and ends only this prefix's processes.
	check(t, os.Mkdir(filepath.Join(folder, "wine"), 0o700))
	tool(u.env, "wineserver", "--persistent")
	t.Cleanup(func() {
		tool(u.env, "wineserver", "--kill")
		tool(u.env, "wineserver", "--wait")
	})
	tool(u.env, "wineboot", "--init")

	// Go needs ProcessPrng, which Wine 8 has only under its older name.
	exports := filepath.Join(folder, "exports.def")
	check(t, os.WriteFile(exports, []byte("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n"), 0o666))
	tool(nil, "x86_64-w64-mingw32-ld", "--shared", "--entry=0", exports, "-o", filepath.Join(folder, "wine/drive_c/windows/system32/bcryptprimitives.dll"))
	if t.Failed() {
		t.FailNow()
	}
	return w
}

func (w wine) start(args ...string) *process {
	return w.startProgram("", "wine", append([]string{w.program}, args...)...)
}

// stopsOnInput runs a command until ready returns, and then ends its input, as Python's package does.
func (w wine) stopsOnInput(ready func(*process), args ...string) *process {
	const script = `until [ -e stop ]; do sleep 0.1; done | wine "$@" --stop-on-input`
	p := w.startProgram("", "sh", append([]string{"-c", script, "sh", w.program}, args...)...)
	defer w.writeAll(map[string]string{"stop": ""})
	ready(p)
	return p
}

// clear removes what a start would, since os.RemoveAll fails under Wine 8.
func (w wine) clear(pattern string) {
	paths, err := filepath.Glob(filepath.Join(w.dir, pattern))
	check(w.t, err)
	for _, path := range paths {
		check(w.t, os.RemoveAll(path))
	}
}

func TestIntegrationWindowsResumesToTheDigestOfLinux(t *testing.T) {
	t.Parallel()
	w, linux := newWine(t), newUser(t)
	const database = "evolane-data/temporal/*/database"
	// A robot's steps and the learner's are machine code that is made while the program runs.
	batch := []string{"run", "hopper-v5", "--name", "b", "--algorithm", "mbeann,sa-dneat", "--trials", "1", "--held-out", "5", "--set", "population=20"}
	const steps = "12000"
	linux.ok(append(batch, "--steps", steps)...)

	run := w.start(append(batch, "--steps", steps)...)
	w.awaitWork(run, "b")
	run.kill()
	if state := w.expect(w.start("status", "b"), 0).stdout.String(); !strings.Contains(state, "interrupted") {
		t.Fatalf("after the kill:\n%s", state)
	}
	w.clear(database)
	w.expect(w.start("resume", "b"), 0)
	w.expect(w.start("audit", "b", "--replay", "3", "--expect", linux.digest("b")), 0)

	w.expect(w.stopsOnInput(func(p *process) { w.awaitWork(p, "endless") }, endless("endless")...), 1, "interrupted")
	w.clear("stop")
	w.user = w.with(secretVariable + "=" + strings.Repeat("made-up", 4))
	w.expect(w.stopsOnInput(func(p *process) { w.awaitLink(&p.stderr) }, "scheduler", "--listen", "127.0.0.1:0", "--listen-ui", "127.0.0.1:0"), 0)
}
