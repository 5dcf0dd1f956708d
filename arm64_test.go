//go:build integration && linux

package evolane_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestIntegrationARM64GivesTheSameDigests(t *testing.T) {
	run := func(variable string, args ...string) []string {
		command := exec.CommandContext(t.Context(), args[0], args[1:]...)
		command.Env, command.Stderr = append(os.Environ(), variable), t.Output()
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v", args, err)
		}
		return strings.Split(strings.TrimSpace(string(output)), "\n")
	}
	want := run("GOARCH="+runtime.GOARCH, "go", "run", "./testdata/digests")
	if len(want) < 30 {
		t.Fatalf("too few digests: %q", want)
	}
	program := filepath.Join(t.TempDir(), "digests")
	run("GOARCH=arm64", "go", "build", "-o", program, "./testdata/digests")
	for _, backend := range []string{"neon", "portable"} {
		got := run("EVOLANE_SIMD="+backend, "qemu-aarch64", program)
		if got[0] != "arm64 "+backend || len(got) != len(want) {
			t.Fatalf("%d lines from %s, and %d from %s", len(got), got[0], len(want), want[0])
		}
		for i := 1; i < len(want); i++ {
			if got[i] != want[i] {
				t.Errorf("%s: %s\n%s: %s", got[0], got[i], want[0], want[i])
			}
		}
	}
}
