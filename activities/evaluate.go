package activities

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
)

const (
	// slowPace is the seconds for an evaluation from which each is stored as it ends.
	slowPace = 0.01
	// spreadPace is the seconds from which evaluations are worth sending to other workers.
	spreadPace = 0.025
	// shareSeconds of work keep an activity's own cost small beside it.
	shareSeconds = 0.2
	// mostShares stays well under Temporal's limit of 2,000 pending activities.
	mostShares = 500
)

func isSlow(head artifacts.Head) bool { return head.Pace >= slowPace }

// evaluated holds either a step's results, or the work that other workers must do for them.
type evaluated struct {
	results []evolve.Result
	spread  *Spread
}

// evaluate answers a step's requests, and updates the pace in the head that will record it.
func (s *Session) evaluate(ctx context.Context, p *position, next *artifacts.Head, requests []evolve.Request) (evaluated, error) {
	if len(requests) == 0 {
		return evaluated{}, nil
	}
	began := time.Now()
	if !isSlow(*next) {
		results, err := s.runner.Results(ctx, requests)
		s.measurePace(next, began, len(requests))
		return evaluated{results: results}, err
	}

	journal := s.batch.Journal(p.id, p.link.Number)
	results, open, err := lookUp(ctx, journal, requests)
	if err != nil {
		return evaluated{}, err
	}
	if p.spreadPace > 0 {
		next.Pace, p.spreadPace = p.spreadPace, 0
	}
	if s.pacing.Spread && next.Pace >= spreadPace && len(open.requests) > 1 {
		count := len(open.requests)
		size := max(int(math.Ceil(shareSeconds/next.Pace)), (count+mostShares-1)/mostShares)
		ref, err := journal.PutRequests(ctx, open.requests)
		return evaluated{spread: &Spread{ref, count, size}}, err
	}
	err = s.evaluateInto(ctx, journal, open, results)
	s.measurePace(next, began, len(open.requests))
	return evaluated{results: results}, err
}

func (s *Session) measurePace(head *artifacts.Head, began time.Time, evaluations int) {
	if s.batch.Manifest.Survey != nil && evaluations > 0 {
		head.Pace = time.Since(began).Seconds() * float64(min(evaluations, s.machine.Pool.Size())) / float64(evaluations)
	}
}

// unanswered holds the requests that a journal has no result for, and their places among all.
type unanswered struct {
	requests []evolve.Request
	places   []int
}

func lookUp(ctx context.Context, journal artifacts.Journal, requests []evolve.Request) ([]evolve.Result, unanswered, error) {
	stored, err := journal.Find(ctx, requests)
	if err != nil {
		return nil, unanswered{}, err
	}
	results := make([]evolve.Result, len(requests))
	var open unanswered
	for i, result := range stored {
		if result != nil {
			results[i] = *result
		} else {
			open.requests, open.places = append(open.requests, requests[i]), append(open.places, i)
		}
	}
	return results, open, nil
}

func (s *Session) evaluateInto(ctx context.Context, journal artifacts.Journal, open unanswered, results []evolve.Result) error {
	return s.runner.Evaluate(ctx, open.requests, func(i int, result evolve.Result) (err error) {
		results[open.places[i]], err = journal.Add(context.WithoutCancel(ctx), open.requests[i], result)
		return err
	})
}

// Share is the part of a [Spread] from one request up to another.
type Share struct {
	Trial    artifacts.TrialID
	Head     int
	Requests artifacts.Ref[[]evolve.Request]
	From, To int
}

// Evaluate runs a share of a step's evaluations, stores each result as it ends,
// and returns the seconds that it took.
func (s *Session) Evaluate(ctx context.Context, share Share) (seconds float64, err error) {
	journal := s.batch.Journal(share.Trial, share.Head)
	requests, err := s.sharedRequests(ctx, journal, share.Requests)
	if damage, ok := errors.AsType[*artifacts.DamageError](err); ok && damage.Problem == artifacts.Missing {
		return 0, nil // The step is done and its journal cleared, or its phase will ask again.
	} else if err != nil {
		return 0, err
	}
	err = s.machine.Pool.Hold(ctx, func() error {
		results, open, err := lookUp(ctx, journal, requests[share.From:share.To])
		if err != nil {
			return err
		}
		began := time.Now()
		if err := s.evaluateInto(ctx, journal, open, results); err != nil {
			return err
		}
		seconds = time.Since(began).Seconds()
		s.machine.Meter.Shared.Add(int64(len(open.requests)))
		return nil
	})
	return seconds, err
}

// shared is the last spread that this worker read, as its next share is likely of the same.
type shared struct {
	ref      artifacts.Ref[[]evolve.Request]
	requests []evolve.Request
}

func (s *Session) sharedRequests(ctx context.Context, journal artifacts.Journal, ref artifacts.Ref[[]evolve.Request]) ([]evolve.Request, error) {
	if last := s.shared.Load(); last != nil && last.ref == ref {
		return last.requests, nil
	}
	requests, err := journal.Requests(ctx, ref)
	if err == nil {
		s.shared.Store(&shared{ref, requests})
	}
	return requests, err
}
