package activities

import (
	"context"
	"errors"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/rollout"
)

// errSpread breaks off a final whose next round is for other workers.
var errSpread = errors.New("the episodes are spread")

// runFinal chooses the controller of a trial that has stopped. After a spread it
// starts again, and finds the earlier rounds in the journal.
func (s *Session) runFinal(ctx context.Context, p *position) (spread *Spread, err error) {
	if p.checkpoint, err = s.restorer.Restore(ctx, p.id, p.link.Number, p.checkpoint); err != nil {
		return nil, err
	}
	last := newSegment(p)
	race, err := p.checkpoint.Trial.Final(s.batch.Experiment.Final, func(requests []evolve.Request) ([]evolve.Result, error) {
		// Every round goes by the stored pace, so that all use the journal or none does.
		evaluated, err := s.evaluate(ctx, p, new(p.head), requests)
		if spread = evaluated.spread; err == nil && spread != nil {
			err = errSpread
		}
		return evaluated.results, err
	})
	if errors.Is(err, errSpread) {
		return spread, nil
	} else if err != nil {
		return nil, err
	}
	final, err := s.batch.PutFinal(ctx, race)
	if err == nil {
		last.head.Final = &final
		_, err = s.commit(ctx, p, last)
	}
	return nil, err
}

// testController scores the controller of a trial that has stopped, and the task's baseline on the same seeds.
func (s *Session) testController(ctx context.Context, p *position) (*Spread, error) {
	b := s.batch
	controller, err := b.Controller(ctx, p.head)
	if err != nil {
		return nil, err
	}
	episodes := b.HeldOutRequests(p.id, controller, p.head.Progress.Stage, b.HeldOutEpisodes(s.plan, p.head))
	requests := b.ShowingRequests("", episodes)
	if b.Experiment.Problem.Baseline {
		requests = append(requests, b.ShowingRequests(evolve.Baseline, episodes)...)
	}
	last := newSegment(p)
	evaluated, err := s.evaluate(ctx, p, &last.head, requests)
	if err != nil || evaluated.spread != nil {
		return evaluated.spread, err
	}
	own := evaluated.results[:len(episodes)]
	heldOut := artifacts.Summarise(own)
	if heldOut.Results, err = artifacts.Put(ctx, b, artifacts.Entries(own)); err != nil {
		return nil, err
	}
	if len(episodes) > 0 {
		if heldOut.Showings, err = s.putShowings(ctx, p, episodes, evaluated.results); err != nil {
			return nil, err
		}
	}
	last.head.Final, last.head.HeldOut = p.head.Final, &heldOut
	if !b.Reached(s.plan, p.head.Progress) {
		last.head.Deadline = s.plan.Deadline
	}
	_, err = s.commit(ctx, p, last)
	return nil, err
}

// putShowings takes the results of the controller and then any of the baseline. It adds
// a random and a do-nothing controller, with an episode each for fifty of the trial's.
func (s *Session) putShowings(ctx context.Context, p *position, episodes []evolve.Request, results []evolve.Result) (artifacts.Ref[[]artifacts.Showing], error) {
	showings := []artifacts.Showing{artifacts.ShowingOf("", results[:1])}
	if baseline := results[len(episodes):]; len(baseline) > 0 {
		showings = append(showings, artifacts.ShowingOf(evolve.Baseline, baseline))
	}
	episodes = episodes[:min(len(episodes), max(3, p.head.Progress.Evaluations/50))]
	for _, policy := range []evolve.FixedPolicy{evolve.Random, evolve.Idle} {
		if !s.batch.Experiment.Problem.StepRewards {
			break
		}
		played, err := s.runner.Results(ctx, s.batch.ShowingRequests(policy, episodes))
		if _, crashed := errors.AsType[*rollout.SimulatorError](err); crashed {
			continue // A simulator that cannot stand such actions must not cost the trial its result.
		} else if err != nil {
			return "", err
		}
		showings = append(showings, artifacts.ShowingOf(policy, played))
	}
	return artifacts.Put(ctx, s.batch, showings)
}
