package artifacts

import (
	"context"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
)

// Champion returns a trial's champion at a head, or nil if it had none.
func (b *Batch) Champion(ctx context.Context, head Head) (*logbook.Champion, error) {
	champions, err := head.LastChampions.Get(ctx, b)
	if err != nil || len(champions) == 0 {
		return nil, err
	}
	return b.SoundChampion(head.LastChampions, champions[len(champions)-1])
}

// SoundChampion checks that a champion read from an object can run on the batch's task.
func (b *Batch) SoundChampion(from Ref[[]logbook.Champion], c logbook.Champion) (*logbook.Champion, error) {
	if !b.fits(c.Genome) || c.Stage < 0 || c.Stage > max(0, b.Experiment.Problem.Stages-1) {
		return nil, &DamageError{from.Key(b), noNetwork}
	}
	return &c, nil
}

const noNetwork = "holds no network for the task"

func (b *Batch) fits(g *genome.Genome) bool {
	problem := b.Experiment.Problem
	return g != nil && g.Shape != nil && g.Validate() == nil && g.Shape.Inputs == problem.Inputs && g.Shape.Outputs >= problem.Outputs
}
