package activities

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/experiment/heldout"
)

// longTrial is the seconds of search after which an ending takes long too, however quick its episodes.
const longTrial = 60

// ending is the final or the test of a trial that has stopped.
type ending struct {
	*segment
	// played holds the episodes of the trial's earlier endings.
	played logbook.Played
}

func (s *Session) newEnding(ctx context.Context, p *position) (e ending, err error) {
	e.segment = s.newSegment(p)
	e.journaled = isSlow(p.head) || p.head.Seconds >= longTrial
	e.played, err = s.batch.Played(ctx, p.id, e.head.EarlierEndings)
	return e, err
}

// runFinal chooses the controller of a trial that has stopped.
func (s *Session) runFinal(ctx context.Context, p *position) (err error) {
	if p.checkpoint, err = s.restorer.Restore(ctx, p.id, p.link.Number, p.checkpoint); err != nil {
		return err
	}
	e, err := s.newEnding(ctx, p)
	if err != nil {
		return err
	}
	race, err := p.checkpoint.Trial.FinalWithin(s.rules.Final, s.rules.Quota().Final, func(requests []evolve.Request) ([]evolve.Result, error) {
		return e.played.Answer(requests, func(open []evolve.Request) ([]evolve.Result, error) {
			e.head.Usage.Final += len(open)
			return s.evaluate(ctx, p, e.segment, open, false)
		})
	})
	if err != nil {
		return err
	}
	final, err := s.batch.PutFinal(ctx, race)
	if err == nil {
		e.head.Final = &final
		_, err = s.commit(ctx, p, e.segment)
	}
	return err
}

// testController scores the controller of a trial that has stopped, and its rivals on the same seeds.
func (s *Session) testController(ctx context.Context, p *position) error {
	b, at := s.batch, s.batch.Position(p.id, p.head)
	controller, err := b.Controller(ctx, p.head)
	if err != nil {
		return err
	}
	e, err := s.newEnding(ctx, p)
	if err != nil {
		return err
	}
	own, played := b.HeldOutRequests(p.id, controller, at.Stage, b.HeldOutEpisodes(s.plan, p.head)), 0
	// The last spot check takes two episodes.
	last := p.id.Number == s.plan.Trials && at.Usage.Checks+2 <= s.rules.Quota().SpotChecks
	test, err := heldout.Play(s.rules, len(own), at.Evaluations, func(policy evolve.FixedPolicy, from, to int) ([]evolve.Result, error) {
		return e.played.Answer(b.TestRequests(policy, own[:to])[from:], func(open []evolve.Request) ([]evolve.Result, error) {
			if policy != "" {
				return s.playRival(ctx, p, e.segment, policy, open)
			}
			played = len(open)
			return s.evaluate(ctx, p, e.segment, open, last)
		})
	})
	if err != nil {
		return err
	}
	stored, err := b.PutTest(ctx, test)
	if err != nil {
		return err
	}
	stored.Look, at.Usage = test.Look(s.rules, at.Usage.Looks), test.Count(at.Usage, played)
	e.head.Final, e.head.HeldOut, e.head.Usage = p.head.Final, &stored, at.Usage
	if at.AtRow && s.plan.IsLate() && !s.rules.Spent(at) && !s.rules.Confirms(at, stored.Look) {
		e.head.Deadline = s.plan.Deadline
	}
	_, err = s.commit(ctx, p, e.segment)
	return err
}

// playRival shares an outside simulator's episodes between trials. Only the baseline's go to
// other workers, where a crash would end the batch.
func (s *Session) playRival(ctx context.Context, p *position, g *segment, policy evolve.FixedPolicy, requests []evolve.Request) ([]evolve.Result, error) {
	if !s.batch.HasOutsideSimulator() || len(requests) == 0 {
		return s.evaluate(ctx, p, g, requests, false)
	}
	s.sharing.Lock()
	defer s.sharing.Unlock()
	return s.evaluateOnce(ctx, p, new(g.head), s.batch.Rivals(), requests, g.journaled && policy == evolve.Baseline, false)
}
