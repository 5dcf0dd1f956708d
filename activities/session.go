// Package activities does a batch's work: it loads a trial's checkpoint, advances
// it, runs the simulators and stores the next checkpoint. Every activity may run
// twice, even at once on two machines: the first record wins.
package activities

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/internal/text/clip"
	"github.com/evolane/evolane/replay"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
)

// Machine is what the sessions of one process share.
type Machine struct {
	Pool   *cores.Pool
	Access catalogue.Access
	// Warn tells the user of trouble that the work got past.
	Warn  func(string)
	Meter Meter
}

// Meter counts the work that a machine has stored.
type Meter struct {
	Evaluations, Steps atomic.Int64
	// Shared counts the evaluations run as shares of a step, which one worker then stores.
	Shared atomic.Int64
	// Heads counts the records that won, and Adopted those that lost to another worker's.
	Heads, Adopted atomic.Int64
}

// Pacing says how work is cut up. It never changes a result.
type Pacing struct {
	// Segment is the most work that a kill can lose, unless one step is longer.
	Segment time.Duration
	// Activity is how long one activity carries a trial.
	Activity time.Duration
	// Snapshot is how long a replay from the last snapshot may take.
	Snapshot time.Duration
	// Replay, if set, replaces the time after which even the largest snapshot is taken.
	Replay time.Duration
	// Tidy is how long the removal of a journal is put off, so that other workers need not wait for it.
	Tidy time.Duration
	// Cores, if set, lets slow evaluations go to other workers, and says how many cores a trial can expect.
	Cores func(context.Context) int
}

// LocalPacing suits a single process.
func LocalPacing() Pacing {
	return Pacing{Segment: time.Second, Activity: 5 * time.Second, Snapshot: time.Second / 2}
}

// ClusterPacing has longer segments, since the store is far away, and longer
// activities, since a trial that changes worker must be restored.
func ClusterPacing(cores func(context.Context) int) Pacing {
	return Pacing{Segment: 2 * time.Second, Activity: 15 * time.Second, Snapshot: time.Second / 2, Tidy: time.Second / 4, Cores: cores}
}

// Session holds the activities of one run or resumption of a batch.
type Session struct {
	machine *Machine
	batch   *artifacts.Batch
	number  int
	plan    artifacts.Plan
	pacing  Pacing
	// rules is the experiment under the plan.
	rules    experiment.Experiment
	runner   *rollout.Runner
	restorer replay.Restorer
	watch    *monitor.Watch
	draining atomic.Bool
	shared   atomic.Pointer[shared]
	clearing sync.WaitGroup
	// sharing makes a trial wait for the rivals that another is playing.
	sharing sync.Mutex

	mu sync.Mutex
	// parked holds trials between activities, the longest unused first.
	parked []*position
}

// NewSession returns the activities of the session that an event started. They
// evaluate with the runner, which stays the caller's to close.
func NewSession(m *Machine, b *artifacts.Batch, start artifacts.Record[artifacts.Event], runner *rollout.Runner, pacing Pacing) *Session {
	return &Session{
		machine: m, batch: b, number: start.Number, plan: start.Value.Plan, rules: b.Under(start.Value.Plan), pacing: pacing, runner: runner,
		watch: monitor.NewWatch(b, runner, func(s string) { m.Warn(s) }),
		restorer: replay.Restorer{Batch: b, Pool: m.Pool, Simulate: runner.Results, Skipped: func(err error) {
			m.Warn(fmt.Sprintf("%v: going on from an earlier checkpoint", err))
		}},
	}
}

// Drain makes each activity end after its current step.
func (s *Session) Drain() { s.draining.Store(true) }

// Wait returns once the tidying that activities left behind is done.
func (s *Session) Wait() { s.clearing.Wait() }

