package results

import (
	"context"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/export"
)

// Exportable returns one of a trial's networks with its task and its origin, and with the
// ranges of its inputs once the trial has had its held-out episodes.
func (b *Batch) Exportable(ctx context.Context, t Trial, g *genome.Genome) (export.Controller, error) {
	origin := &export.Origin{Batch: b.Name, Algorithm: t.Variant.Algorithm, Trial: t.ID.Number, Fitness: t.Head.Progress.Best}
	if h := t.Head.HeldOut; h != nil && b.Stored.Experiment.HeldOutShare > 0 {
		origin.HeldOut = h.Episodes
	}
	c := export.Controller{Genome: g, Spec: b.Experiment.Spec, Origin: origin}
	test, err := b.Test(ctx, t)
	if seen := artifacts.SeenIn(test.Own); seen != nil && g != nil && err == nil {
		c.Trained = control.TrainedOn(*seen, g.Scaling)
	}
	return c, err
}
