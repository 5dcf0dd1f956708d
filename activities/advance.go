package activities

import (
	"context"
	"errors"
	"fmt"
	"time"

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
	var spread *Spread
	work := newTally(known)
	switch next := s.next(p.head); {
	case next == Done || !work.admits(next):
		// An earlier run of the activity got further, or the time is up.
	case next == Final:
		spread, err = s.runFinal(ctx, p)
	case next == HeldOut:
		spread, err = s.testController(ctx, p)
	default:
		spread, err = s.takeSteps(ctx, p, work)
	}
	if errors.Is(err, errOvertaken) {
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
func (s *Session) takeSteps(ctx context.Context, p *position, work *tally) (spread *Spread, err error) {
	if p.checkpoint, err = s.restorer.Restore(ctx, p.id, p.link.Number, p.checkpoint); err != nil {
		return nil, err
	}
	t, began := p.checkpoint.Trial, time.Now()
	current := newSegment(p)
	for {
		stepBegan := time.Now()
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
		if err == nil && evaluated.spread != nil {
			return evaluated.spread, nil
		}
		applying := time.Now()
		var step logbook.Step
		if err == nil {
			step, err = t.ApplyContext(ctx, evaluated.results)
		}
		if err != nil {
			// The steps before this one are sound, whatever stopped it.
			_, _ = s.commit(context.WithoutCancel(ctx), p, current)
			return nil, err
		}
		logged := s.batch.NewStep(step, evaluated.results)
		replay := breeding + time.Since(applying)
		if logged.Resimulate {
			replay = time.Since(stepBegan)
		}
		current.add(t, step, logged, replay)
		// Evaluations that were found in a journal took their time earlier.
		work.add(step.Phase, journaled || time.Since(stepBegan) >= shortStep)

		stopping := ctx.Err() != nil || s.draining.Load()
		hadItsShare := time.Since(began) >= s.pacing.Activity || work.turnIsOver(current.head.Progress)
		last := stopping || hadItsShare || !work.admits(s.next(current.head))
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