// Page selects trials in the order that they are scheduled: the first of each
// variant, then the second, so that an unfinished batch can already be compared.
type Page struct {
	From, Size int
	// Turn becomes each trial's [Status.Turn], until the plan's deadline.
	Turn int `json:",omitempty"`
}

// Located holds the unfinished trials of a page.
type Located struct {
	Trials []Status
	// More says that another page follows.
	More bool
}

// Locate reads where a page's trials stand.
func (s *Session) Locate(ctx context.Context, page Page) (Located, error) {
	variants := len(s.batch.Experiment.Variants)
	left := variants*s.plan.Trials - page.From
	trials, err := artifacts.Gather(ctx, min(page.Size, left), func(ctx context.Context, i int) (Status, error) {
		n := page.From + i
		p, err := s.read(ctx, artifacts.TrialID{Variant: n % variants, Number: n/variants + 1})
		if err != nil {
			return Status{}, err
		}
		status := s.status(p)
		if time.Now().Before(s.plan.Deadline) {
			status.Turn = page.Turn
		}
		return status, nil
	})
	return Located{slices.DeleteFunc(trials, func(t Status) bool { return t.Next == Done }), left > page.Size}, err
}

// Finish closes a batch whose trials are done, and returns its digest.
func (s *Session) Finish(ctx context.Context) (artifacts.Hash, error) {
	ids := s.batch.Trials(s.plan)
	heads := make([]artifacts.Head, len(ids))
	links, err := artifacts.Gather(ctx, len(ids), func(ctx context.Context, i int) (artifacts.Link, error) {
		head, err := s.batch.Heads(ids[i]).Last(ctx)
		if err == nil && !s.batch.Done(s.plan, ids[i], head.Value) {
			err = fmt.Errorf("trial %s is not done", ids[i])
		}
		heads[i] = head.Value
		return head.Link, err
	})
	if err != nil {
		return "", err
	}
	if err := s.checkAnySucceeded(heads); err != nil {
		return "", err
	}
	event := artifacts.Event{Kind: artifacts.Finished, Heads: map[string]artifacts.Link{}}
	for i, id := range ids {
		event.Heads[id.String()] = links[i]
	}
	if event.Digest, err = s.batch.Digest(s.plan, heads); err != nil {
		return "", err
	}
	return event.Digest, s.batch.EndSession(ctx, s.number, event)
}

// ErrAllFailed keeps a batch that has nothing to show from passing for finished.
var ErrAllFailed = errors.New("every evaluation failed")

func (s *Session) checkAnySucceeded(heads []artifacts.Head) error {
	failures := 0
	for _, head := range heads {
		if head.Progress.Failures < head.Progress.Evaluations {
			return nil
		}
		failures += head.Progress.Failures
	}
	cause := s.runner.LastFailure()
	if cause == nil {
		cause = errors.New("the simulator crashed, or gave an observation or a reward that is NaN, infinite or far too large")
	}
	return fmt.Errorf("%w (%d of them): %w\nThe failures stay in this batch, so start a new one with the mended simulator", ErrAllFailed, failures, cause)
}

// Fail ends the session with a reason.
func (s *Session) Fail(ctx context.Context, reason string) error {
	return s.batch.EndSession(ctx, s.number, artifacts.Event{Kind: artifacts.Failed, Error: clip.Error(errors.New(reason)).Error()})
}

// take returns a parked trial for the caller's sole use, or nil.
func (s *Session) take(id artifacts.TrialID) *position {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.parked, func(p *position) bool { return p.id == id })
	if i < 0 {
		return nil
	}
	p := s.parked[i]
	s.parked = slices.Delete(s.parked, i, i+1)
	return p
}

func (s *Session) park(p *position) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.parked) >= max(16, 2*s.machine.Pool.Size()) {
		s.parked = slices.Delete(s.parked, 0, 1)
	}
	s.parked = append(s.parked, p)
}

// errOvertaken says that another run of the activity wrote the next head first.
var errOvertaken = errors.New("another worker advanced the trial")
