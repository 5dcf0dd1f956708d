package results

import (
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/export"
)

// Exportable returns one of a trial's networks with its task and its origin.
func (b *Batch) Exportable(t Trial, g *genome.Genome) export.Controller {
	origin := &export.Origin{Batch: b.Name, Algorithm: t.Variant.Algorithm, Trial: t.ID.Number, Fitness: t.Head.Progress.Best}
	if h := t.Head.HeldOut; h != nil && b.Stored.Experiment.HeldOutShare > 0 {
		origin.HeldOut = h.Episodes
	}
	return export.Controller{Genome: g, Spec: b.Experiment.Spec, Origin: origin}
}
