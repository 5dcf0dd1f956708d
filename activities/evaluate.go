package activities

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
)

const (
	// slowPace is the seconds for an evaluation from which each is stored as it ends.
	slowPace = 0.01
	// spreadPace is the seconds from which evaluations are worth sending to other workers.
	spreadPace = 0.025
	// longestShare, in seconds, bounds how long a step waits for its last worker, unless one evaluation is longer.
	longestShare = 2
	// shareCost is about the seconds that Temporal needs for a share. It handles those of a trial one by one.
	shareCost = 0.005
	// mostShares stays well under Temporal's limit of 2,000 pending activities.
	mostShares = 500
	// concurrentWrites keeps a remote store's latency from the simulators.
	concurrentWrites = 16
	// longestOutage is how long a result waits for the store.
	longestOutage = 5 * time.Minute
)

func isSlow(head artifacts.Head) bool { return head.Pace >= slowPace }

// evaluate answers requests, and updates the pace in the head that will record them. Its error
// may be a [*Spread]. Last says that they are about the batch's last.
func (s *Session) evaluate(ctx context.Context, p *position, g *segment, requests []evolve.Request, last bool) ([]evolve.Result, error) {
	if len(requests) == 0 {
		return nil, nil
	} else if g.journaled {
		return s.evaluateOnce(ctx, p, &g.head, s.batch.Journal(p.id, p.link.Number), requests, true, last)
	}
	results := make([]evolve.Result, len(requests))
	busy, err := s.runner.EvaluateTimed(ctx, requests, func(i int, result evolve.Result) error {
		results[i] = result
		return nil
	})
	if s.measurePace(&g.head, busy, len(requests)); err == nil {
		err = s.watch.Vet(ctx, requests, results, busy, last)
	}
	return results, err
}

// evaluateOnce plays those of the requests that a journal lacks, or has other workers play them.
func (s *Session) evaluateOnce(ctx context.Context, p *position, next *artifacts.Head, journal artifacts.Journal, requests []evolve.Request, maySpread, last bool) ([]evolve.Result, error) {
	stored, err := journal.Find(ctx, requests)
	if err != nil {
		return nil, err
	}
	results, open := sortOut(requests, stored)
	if p.spreadPace > 0 {
		next.Pace, p.spreadPace = p.spreadPace, 0
	}
	if count := len(open.requests); maySpread && s.pacing.Cores != nil && next.Pace >= spreadPace && count > 1 {
		if size := shareSize(count, next.Pace, s.pacing.Cores(ctx)); size < count {
			ref, err := journal.PutRequests(ctx, open.requests)
			return nil, cmp.Or[error](err, &Spread{ref, count, size, journal == s.batch.Rivals()})
		}
	}
	busy, err := s.evaluateInto(ctx, journal, open, results, last)
	s.measurePace(next, busy, len(open.requests))
	return results, err
}

// shareSize gives each core the same few shares. The step takes seconds/n + n·shareCost
// with n shares on as many cores, so more than √(seconds/shareCost) would only slow it.
func shareSize(count int, pace float64, cores int) int {
	seconds := float64(count) * pace
	even := float64(cores) * math.Ceil(seconds/float64(cores)/longestShare)
	shares := min(even, math.Sqrt(seconds/shareCost), mostShares)
	return int(math.Ceil(float64(count) / shares))
}

// clear removes a journal whose head is written.
func (s *Session) clear(ctx context.Context, journal artifacts.Journal) {
	remove := func() { _ = journal.Clear(context.WithoutCancel(ctx)) } // Nothing reads one that is left.
	if s.pacing.Tidy == 0 {
		remove()
	} else {
		s.clearing.Go(func() { time.Sleep(s.pacing.Tidy); remove() })
	}
}

func (s *Session) measurePace(head *artifacts.Head, busy time.Duration, evaluations int) {
	if s.batch.HasOutsideSimulator() && evaluations > 0 {
		head.Pace = busy.Seconds() / float64(evaluations)
	}
}

// unanswered holds the requests that a journal has no result for, and their places among all.
type unanswered struct {
	requests []evolve.Request
	places   []int
}

func sortOut(requests []evolve.Request, stored []*evolve.Result) ([]evolve.Result, unanswered) {
	results := make([]evolve.Result, len(requests))
	var open unanswered
	for i, result := range stored {
		if result != nil {
			results[i] = *result
		} else {
			open.requests, open.places = append(open.requests, requests[i]), append(open.places, i)
		}
	}
	return results, open
}

