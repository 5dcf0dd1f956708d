package bridge

import (
	"bytes"
	"testing"

	"github.com/evolane/evolane/envs"
)

func FuzzParseReply(f *testing.F) {
	f.Add([]byte(`{"protocol": 1, "mode": "step", "observations": 2, "actions": {"low": [2], "high": [4], "choices": [{"start": -3, "count": 2}]}, "max_steps": 5}`))
	f.Add([]byte(`loading {"observation": [0.5, NaN, -inf], "reward": null, "terminated": true}`))
	f.Add([]byte(`{"fitness": 1e3, "steps": 7, "info": [1]}`))
	f.Add([]byte(`{"error": "a \"reward\": NaN"}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		answer, err := parseReply(line)
		if answer == nil {
			return
		}
		if err != nil || !bytes.Contains(line, []byte("{")) {
			t.Fatalf("%q gave %+v and %v", line, answer, err)
		}
		spec := envs.Spec{Observations: answer.Observations, Actions: answer.Actions, MaxSteps: 1}
		if spec.Check() == nil && (len(envs.NewFrame(spec, 1).Action) == 0 || spec.Actions.Outputs() < spec.Actions.Size()) {
			t.Fatalf("%q passes for a task", line)
		}
	})
}
