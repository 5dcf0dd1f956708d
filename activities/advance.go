package activities

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
)

// Advance carries a trial on from where it stands, and returns where that leaves
// it. It is the body of every phase's activity.
func (s *Session) Advance(ctx context.Context, known Status) (status Status, err error) {
	err = s.machine.Pool.Hold(ctx, func() error {
		status, err = s.advance(ctx, known)
		return err
	})
	if err != nil {
		variant := s.batch.Experiment.Variants[known.Trial.Variant]
		return status, fmt.Errorf("%s trial %d: %w", variant.Label, known.Trial.Number, err)
	}
	return status, nil
}

func (s *Session) advance(ctx context.Context, known Status) (Status, error) {
	p, err := s.find(ctx, known)
	if err != nil {
		return Status{}, err
	}
	p.spreadPace = known.Pace
	var spread *Spread
	switch s.next(p.head) {
	case Done:
	case HeldOut:
		spread, err = s.testChampion(ctx, p)
	default:
		spread, err = s.takeSteps(ctx, p)
	}
	if errors.Is(err, errOvertaken) {
		s.machine.Meter.Adopted.Add(1)
		p, err = s.read(ctx, p.id)
	}
	if err != nil {
		return Status{}, err
	}
	status := s.status(p)
	status.Spread = spread
	if status.Next != Done {
		s.park(p)
	}
	return status, nil
}

// takeSteps runs plan, evaluate and apply until the activity has had its share.
func (s *Session) takeSteps(ctx context.Context, p *position) (spread *Spread, err error) {
	if p.checkpoint, err = s.restorer.Restore(ctx, p.id, p.link.Number, p.checkpoint); err != nil {
		return nil, err
	}
	t, began := p.checkpoint.Trial, time.Now()
	current := newSegment(p)
	for {
		stepBegan, phase := time.Now(), t.Phase()
		requests := t.Plan()
		breeding := time.Since(stepBegan)

		// A journal belongs to a head, so a slow step gets a segment to itself.
		journaled := isSlow(current.head) && len(requests) > 0
		if journaled {
			if current, err = s.commit(ctx, p, current); err != nil {
				return nil, err
			}
		}
		evaluated, err := s.evaluate(ctx, p, &current.head, requests)
		if err != nil {
			// The steps before this one are sound, whatever stopped it.
			_, _ = s.commit(context.WithoutCancel(ctx), p, current)
			return nil, err
		}
		if evaluated.spread != nil {
			return evaluated.spread, nil
		}

		applying := time.Now()
		step := t.Apply(evaluated.results)
		logged := s.batch.NewStep(step, evaluated.results)
		replay := breeding + time.Since(applying)
		if logged.Resimulate {
			replay = time.Since(stepBegan)
		}
		current.add(t, step, logged, replay)

		last := ctx.Err() != nil || s.isTimeToReturn(current.head, phase, time.Since(stepBegan), time.Since(began))
		if last || journaled || time.Since(current.began) >= s.pacing.Segment {
			if err := s.addSnapshot(p, current); err != nil {
				return nil, err
			}
			if current, err = s.commit(context.WithoutCancel(ctx), p, current); err != nil || last {
				return nil, err
			}
		}
	}
}

// isTimeToReturn ends an activity where its phase ends, unless the phase was too
// short to be worth one. Even then, each phase's first turn shows in the history.
func (s *Session) isTimeToReturn(head artifacts.Head, was trial.Phase, step, activity time.Duration) bool {
	next := s.next(head)
	_, seen := head.Spent[next]
	return !seen || next != was && step >= s.pacing.Segment || activity >= s.pacing.Activity || s.draining.Load()
}

// testChampion scores the champion of a trial that has stopped.
func (s *Session) testChampion(ctx context.Context, p *position) (*Spread, error) {
	champion, err := s.batch.Champion(ctx, p.head)
	if err != nil {
		return nil, err
	}
	last := newSegment(p)
	evaluated, err := s.evaluate(ctx, p, &last.head, s.batch.HeldOutRequests(p.id, champion, p.head.Progress.Stage))
	if err != nil || evaluated.spread != nil {
		return evaluated.spread, err
	}
	heldOut := artifacts.Summarise(evaluated.results)
	if heldOut.Results, err = artifacts.Put(ctx, s.batch, artifacts.Entries(evaluated.results)); err != nil {
		return nil, err
	}
	last.head.HeldOut = &heldOut
	if !s.batch.Reached(s.plan, p.head.Progress) {
		last.head.Deadline = s.plan.Deadline
	}
	_, err = s.commit(ctx, p, last)
	return nil, err
}
