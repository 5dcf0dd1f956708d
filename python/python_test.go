//go:build integration

// Package python_test tests the wheel as its users get it.
package python_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// run starts a program without any of evolane's variables, and without the checkout on its path.
func run(t *testing.T, folder string, variables []string, command ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = folder, append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "EVOLANE_") || strings.HasPrefix(v, "PYTHONPATH=")
	}), variables...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
}

func TestIntegrationWheel(t *testing.T) {
	base := os.Getenv("NOTEBOOK_PYTHON")
	if base == "" {
		t.Fatal("NOTEBOOK_PYTHON must name a Python with the packages that .ci/tools.sh lists for it")
	}
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	built := t.TempDir()
	binary, python := filepath.Join(built, "evolane"), filepath.Join(built, "venv", "bin", "python")
	run(t, here, nil, "go", "build", "-ldflags=-s -w", "-o", binary, "../cmd/evolane")
	run(t, here, nil, "bash", "-c", `bash ../scripts/licences.sh > "$0"`, filepath.Join(built, "THIRD_PARTY_LICENSES"))
	run(t, here, []string{"WHEEL_BINARY=" + binary, "WHEEL_TARGET=" + runtime.GOOS + "/" + runtime.GOARCH}, base, "-m", "hatchling", "build", "-t", "wheel", "-d", built)
	wheels, _ := filepath.Glob(filepath.Join(built, "*.whl"))
	if err := os.Remove(binary); err != nil || len(wheels) != 1 {
		t.Fatalf("the wheels are %q: %v", wheels, err)
	}
	// The environment borrows pandas and Jupyter, so that the test needs no network.
	run(t, built, nil, base, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
	run(t, built, nil, python, "-m", "pip", "install", "--no-index", "--no-compile", wheels[0])

	t.Run("licences", func(t *testing.T) {
		run(t, built, nil, "bash", "-c", `grep -A 3 '^======== go.temporal.io/server@' venv/lib/*/site-packages/evolane-*.dist-info/extra_metadata/THIRD_PARTY_LICENSES | grep MIT`)
	})
	t.Run("notebook", func(t *testing.T) {
		folder := t.TempDir()
		const execute = "import sys, nbclient, nbformat; nbclient.execute(nbformat.read(sys.argv[1], 4), cwd='.')"
		path := "PATH=" + filepath.Dir(python) + string(os.PathListSeparator) + os.Getenv("PATH")
		run(t, folder, []string{path}, python, "-c", execute, filepath.Join(here, "../examples/notebook/tank.ipynb"))
		const main = `#include "tank.c"
int main(void) {
    tank controller;
    float low[TANK_OBSERVATIONS], high[TANK_OBSERVATIONS], filling[TANK_ACTIONS], waiting[TANK_ACTIONS];
    low[TANK_IN_LEVEL] = high[TANK_IN_SET_POINT] = 0.7f;
    low[TANK_IN_SET_POINT] = high[TANK_IN_LEVEL] = 1.3f;
    tank_reset(&controller);
    tank_act(&controller, low, filling);
    tank_reset(&controller);
    tank_act(&controller, high, waiting);
    return !(filling[TANK_OUT_VALVE] > 0.7f && waiting[TANK_OUT_VALVE] < 0.3f);
}
`
		if err := os.WriteFile(filepath.Join(folder, "main.c"), []byte(main), 0o666); err != nil {
			t.Fatal(err)
		}
		run(t, folder, nil, "gcc", "-Wall", "-Werror", "-o", "tank", "main.c")
		run(t, folder, nil, filepath.Join(folder, "tank"))
	})
	t.Run("package", func(t *testing.T) {
		run(t, t.TempDir(), nil, python, filepath.Join(here, "tests", "test_package.py"))
		run(t, t.TempDir(), nil, python, filepath.Join(here, "tests", "test_policy.py"))
		run(t, t.TempDir(), nil, python, filepath.Join(here, "tests", "test_acceptance.py"))
	})
}
