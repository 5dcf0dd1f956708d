package settings

import (
	"testing"
)

func TestASweepSkipsTheAlgorithmsThatDoNotReadIt(t *testing.T) {
	e, warnings, err := Load(t.Context(), Input{
		TaskOrFile: "cartpole-swingup", Set: []string{"algorithm=mbeann,sa-mbeann"}, Sweep: []string{"surrogate.kappa=0,2", "episodes=1,2"},
	})
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	var labels []string
	for _, v := range e.Variants {
		labels = append(labels, v.Label)
	}
	same(t, "labels", labels, []string{
		"mbeann episodes=1", "mbeann episodes=2",
		"sa-mbeann surrogate.kappa=0 episodes=1", "sa-mbeann surrogate.kappa=0 episodes=2", "sa-mbeann surrogate.kappa=2 episodes=1", "sa-mbeann surrogate.kappa=2 episodes=2",
	})
	same(t, "varied", e.Variants[0].Varied, map[string]any{"episodes": 1.0, "surrogate.kappa": nil})
}
