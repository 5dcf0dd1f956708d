package locomotion

import (
	"os"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/envtest"
)

// oracleRules are the rules of testdata/oracle.py.
var oracleRules = Rules{FrameSkip: 3, MaxSteps: 100}

func tripod(t *testing.T) string {
	xml, err := os.ReadFile("../../examples/tripod/tripod.xml")
	if err != nil {
		t.Fatal(err)
	}
	return string(xml)
}

func load(t *testing.T, xml string, rules Rules) envs.Task {
	t.Helper()
	robot, err := Load(xml, rules)
	if err != nil {
		t.Fatal(err)
	}
	return robot.Task("robot")
}

func opened(t *testing.T, task envs.Task) envs.Simulator {
	s, err := task.(envs.Stepper).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func first(task envs.Task) envs.Task { return task.(envs.Revised).As(envs.Spec{Version: 1}) }

func TestTripodMatchesMuJoCo(t *testing.T) {
	envtest.MatchSteps(t, load(t, tripod(t), oracleRules), envtest.Read[envtest.Step](t, "testdata/tripod.steps.jsonl"), 1e-9)
}

func TestBitsArePinned(t *testing.T) {
	pins := envtest.Pins{{Task: "robot", Version: 1}: "88b41177600c6028", {Task: "robot", Version: 2}: "88b41177600c6028"}
	task := load(t, tripod(t), DefaultRules())
	pins.Check(t, task, 30)
	pins.Check(t, first(task), 30)
}

func TestRulesAreChecked(t *testing.T) {
	for want, change := range map[string]func(*Rules){
		"frame_skip is 0":             func(r *Rules) { r.FrameSkip = 0 },
		"start.velocity_sd is -1":     func(r *Rules) { r.Start.VelocitySD = -1 },
		"skip_positions is 18":        func(r *Rules) { r.Observation.SkipPositions = 18 },
		"reward.position is 17":       func(r *Rules) { r.Reward.Position = 17 },
		"healthy[0] needs a position": func(r *Rules) { r.Healthy = []Range{{Min: new(0.0)}} },
		"healthy[0].position is 40":   func(r *Rules) { r.Healthy = []Range{{Position: new(40), Min: new(0.0)}} },
		"position 2 starts at 0.36":   func(r *Rules) { r.Healthy = []Range{{Position: new(2), Min: new(0.5)}} },
	} {
		rules := DefaultRules()
		change(&rules)
		if _, err := Load(tripod(t), rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, and want an error with %q", err, want)
		}
	}
}

func TestModelsThatMakeNoTask(t *testing.T) {
	const motor = `<actuator><motor joint="j" ctrlrange="-1 1"/></actuator>`
	for want, xml := range map[string]string{
		"no <motor>": `<worldbody><body><joint/><geom size="1"/></body></worldbody>`,
		"line 1: <body>: its centre of mass cannot move": `<worldbody><geom type="plane"/><body><joint name="j"/><geom size="1"/></body></worldbody>` + motor,
		"singular": `<worldbody><body><joint name="j"/><joint/><geom size="1"/></body></worldbody>` + motor,
	} {
		if _, err := Load("<mujoco>"+xml+"</mujoco>", DefaultRules()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, and want an error with %q", err, want)
		}
	}
}
