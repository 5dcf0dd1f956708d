package heldout

import (
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
)

func TestFewEpisodesShowRangesOnlyBesideAScaling(t *testing.T) {
	episode := []evolve.Result{{Seen: &envs.Ranges{Low: []float64{0.4}, High: []float64{0.5}}}}
	few, many := Test{Own: episode}, Test{Own: slices.Repeat(episode, rangeEpisodes)}
	plain, scaled := &genome.Genome{}, &genome.Genome{Scaling: &genome.Scaling{Shift: []float64{0}, Scale: []float64{1}}}
	if got := few.Trained(plain); got != nil {
		t.Errorf("one episode gives the ranges %+v", got)
	}
	if many.Trained(plain) == nil || few.Trained(scaled) == nil {
		t.Errorf("many episodes give %+v, and a scaling %+v", many.Trained(plain), few.Trained(scaled))
	}
}
