package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// buildOutside builds a folder as a module of its own, which can import nothing internal.
func buildOutside(t *testing.T, source string) (program string) {
	root, err := filepath.Abs("..")
	check(t, err)
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(source)))
	// With our requirements spelt out, the build needs no download.
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		check(t, errors.Join(err, os.WriteFile(filepath.Join(folder, name), content, 0o600)))
	}
	const ours = "github.com/evolane/evolane"
	edit := []string{"mod", "edit", "-module=example.org/parts", "-require=" + ours + "@v0.0.0", "-replace=" + ours + "=" + root}
	program = filepath.Join(folder, "parts.exe")
	for _, args := range [][]string{edit, {"test", "."}, {"build", "-ldflags=-s", "-o", program, "."}} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = folder
		if printed, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args, err, printed)
		}
	}
	return program
}

func TestAnotherModulesAlgorithmsGetEveryCommand(t *testing.T) {
	t.Parallel()
	u, program := newUser(t), buildOutside(t, "../examples/go/parts")
	run := func(line string, mentions ...string) {
		t.Helper()
		u.expect(u.startProgram("", program, strings.Fields(line)...), 0, mentions...)
	}
	const batch = "run cartpole-swingup --algorithm hill-climb,sa-truncation,sa-mbeann-pi,sa-mbeann-matern --trials 1 --set population=10 " +
		"--set held_out=2 --set surrogate.warm_up=0 --set truncation.parents=2 --sweep climb.step=0.1,1 "
	run(batch + "--name whole --evaluations 60")
	run(batch + "--name parts --evaluations 30")
	run("resume parts --evaluations 60")
	run("audit parts --replay all --expect " + u.digest("whole"))
	run("report parts --out report")
	settings, err := filepath.Glob(filepath.Join(u.dir, "report", "*.yaml"))
	if err != nil || len(settings) != 1 {
		t.Fatal(settings, err)
	}
	run("run " + filepath.Join("report", filepath.Base(settings[0])) + " --name again")
	if u.digest("again") != u.digest("whole") {
		t.Error("the report's experiment file gives another digest")
	}
	u.expect(u.startProgram("", program, "run", "cartpole-swingup", "--algorithm", "hill-climb", "--set", "climb.step=11"), 2, `"climb.step": 11 is not between`)

	// A program without the algorithms can read the results, and says what it lacks for more.
	u.ok("results", "parts")
	var curves []struct {
		Algorithm string
		Best      float64
		Figure    *float64 `json:"figure_parent_fitness"`
	}
	u.decode(&curves, "results", "parts", "--curves")
	if first := curves[0]; first.Figure == nil || *first.Figure != first.Best {
		t.Errorf("the first parent is not reported as the best: %+v", first)
	}
	for _, row := range curves {
		if (row.Figure != nil) != (row.Algorithm == "hill-climb") {
			t.Errorf("%s reports %v", row.Algorithm, row.Figure)
		}
	}
	u.ok("export", "parts")
	u.fails(3, "hill-climb", "audit", "parts", "--replay", "1")
}
