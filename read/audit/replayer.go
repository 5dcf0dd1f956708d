package audit

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/replay"
)

// replayer recomputes parts of one trial.
type replayer struct {
	replay.Restorer
	trial *Trial
	// picked says which of the trial's steps to simulate.
	picked []bool

	done  Replayed
	noise []float64
}

func (p *replayer) run(ctx context.Context) error {
	var checkpoint *replay.Checkpoint
	var before artifacts.Head
	for _, record := range p.trial.heads {
		head, key := record.Value, p.Batch.Heads(p.trial.id).Key(record.Number)
		hasBest := before.Progress.Evaluations < p.best() && p.best() <= head.Progress.Evaluations
		if hasBest || slices.Contains(p.picked[before.Steps:head.Steps], true) {
			var err error
			if checkpoint, err = p.Restore(ctx, p.trial.id, record.Number-1, checkpoint); err != nil {
				return err
			}
			if err := p.segment(ctx, checkpoint.Trial, key, head, p.picked[before.Steps:head.Steps]); err != nil {
				return err
			}
			checkpoint.At = record.Link
		} else if head.Steps == before.Steps && (head.Progress != before.Progress || head.AtRow != before.AtRow) {
			return damage(key, "moves the trial without a step")
		}
		if head.Final != nil && (before.Final == nil || *head.Final != *before.Final || head.Steps != before.Steps) {
			var err error
			if checkpoint, err = p.Restore(ctx, p.trial.id, record.Number, checkpoint); err != nil {
				return err
			}
			if err := p.final(ctx, checkpoint.Trial, key, head); err != nil {
				return err
			}
		}
		if head.HeldOut != nil {
			if err := p.heldOut(ctx, head); err != nil {
				return err
			}
		}
		before = head
	}
	return nil
}

// best returns the number of the evaluation that gave the trial's best fitness.
func (p *replayer) best() int { return p.trial.heads[len(p.trial.heads)-1].Value.Progress.Champion }

// segment takes a head's steps again, and holds all that they produce against what is stored.
func (p *replayer) segment(ctx context.Context, t *trial.Trial, key string, head artifacts.Head, picked []bool) error {
	b := p.Batch
	stored, err := readSegment(ctx, b, head)
	if err != nil {
		return err
	}
	var again segment
	var step logbook.Step
	for i, logged := range stored.log {
		requests := t.Plan()
		if len(requests) < len(logged.Entries) || len(logged.Entries) == 0 && len(requests) > 0 {
			return p.differs(head.Log.Key(b), "a step has %d evaluations, and the trial asks for %d", len(logged.Entries), len(requests))
		}
		results, err := p.simulate(ctx, head.Log.Key(b), requests[:len(logged.Entries)], logged, picked[i])
		if err != nil {
			return err
		}
		if step, err = t.ApplyContext(ctx, results); err != nil {
			return err
		}
		if !artifacts.Same(b.NewStep(step, results), logged) {
			return p.differs(head.Log.Key(b), "the %s step that ends with evaluation %d logs other genomes, seeds or predictions", step.Phase, t.Progress().Evaluations)
		}
		if step.Row != nil {
			if n := len(again.curve); n < len(stored.curve) {
				step.Row.Report, stored.curve[n].Report = nil, nil // It is no result, and a release may add to it.
			}
			again.curve = append(again.curve, *step.Row)
		}
		if step.Champion != nil {
			again.champions = append(again.champions, *step.Champion)
		}
		if picked[i] {
			p.done.Steps++
		}
	}
	switch {
	case !artifacts.Same(again.curve, stored.curve):
		return p.differs(head.Curve.Key(b), "the curve has other rows")
	case !artifacts.Same(again.champions, stored.champions):
		return p.differs(head.Champions.Key(b), "the champions are other networks")
	case t.Progress() != head.Progress || t.Phase() != head.Phase || (step.Row != nil) != head.AtRow:
		return p.differs(key, "the trial stands elsewhere after its steps")
	case head.Snapshot == "":
		return nil
	}
	kept, err := head.Snapshot.Get(ctx, b)
	if err != nil || !trial.Restorable(kept) {
		return err // Nothing is ever restored from a snapshot of another layout.
	}
	snapshot, _, err := t.SnapshotApart()
	if err == nil && !bytes.Equal(snapshot, kept) {
		return p.differs(head.Snapshot.Key(b), "the trial's state is another")
	}
	return err
}

// simulate returns the results to go on with. Those not simulated again are the log's.
func (p *replayer) simulate(ctx context.Context, key string, requests []evolve.Request, logged artifacts.Step, whole bool) ([]evolve.Result, error) {
	from, to := 0, len(requests)
	if !whole && !logged.Resimulate {
		if from = slices.IndexFunc(logged.Entries, func(e artifacts.Entry) bool { return e.Number == p.best() }); from < 0 {
			return artifacts.Results(logged.Entries), ctx.Err()
		}
		to = from + 1
	}
	fresh, err := p.Simulate(ctx, requests[from:to])
	if err != nil {
		return nil, err
	}
	p.done.Evaluations += len(fresh)
	if i := p.firstDifference(fresh, logged.Entries[from:to]); i >= 0 {
		entry := logged.Entries[from+i]
		return nil, p.differs(key, "evaluation %d is logged as %v in %d steps, and gives %v in %d", entry.Number, entry.Fitness, entry.Steps, fresh[i].Fitness, fresh[i].Steps)
	}
	results := artifacts.Results(logged.Entries)
	if p.Batch.Repeats() {
		copy(results[from:], fresh)
	}
	return results, ctx.Err()
}

