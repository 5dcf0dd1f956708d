package monitor

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/rollout"
)

const (
	// SpotShare of all evaluations may be repeated in a fresh simulator, at most mostSpots at a time.
	SpotShare = 0.015
	mostSpots = 8
	// spotRest is the work between two spot checks, as a multiple of the last one's time.
	// It matters where a simulator takes longer to start than to play many episodes.
	spotRest = 30
	// probeEvery is how often a repeated evaluation is the probe. That shows a change in
	// something that old and fresh simulators share.
	probeEvery = 4
)

// Watch keeps an eye on a user's simulator while a batch runs. It is safe for
// concurrent use, and does nothing on a built-in task.
type Watch struct {
	batch  *artifacts.Batch
	runner *rollout.Runner
	warn   func(string)

	// vetted holds the stamps of the files that last gave the batch's results.
	vetted    atomic.Pointer[stamps]
	examining sync.Mutex

	mutex sync.Mutex
	spots spotSchedule
	// told and noted count the retries that the user and the store know of.
	told, noted int
}

// NewWatch returns a watch over the runner's simulators.
func NewWatch(b *artifacts.Batch, runner *rollout.Runner, warn func(string)) *Watch {
	w := &Watch{batch: b, runner: runner, warn: warn}
	w.vetted.Store(&stamps{})
	return w
}

// Touched says that a file of the simulator may have changed, so that no result may be stored before [Watch.VetFiles].
func (w *Watch) Touched() bool {
	return len(stampsOf(w.batch, w.runner.Task()).touchedSince(*w.vetted.Load())) > 0
}

// VetFiles fails with a [*ChangedError] if an edit has changed the simulator's behaviour.
func (w *Watch) VetFiles(ctx context.Context) error {
	if !w.Touched() {
		return nil
	}
	w.examining.Lock()
	defer w.examining.Unlock()
	task := w.runner.Task()
	now := stampsOf(w.batch, task)
	if w.Touched() && len(editedFiles(w.batch, task)) > 0 {
		session, err := w.batch.LastEvent(ctx)
		if on := session.Value.Scheduler; on != nil && !on.Embedded {
			err = checkSameFiles(w.batch, task)
		}
		if err == nil {
			err = vet(ctx, w.batch, w.runner, fewest, w.warn)
		}
		if err != nil {
			return err
		}
	}
	w.vetted.Store(&now)
	return nil
}

// Vet must pass before a step's results are stored. Busy is the time that they took,
// and last says that they are about the batch's last.
func (w *Watch) Vet(ctx context.Context, requests []evolve.Request, results []evolve.Result, busy time.Duration, last bool) error {
	if !w.batch.HasOutsideSimulator() || len(requests) == 0 {
		return nil
	}
	if err := errors.Join(w.VetFiles(ctx), w.reportRetries(ctx, last)); err != nil || w.batch.Noise() != "" {
		return err
	}
	w.mutex.Lock()
	spots, probed := w.spots.due(len(requests), busy, last)
	w.mutex.Unlock()
	if spots == 0 && !probed {
		return nil
	}
	began := time.Now()
	err := w.spotCheck(ctx, pickSpots(requests, results, spots, last), probed)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.spots.cost = time.Since(began)
	// A fresh simulator may lack a licence or memory that those at work have.
	if _, crashed := errors.AsType[*rollout.SimulatorError](err); crashed {
		w.warn("a spot check was skipped: " + err.Error())
		return nil
	}
	return err
}

// pickSpots takes results at random. The last check opens with the best one twice, which
// shows state that only good episodes leave behind: no earlier check could play one.
func pickSpots(requests []evolve.Request, results []evolve.Result, spots int, last bool) []reference {
	var sample []reference
	for _, i := range rand.Perm(len(requests)) {
		if !results[i].Failed {
			sample = append(sample, reference{request: requests[i], outcome: artifacts.OutcomeOf(results[i])})
		}
	}
	if last && sample != nil {
		best := slices.MaxFunc(sample, func(a, b reference) int { return cmp.Compare(a.outcome.Fitness, b.outcome.Fitness) })
		sample = slices.Insert(sample, 0, best, best)
	}
	return sample[:min(spots, len(sample))]
}

func (w *Watch) spotCheck(ctx context.Context, sample []reference, probed bool) error {
	if probed {
		first, err := findReferences(ctx, w.batch, w.runner, 1)
		if err != nil {
			return err
		}
		sample = append(first, sample...)
	}
	_, m, err := compare(ctx, w.runner, sample)
	if m == nil {
		return err
	}
	w.examining.Lock()
	defer w.examining.Unlock()
	// If the oldest result still stands, the simulator is the same one, and does not repeat itself.
	err = vet(ctx, w.batch, w.runner, 1, w.warn)
	if change, ok := errors.AsType[*ChangedError](err); ok && len(change.edited) == 0 {
		// Not a mismatch of this worker alone: the batch must stop.
		return errors.New(change.Error() + ". Results since the last spot check may be of the changed simulator")
	} else if err != nil || w.batch.Noise() != "" {
		return err
	}
	return recordNoise(ctx, w.batch, m.String()+" in a fresh copy of it", w.warn)
}

// reportRetries tells of the first retry that succeeded, and again at each tenfold count.
func (w *Watch) reportRetries(ctx context.Context, last bool) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	retried := w.runner.Retried()
	if retried.Count >= max(1, 10*w.told) {
		w.warn(retried.String())
		w.told = retried.Count
	}
	if retried.Count == w.noted || retried.Count < 2*w.noted && !last {
		return nil
	}
	err := w.batch.AddNote(ctx, func(n *artifacts.Note) { n.Retries, n.Failure = n.Retries+retried.Count-w.noted, retried.Last.Error() })
	if err == nil {
		w.noted = retried.Count
	}
	return err
}

// spotSchedule decides how many evaluations to repeat, and when.
type spotSchedule struct {
	// evaluated counts all evaluations, and checked those before the last spot check.
	evaluated, checked int
	repeated           int
	// rested is the work since the last spot check, and cost is what that one took.
	rested, cost time.Duration
}

// due adds a step, and says how many of its evaluations to repeat, and whether the probe too.
// However slow a simulator's start, a check comes each time that the evaluations have tripled.
func (s *spotSchedule) due(evaluations int, busy time.Duration, last bool) (spots int, probed bool) {
	s.evaluated += evaluations
	s.rested += busy
	spots = min(int(SpotShare*float64(s.evaluated))-s.repeated, evaluations, mostSpots)
	if last {
		spots = max(spots, 2)
	} else if spots <= 0 || s.rested < spotRest*s.cost && s.evaluated < 3*s.checked {
		return 0, false
	}
	probed = (s.repeated+spots)/probeEvery > s.repeated/probeEvery && (spots > 2 || !last)
	s.repeated, s.checked, s.rested = s.repeated+spots, s.evaluated, 0
	if probed {
		spots--
	}
	return spots, probed
}
