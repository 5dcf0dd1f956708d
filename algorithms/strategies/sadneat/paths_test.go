package sadneat

import (
	"context"
	"encoding/hex"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/locomotion/robots"
	"github.com/evolane/evolane/envs/tictactoe"
)

func robot(name string) envs.Task {
	all := robots.All()
	return all[slices.IndexFunc(all, func(r robots.Robot) bool { return r.Name == name })].Task()
}

// The newest network depends on all that came before it. A pin never changes.
func TestEachPathOfLearningIsPinned(t *testing.T) {
	plant := regulated{holding: holding{origin: 300, unit: 7}}
	spec := plant.task().Spec()
	spec.Baseline = "PID"
	for name, c := range map[string]struct {
		task  envs.Task
		start *genome.Genome
		steps int
		want  string
	}{
		"a robot that falls, past the pruning of its actor": {robot("hopper-v5"), nil, 100_000, "3854f5864c77cd07"},
		"a robot that cannot fall":                          {robot("halfcheetah-v4"), nil, 12_000, "4cbf1903b357243c"},
		"a robot with many inputs":                          {robot("ant-v4"), nil, 8000, "c173666fe58b8516"},
		"choices, some of them forbidden":                   {tictactoe.New(), nil, 8000, "246184154266dce0"},
		"a start network":                                   {plant.task(), &genome.Genome{Shape: genome.Dense(genome.Rectified, 2, 1), Values: []float64{0, -1, 1}}, 3000, "5324827891dba52c"},
		"a baseline":                                        {envs.Single(spec, func(context.Context) (envs.Environment, error) { return new(plant), nil }), nil, 30_000, "f13b7099286d013b"},
	} {
		b := newBench(t, c.task, c.start, func(s *Settings) { s.Effort, s.Lines, s.Robust = 0.01, 2, false }).runTo(c.steps)
		champion, newest := b.champion.Hash(), b.newest.Hash()
		if got := hex.EncodeToString(slices.Concat(champion[:4], newest[:4])); got != c.want {
			t.Errorf("%s: the networks are %q", name, got)
		}
	}
}
