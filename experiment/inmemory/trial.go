// Package inmemory runs a trial with no store and no server. It takes the path that trial 1 of a batch would.
package inmemory

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
)

// Trial is a search with its stopping rules and its tests.
type Trial struct {
	Search *trial.Trial
	At     experiment.Position
	// Controller and Test are those of the last ending. The controller is nil if every evaluation failed.
	Controller *genome.Genome
	Test       heldout.Test
	Look       experiment.Look

	experiment experiment.Experiment
	play       func([]evolve.Request) ([]evolve.Result, error)
	played     logbook.Played
}

// New returns the first trial of a variant at its start.
func New(e experiment.Experiment, variant int, pool *cores.Pool, play func([]evolve.Request) ([]evolve.Result, error)) (*Trial, error) {
	search, err := trial.New(e.Config(variant, 1), pool)
	return &Trial{Search: search, At: experiment.Position{Variant: variant}, experiment: e, play: play, played: logbook.Played{}}, err
}

// Step takes as much of the next step as the budgets allow. It returns the step's row, if it has one.
func (t *Trial) Step(ctx context.Context) (*logbook.Row, error) {
	results, usage, err := t.experiment.Afford(t.At, t.Search.Plan(), t.play)
	if err != nil {
		return nil, err
	}
	step, err := t.Search.ApplyContext(ctx, results)
	if err == nil {
		t.At.Progress, t.At.Phase, t.At.AtRow, t.At.Usage = t.Search.Progress(), t.Search.Phase(), step.Row != nil, usage
	}
	return step.Row, err
}

// Run takes the trial to its end, and reports each row of its curve.
func (t *Trial) Run(ctx context.Context, report func(logbook.Row)) error {
	for e := t.experiment; ; {
		row, err := t.Step(ctx)
		if err != nil {
			return err
		} else if row != nil && report != nil {
			report(*row)
		}
		if !e.Spent(t.At) && !e.LookIsDue(t.At) {
			continue
		}
		if err := t.end(); err != nil || e.Spent(t.At) || e.Confirms(t.At, t.Look) {
			return err
		}
		t.At.Usage = e.SearchOn(t.At, t.Look)
	}
}

// end runs the final and the held-out test where the trial stands.
func (t *Trial) end() error {
	e, champion := t.experiment, t.Search.Champion()
	if champion == nil {
		return nil
	}
	controller, final := champion.Genome, &logbook.Final{}
	var err error
	if e.Final > 0 {
		final, err = t.Search.FinalWithin(e.Final, e.Quota().Final, func(requests []evolve.Request) ([]evolve.Result, error) {
			return t.playOnce(requests, &t.At.Usage.Final)
		})
		if err != nil {
			return err
		}
		controller = final.Winner.Genome
	}
	own, played := e.HeldOutRequests(1, controller, t.At.Stage, e.HeldOutAfter(t.At.Progress, len(final.Results), final.Steps())), 0
	test, err := heldout.Play(e, len(own), t.At.Evaluations, func(policy evolve.FixedPolicy, from, to int) ([]evolve.Result, error) {
		count := &played
		if policy != "" {
			count = new(int)
		}
		return t.playOnce(heldout.Requests(e.Problem, policy, own[from:to]), count)
	})
	if err == nil {
		t.Controller, t.Test, t.Look, t.At.Usage = controller, test, test.Look(e, t.At.Usage.Looks), test.Count(t.At.Usage, played)
	}
	return err
}

// playOnce adds to a count those of the requests that no earlier ending has played.
func (t *Trial) playOnce(requests []evolve.Request, count *int) ([]evolve.Result, error) {
	return t.played.Answer(requests, func(open []evolve.Request) ([]evolve.Result, error) {
		results, err := t.play(open)
		if err != nil {
			return nil, err
		}
		for i, result := range results {
			t.played.Add(open[i], result)
		}
		*count += len(open)
		return results, nil
	})
}
