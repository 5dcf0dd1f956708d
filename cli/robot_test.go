package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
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
	u.fails(2, "set options.engine to mujoco", "run", "tripod/tripod.yaml")
	u.with("EVOLANE_SIMD=portable").ok("resume", "part", "--evaluations", "64")
	if u.digest("whole") != u.digest("part") {
		t.Error("the resumed batch differs")
	}
	u.ok("audit", "part", "--replay", "4")
}

func TestPPOIsARobotsDefaultAndOutlastsAKill(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if err := os.CopyFS(u.dir, os.DirFS("../examples/tripod")); err != nil {
		t.Fatal(err)
	}
	u.writeAll(map[string]string{"walk.yaml": "{task: mujoco, options: {model: tripod.xml, max_steps: 50}, ppo: {lanes: 64, round: 1024, width: 16}}"})
	p := u.start("run", "walk.yaml", "--name", "killed", "--steps", "1e9")
	u.awaitWork(p, "killed")
	p.kill()
	steps := strconv.Itoa(u.onlyTrial("killed").Steps + 20_000)
	u.ok("resume", "killed", "--steps", steps)
	u.ok("run", "walk.yaml", "--name", "whole", "--steps", steps, "--algorithm", "ppo", "--workers", "1")
	if killed, whole := u.onlyTrial("killed"), u.onlyTrial("whole"); killed.Digest != whole.Digest {
		t.Errorf("the resumed trial is %+v, and the unbroken one %+v", killed, whole)
	}
	// Only a batch that took its robot for an outside simulator would store steps, or notes on that.
	for key := range u.stored() {
		if strings.Contains(filepath.ToSlash(key), "/simulator/") {
			t.Errorf("the store holds %s", key)
		}
	}
	u.ok("audit", "killed", "--replay", "2")
	u.ok("export", "killed", "--out", "walk.c", "--force")
}

func TestAPuckThatRoundingWouldSteerIsRefusedByFileAndLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeAll(map[string]string{
		"puck.yaml": "{task: mujoco, options: {model: puck.xml}}",
		"puck.xml": `<mujoco><worldbody><geom type="plane" size="1 1 1"/>
			<body pos="0 0 0.1"><joint name="x" type="slide" axis="1 0 0"/><geom size="0.1"/></body>
			</worldbody><actuator><motor joint="x" ctrlrange="-1 1"/></actuator></mujoco>`,
	})
	u.fails(2, "puck.xml: line 2: <geom> rests exactly", "run", "puck.yaml")
}

func TestIncludedFilesAreStoredWithTheBatch(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeAll(map[string]string{
		"cart.yaml":       "{task: mujoco, algorithm: mbeann, population: 8, evaluations: 8, options: {model: models/cart.xml, max_steps: 5}}",
		"models/cart.xml": `<mujoco><include file="../parts/body.xml"/><actuator><motor joint="track" ctrlrange="-1 1"/></actuator></mujoco>`,
		"parts/body.xml":  `<mujoco><worldbody><body><include file="joint.xml"/><geom size="0.1"/></body></worldbody></mujoco>`,
		"parts/joint.xml": `<mujoco><joint name="track" type="slide"/></mujoco>`,
	})
	u.ok("run", "cart.yaml", "--name", "cart")
	if err := os.RemoveAll(filepath.Join(u.dir, "parts")); err != nil {
		t.Fatal(err)
	}
	u.fails(2, "body.xml", "run", "cart.yaml")
	u.ok("report", "cart", "--out", "report")
	u.ok("run", "report/cart.settings.yaml", "--name", "again")
	if u.digest("cart") != u.digest("again") {
		t.Error("the stored settings give another batch")
	}
}

func (u *user) writeAll(files map[string]string) {
	for name, text := range files {
		path := filepath.Join(u.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			u.t.Fatal(err)
		}
	}
}

func TestFaultyExpressionsGetTheirLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if err := os.CopyFS(u.dir, os.DirFS("../examples/quadruped")); err != nil {
		t.Fatal(err)
	}
	sound, err := os.ReadFile(filepath.Join(u.dir, "quadruped.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for right, wrong := range map[string]string{
		"uniform(0, 0.01)": "uniform(0 0.01)", "body.trunk": "body.trunc", "cos(beat)": "cos(bet)", "/0.003)": "/0.003", "qpos[2]": "qpos[19]", "stand}": "sit}",
		"up[2] < 0.5": "! up[2] < 0.5", "uniform(0.4, 0.8, 12)": "normal(0.4, 0.8, 12)", "trunk: (": "trunc: (", "delay(action": "delay(bend", "nose.xpos": "nose.xmat",
	} {
		before, after, _ := strings.Cut(string(sound), right)
		u.writeAll(map[string]string{"faulty.yaml": before + wrong + after})
		u.fails(2, fmt.Sprintf("faulty.yaml:%d: ", 1+strings.Count(before, "\n")), "run", "faulty.yaml")
	}
}
