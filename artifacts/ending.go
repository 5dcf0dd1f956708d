package artifacts

import (
	"context"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
)

// Final is the race that chose a trial's controller. It is zero for a trial without a champion.
type Final struct {
	Finalists int `json:"finalists"`
	// Episodes and Steps are its cost, which the trial's progress leaves out.
	Episodes int `json:"episodes"`
	Steps    int `json:"steps"`
	// Tally counts among those episodes.
	logbook.Tally
	// After counts the evaluations that had been made when the winner was found.
	After int `json:"after"`
	Nodes int `json:"nodes"`
	Links int `json:"links"`
	// Digest is the hash of every episode's genome, seed and result, and of the winner.
	Digest  Hash                `json:"digest"`
	Winner  Ref[*genome.Genome] `json:"winner,omitempty"`
	Results Ref[[]Entry]        `json:"results,omitempty"`
}

// FinalOf returns the figures of a race, which may be nil, without the references to its objects.
func FinalOf(race *logbook.Final) Final {
	if race == nil {
		return Final{}
	}
	f := Final{Finalists: race.Finalists, Episodes: len(race.Results), Steps: race.Steps(), After: race.Winner.After}
	for _, result := range race.Results {
		f.Count(result.Safety)
	}
	f.Nodes, f.Links = race.Winner.Genome.Shape.Size()
	winner := race.Winner.Genome.Hash()
	f.Digest = Sum(append([]byte(logbook.Chain("", "final", race.Evaluations, race.Results)), winner[:]...))
	return f
}

// PutFinal stores a race, which may be nil.
func (b *Batch) PutFinal(ctx context.Context, race *logbook.Final) (f Final, err error) {
	if race == nil {
		return f, nil
	}
	f = FinalOf(race)
	if f.Winner, err = Put(ctx, b, race.Winner.Genome); err == nil {
		f.Results, err = Put(ctx, b, entriesOf(race.Evaluations, race.Results))
	}
	return f, err
}

// Controller returns the network that a trial hands over at a head: the winner of its
// final, or its champion where there is no final. It is nil if there is neither.
func (b *Batch) Controller(ctx context.Context, head Head) (*genome.Genome, error) {
	if head.Final == nil || head.Final.Winner == "" {
		champion, err := b.Champion(ctx, head)
		if champion == nil {
			return nil, err
		}
		return champion.Genome, nil
	}
	winner, err := head.Final.Winner.Get(ctx, b)
	if err == nil && !b.fits(winner) {
		return nil, &DamageError{head.Final.Winner.Key(b), noNetwork}
	}
	return winner, err
}

// ControllerSize returns the nodes and links of [Batch.Controller].
func (h Head) ControllerSize() (nodes, links int) {
	if h.Final != nil {
		return h.Final.Nodes, h.Final.Links
	}
	return h.Progress.Nodes, h.Progress.Links
}
