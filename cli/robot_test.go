package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOwnRobotIsStoredWithItsBatch(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	folder := filepath.Join(u.dir, "tripod")
	if err := os.CopyFS(folder, os.DirFS("../examples/tripod")); err != nil {
		t.Fatal(err)
	}
	run := func(name, evaluations string) {
		u.ok("run", "tripod/tripod.yaml", "--name", name, "--evaluations", evaluations, "--set", "population=16", "--set", "options.max_steps=50")
	}
	run("whole", "64")
	run("part", "32")
	if err := os.WriteFile(filepath.Join(folder, "tripod.xml"), []byte("<mujoco>\n<option cone='elliptic'/></mujoco>"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.fails(2, `tripod.xml: line 2: <option>: cone="elliptic"`, "run", "tripod/tripod.yaml")
	u.with("EVOLANE_SIMD=portable").ok("resume", "part", "--evaluations", "64")
	if u.digest("whole") != u.digest("part") {
		t.Error("the resumed batch differs")
	}
	u.ok("audit", "part", "--replay", "4")
}
