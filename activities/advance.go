package activities

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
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
	work := newTally(known)
	switch next := s.batch.Next(s.plan, p.id, p.head); {
	case next == Done || !work.admits(next):
		// An earlier run of the activity got further, or the time is up.
	case next == Final:
		err = s.runFinal(ctx, p)
	case next == HeldOut:
		err = s.testController(ctx, p)
	default:
		err = s.takeSteps(ctx, p, work)
	}
	spread, isSpread := errors.AsType[*Spread](err)
	if isSpread {
		err = nil
	} else if errors.Is(err, errOvertaken) {
		s.machine.Meter.Adopted.Add(1)
		p, err = s.read(ctx, p.id)
	}
	if err != nil {
		return Status{}, err
	}
	status := s.status(p)
	status.Spread, status.Turn = spread, known.Turn
	work.report(&status)
	if status.Next != Done {
		s.park(p)
	}
	return status, nil
}

// takeSteps runs plan, evaluate and apply until the activity has had its share.
func (s *Session) takeSteps(ctx context.Context, p *position, work *tally) (err error) {
	if p.checkpoint, err = s.restorer.Restore(ctx, p.id, p.link.Number, p.checkpoint); err != nil {
		return err
	}
	t, began := p.checkpoint.Trial, time.Now()
	current := s.newSegment(p)
	if test := p.head.HeldOut; test != nil {
		current.head.Usage = s.rules.SearchOn(s.batch.Position(p.id, p.head), test.Look)
	}
	for {
		stepBegan := time.Now()
		requests := t.Plan()
		breeding := time.Since(stepBegan)

		// A journal belongs to a head, so a slow step gets a segment to itself.
		journaled := isSlow(current.head) && len(requests) > 0
		if journaled {
			if current, err = s.commit(ctx, p, current); err != nil {
				return err
			}
		}
		current.journaled = journaled
		results, usage, err := s.rules.Afford(s.batch.Position(p.id, current.head), requests, func(some []evolve.Request) ([]evolve.Result, error) {
			return s.evaluate(ctx, p, current, some, false)
		})
		applying := time.Now()
		var step logbook.Step
		if err == nil {
			step, err = t.ApplyContext(ctx, results)
		}
		if err != nil {
			// The steps before this one are sound, whatever stopped it.
			_, _ = s.commit(context.WithoutCancel(ctx), p, current)
			return err
		}
		logged := s.batch.NewStep(step, results)
		replay := breeding + time.Since(applying)
		if logged.Resimulate {
			replay = time.Since(stepBegan)
		}
		current.head.Usage = usage
		current.add(t, step, logged, replay)
		// Evaluations that were found in a journal took their time earlier.
		work.add(step.Phase, journaled || time.Since(stepBegan) >= shortStep)

		stopping := ctx.Err() != nil || s.draining.Load()
		hadItsShare := time.Since(began) >= s.pacing.Activity || work.turnIsOver(current.head.Progress)
		last := stopping || hadItsShare || !work.admits(s.batch.Next(s.plan, p.id, current.head))
		if last || journaled || time.Since(current.began) >= s.pacing.Segment {
			if err := s.addSnapshot(p, current); err != nil {
				return err
			}
			if current, err = s.commit(context.WithoutCancel(ctx), p, current); err != nil || last {
				return err
			}
		}
	}
}
