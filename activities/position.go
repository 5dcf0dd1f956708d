package activities

import (
	"context"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/replay"
)

// Besides its algorithm's phases, a trial has these.
const (
	Final   = artifacts.PhaseFinal
	HeldOut = artifacts.PhaseHeldOut
	Done    = artifacts.PhaseDone
)

// Status is what Temporal's history holds of a trial. The store holds the rest.
type Status struct {
	Trial artifacts.TrialID
	// Head is the number of the trial's newest record.
	Head        int
	Next        strategy.Phase
	Evaluations int
	Best        float64
	Digest      string
	// Spread, if set, must be evaluated before the next phase can go on.
	Spread *Spread `json:",omitempty"`
	// Pace is the seconds that an evaluation of the last spread took, for the phase that collects it.
	Pace float64 `json:",omitempty"`
	// Turn, if set, is the evaluations at which the trial makes way for the others.
	Turn int `json:",omitempty"`

	// Held counts, by phase, the steps that the last activity took.
	Held map[strategy.Phase]int `json:",omitempty"`
	// Short lists the phases whose latest step was too short for an activity of its own.
	Short []strategy.Phase `json:",omitempty"`
	// Mixed lets the next activity go through those phases. Otherwise it holds only Next.
	Mixed bool `json:",omitempty"`
}

// TurnIsOver says that the trial has more steps to take, but not in this turn.
func (s Status) TurnIsOver() bool {
	return s.Turn > 0 && s.Evaluations >= s.Turn && s.Next != Final && s.Next != HeldOut && s.Next != Done && s.Spread == nil
}

// Spread is a step's evaluations, to be done by any workers in shares of at most a size.
type Spread struct {
	Requests    artifacts.Ref[[]evolve.Request]
	Count, Size int
	// Rivals says that they are in the batch's shared journal, and not in the trial's.
	Rivals bool `json:",omitempty"`
}

// Error lets a spread break off a phase. That starts again afterwards, and finds the results in the journal.
func (*Spread) Error() string { return "the episodes are spread" }

// position is a trial at its newest head.
type position struct {
	id   artifacts.TrialID
	link artifacts.Link
	head artifacts.Head
	// checkpoint is nil or behind the head until a step needs it.
	checkpoint *replay.Checkpoint
	// snapshotSize is that of the last snapshot encoded, or 0.
	snapshotSize int
	// spreadPace is [Status.Pace], until a head records it.
	spreadPace float64
}

// read returns a trial's position in the store.
func (s *Session) read(ctx context.Context, id artifacts.TrialID) (*position, error) {
	head, err := s.batch.Heads(id).Last(ctx)
	if err != nil || head.Number > 0 {
		return &position{id: id, link: head.Link, head: head.Value}, err
	}
	config := s.batch.Experiment.Config(id.Variant, id.Number)
	fresh, err := trial.New(config, s.machine.Pool)
	if err != nil {
		return nil, err
	}
	head.Value.Phase = fresh.Phase()
	if survey := s.batch.Manifest.Survey; survey != nil {
		head.Value.Pace = survey.EpisodeSeconds * float64(config.Settings.Episodes)
	}
	return &position{id: id, link: head.Link, head: head.Value}, nil
}

// find returns a trial's position, which is past the head that the workflow knows if
// an earlier run of the activity was lost. What this worker has in memory saves a restore.
func (s *Session) find(ctx context.Context, known Status) (*position, error) {
	p, heads := s.take(known.Trial), s.batch.Heads(known.Trial)
	if known.Head == 0 {
		return s.read(ctx, known.Trial)
	}
	if p == nil {
		p = &position{id: known.Trial}
	}
	var err error
	head := artifacts.Record[artifacts.Head]{Link: p.link, Value: p.head}
	if head.Number < known.Head {
		head, err = heads.Get(ctx, known.Head)
	}
	if err == nil {
		head, err = heads.Since(ctx, head)
	}
	p.link, p.head = head.Link, head.Value
	return p, err
}

func (s *Session) status(p *position) Status {
	progress := p.head.Progress
	return Status{Trial: p.id, Head: p.link.Number, Next: s.batch.Next(s.plan, p.id, p.head), Evaluations: progress.Evaluations, Best: progress.Best, Digest: progress.Digest}
}
