package results

import (
	"context"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/export"
)

// Exportable returns one of a trial's networks with its task and its origin, and with the
// ranges of its inputs once the trial has had its held-out episodes.
func (b *Batch) Exportable(ctx context.Context, t Trial, g *genome.Genome) (export.Controller, error) {
	origin := &export.Origin{Batch: b.Name, Algorithm: t.Variant.Algorithm, Trial: t.ID.Number, Fitness: t.Head.Progress.Best}
	if h := t.Head.HeldOut; h != nil && b.Stored.Experiment.HeldOutShare > 0 {
		origin.HeldOut = h.Episodes
	}
	test, err := b.Test(ctx, t)
	return export.Controller{Genome: g, Spec: b.Experiment.Spec, Origin: origin, Trained: test.Trained(g)}, err
}