// evaluateInto stores each result as it ends, while the simulators go on. Once a
// file of the simulator is touched, results wait until the edit has been vetted.
func (s *Session) evaluateInto(ctx context.Context, journal artifacts.Journal, open unanswered, results []evolve.Result, last bool) (busy time.Duration, err error) {
	if err := s.watch.VetFiles(ctx); err != nil {
		return 0, err
	}
	fresh, waiting := make([]evolve.Result, len(open.requests)), make([]bool, len(open.requests))
	put := func(i int) (err error) {
		results[open.places[i]], err = keep(ctx, journal, open.requests[i], fresh[i])
		return err
	}
	writes, untilFailure := errgroup.WithContext(ctx)
	writes.SetLimit(concurrentWrites)
	busy, err = s.runner.EvaluateTimed(untilFailure, open.requests, func(i int, result evolve.Result) error {
		if fresh[i], waiting[i] = result, s.watch.Touched(); !waiting[i] {
			writes.Go(func() error { return put(i) })
		}
		return nil
	})
	if err = cmp.Or(writes.Wait(), err); err == nil {
		err = s.watch.Vet(ctx, open.requests, fresh, busy, last)
	}
	for i := range waiting {
		if err == nil && waiting[i] {
			err = put(i)
		}
	}
	return busy, err
}

// keep waits for a store that is away, since the result may have taken hours.
func keep(ctx context.Context, journal artifacts.Journal, request evolve.Request, result evolve.Result) (evolve.Result, error) {
	for began := time.Now(); ; {
		standing, err := journal.Add(context.WithoutCancel(ctx), request, result)
		if !errors.Is(err, store.ErrUnavailable) || time.Since(began) > longestOutage {
			return standing, err
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return standing, err
		}
	}
}

// Share is the part of a [Spread] from one request up to another.
type Share struct {
	Trial    artifacts.TrialID
	Head     int
	Requests artifacts.Ref[[]evolve.Request]
	From, To int
	Rivals   bool `json:",omitempty"`
}

func (s *Session) journalOf(share Share) artifacts.Journal {
	if share.Rivals {
		return s.batch.Rivals()
	}
	return s.batch.Journal(share.Trial, share.Head)
}

// Shares cuts the status's spread evenly. The larger ones come first, as Temporal starts them one by one.
func (s Status) Shares() []Share {
	shares, from := make([]Share, (s.Spread.Count+s.Spread.Size-1)/s.Spread.Size), 0
	for i := range shares {
		left := len(shares) - i
		to := from + (s.Spread.Count-from+left-1)/left
		shares[i], from = Share{s.Trial, s.Head, s.Spread.Requests, from, to, s.Spread.Rivals}, to
	}
	return shares
}

// Evaluate runs a share of a step's evaluations, stores each result as it ends, and
// returns the seconds that one core needs for them. Some may be stored already if it runs again, or by another trial.
func (s *Session) Evaluate(ctx context.Context, share Share, again bool) (seconds float64, err error) {
	journal := s.journalOf(share)
	requests, err := s.sharedRequests(ctx, journal, share.Requests)
	if artifacts.IsMissing(err) {
		return 0, nil // The step is done and its journal cleared, or its phase will ask again.
	} else if err != nil {
		return 0, err
	}
	requests = requests[share.From:share.To]
	stored := make([]*evolve.Result, len(requests))
	if again || share.Rivals {
		if stored, err = journal.Find(ctx, requests); err != nil {
			return 0, err
		}
	}
	results, open := sortOut(requests, stored)
	err = s.machine.Pool.Hold(ctx, func() error {
		busy, err := s.evaluateInto(ctx, journal, open, results, false)
		if err == nil {
			seconds = busy.Seconds()
			s.machine.Meter.Shared.Add(int64(len(open.requests)))
		}
		return err
	})
	return seconds, err
}

// shared is the last spread that this worker read, as its next share is likely of the same.
type shared struct {
	journal  artifacts.Journal
	ref      artifacts.Ref[[]evolve.Request]
	requests []evolve.Request
}

func (s *Session) sharedRequests(ctx context.Context, journal artifacts.Journal, ref artifacts.Ref[[]evolve.Request]) ([]evolve.Request, error) {
	if last := s.shared.Load(); last != nil && last.journal == journal && last.ref == ref {
		return last.requests, nil
	}
	requests, err := journal.Requests(ctx, ref)
	if err == nil {
		s.shared.Store(&shared{journal, ref, requests})
	}
	return requests, err
}