// final runs the race again. It goes by the stored results, which is all that a noisy simulator allows.
func (p *replayer) final(ctx context.Context, t *trial.Trial, key string, head artifacts.Head) error {
	b, stated := p.Batch, *head.Final
	left, err := stated.Results.Get(ctx, b)
	if err != nil {
		return err
	}
	race, err := t.FinalWithin(b.Experiment.Final, b.Under(p.trial.planOf(head)).Quota().Final, func(requests []evolve.Request) ([]evolve.Result, error) {
		if len(requests) > len(left) {
			return nil, p.differs(key, "the final has more episodes than are stored")
		}
		stored := left[:len(requests)]
		left = left[len(requests):]
		fresh, err := p.Simulate(ctx, requests)
		if err != nil {
			return nil, err
		}
		p.done.Final += len(fresh)
		if i := p.firstDifference(fresh, stored); i >= 0 {
			return nil, p.differs(stated.Results.Key(b), "episode %d of the final is stored as %v, and gives %v", stored[i].Number, stored[i].Fitness, fresh[i].Fitness)
		}
		if b.Repeats() {
			return fresh, nil
		}
		return artifacts.Results(stored), nil
	})
	if err == nil && !sameFigures(artifacts.FinalOf(race), stated) {
		return p.differs(key, "the final has other finalists, or another winner")
	}
	return err
}

func (p *replayer) heldOut(ctx context.Context, head artifacts.Head) error {
	b := p.Batch
	controller, err := b.Controller(ctx, head)
	if err != nil {
		return err
	}
	stored, err := head.HeldOut.Results.Get(ctx, b)
	if err != nil {
		return err
	}
	episodes := b.HeldOutRequests(p.trial.id, controller, head.Progress.Stage, len(stored))
	fresh, err := p.Simulate(ctx, heldout.Requests(b.Experiment.Problem, "", episodes))
	if err != nil {
		return err
	}
	p.done.HeldOut += len(fresh)
	if i := p.firstDifference(fresh, stored); i >= 0 {
		return p.differs(head.HeldOut.Results.Key(b), "held-out episode %d is stored as %v, and gives %v", i+1, stored[i].Fitness, fresh[i].Fitness)
	}
	return p.recordings(ctx, head.HeldOut.Recordings, episodes, heldout.Test{Own: fresh}.Seen())
}

// recordings leaves a trace's info out, since that may hold the time of day, and its names, which a later release may add.
func (p *replayer) recordings(ctx context.Context, ref artifacts.Ref[[]artifacts.Recording], episodes []evolve.Request, seen *envs.Ranges) error {
	recordings, err := ref.Get(ctx, p.Batch)
	if err != nil || !p.Batch.Repeats() {
		return err
	}
	for _, stored := range recordings {
		results, err := p.Simulate(ctx, p.Batch.TestRequests(stored.Policy, episodes[:len(stored.Entries)]))
		if err != nil {
			return err
		}
		fresh := artifacts.RecordingOf(stored.Policy, results, stored.Traced)
		if fresh.Trace != nil && stored.Trace != nil {
			fresh.Trace, stored.Trace = bare(fresh.Trace), bare(stored.Trace)
		}
		if stored.Seen != nil {
			fresh.Seen = seen
		}
		if !artifacts.Same(fresh, stored) {
			return p.differs(ref.Key(p.Batch), "the %.40q controller plays the held-out episodes differently", cmp.Or(stored.Policy, "trained"))
		}
	}
	return nil
}

func bare(t *evolve.Trace) *evolve.Trace {
	unnamed := func(all []evolve.Series) (values []evolve.Series) {
		for _, s := range all {
			values = append(values, evolve.Series{Values: s.Values})
		}
		return values
	}
	return &evolve.Trace{Observations: unnamed(t.Observations), Actions: unnamed(t.Actions), Rewards: t.Rewards}
}

// firstDifference is −1 if there is none. A noisy simulator's differences are only noted.
func (p *replayer) firstDifference(fresh []evolve.Result, stored []artifacts.Entry) int {
	for i, now := range fresh {
		was := stored[i]
		if !p.Batch.Repeats() {
			if !now.Failed && !was.Failure() {
				p.noise = append(p.noise, now.Fitness-was.Fitness)
			}
		} else if now.Fitness != was.Fitness || now.Steps != was.Steps || now.Rate != was.Rate || now.Failed != was.Failed || !artifacts.Same(now.Safety, was.Safety) {
			return i
		}
	}
	return -1
}

func (p *replayer) differs(key, format string, args ...any) error {
	return damage(key, "does not reproduce: in %q trial %d, "+format, append([]any{p.trial.Variant, p.trial.Number}, args...)...)
}
