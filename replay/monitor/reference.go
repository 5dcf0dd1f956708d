package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/replay"
	"github.com/evolane/evolane/rollout"
)

// reference is an evaluation whose outcome is on record, so that a simulator can be held to it.
type reference struct {
	request evolve.Request
	outcome artifacts.Outcome
	// pristine says that it came from a simulator that had played nothing before, and was confirmed.
	pristine bool
	// rebuild, if set, says that the request is the likely one, and finds the true one at a cost.
	rebuild func(context.Context) (evolve.Request, error)
}

// collector gathers a batch's references, up to a number and a time.
type collector struct {
	batch  *artifacts.Batch
	runner *rollout.Runner
	most   int
	until  time.Time
	found  []reference
}

// findReferences returns up to most references, those that tell the most and cost the least first: the
// survey's probe, each trial's champion, and then the trials' logs from their start.
func findReferences(ctx context.Context, b *artifacts.Batch, runner *rollout.Runner, most int) ([]reference, error) {
	c := &collector{batch: b, runner: runner, most: most, until: time.Now().Add(patience)}
	if outcome := b.Manifest.Survey.Probe; outcome != nil && outcome.Fitness != evolve.FailedFitness {
		c.found = append(c.found, reference{request: probe(rollout.Problem(runner.Task())), outcome: *outcome, pristine: true})
	}
	if c.enough() {
		return c.found, nil
	}
	begun, err := b.Begun(ctx)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(begun))
	sources := []func(context.Context, artifacts.TrialID) error{c.addChampion, c.addLog}
	if len(c.found) == 0 {
		sources = slices.Insert(sources, 0, c.addFirst)
	}
	for _, add := range sources {
		for _, name := range names {
			var id artifacts.TrialID
			if _, err := fmt.Sscanf(name, "%d-%d", &id.Variant, &id.Number); err != nil || c.enough() || id.Variant < 0 || id.Variant >= len(b.Experiment.Variants) {
				continue
			}
			// Damage is for the audit to name, and for the trial that needs what is damaged.
			if err := add(ctx, id); err != nil && !artifacts.IsDamage(err) {
				return nil, err
			}
		}
	}
	return c.found, nil
}

func (c *collector) enough() bool {
	return len(c.found) >= c.most || len(c.found) >= fewest && time.Now().After(c.until)
}

// add leaves out failures, since a crash need not repeat.
func (c *collector) add(r reference, entry artifacts.Entry) {
	if len(c.found) < c.most && !entry.Failure() {
		r.outcome = artifacts.OutcomeOf(artifacts.Results([]artifacts.Entry{entry})[0])
		c.found = append(c.found, r)
	}
}

// addFirst lets a trial's first evaluation stand in for a probe that is not on record.
func (c *collector) addFirst(ctx context.Context, id artifacts.TrialID) error {
	one := *c
	one.most = 1
	err := one.addLog(ctx, id)
	c.found = one.found
	return err
}

// addChampion takes a held-out episode if there is one, and else the evaluation that crowned the champion.
func (c *collector) addChampion(ctx context.Context, id artifacts.TrialID) error {
	b := c.batch
	last, err := b.Heads(id).Last(ctx)
	if err != nil {
		return err
	}
	head := last.Value
	champion, err := b.Champion(ctx, head)
	if champion == nil {
		return err
	}
	if head.HeldOut != nil {
		controller, err := b.Controller(ctx, head)
		entries, unread := head.HeldOut.Results.Get(ctx, b)
		if err = errors.Join(err, unread); err != nil {
			return err
		}
		requests := b.HeldOutRequests(id, controller, head.Progress.Stage, len(entries))
		if i := slices.IndexFunc(entries, func(e artifacts.Entry) bool { return !e.Failure() }); i >= 0 && i < len(requests) {
			c.add(reference{request: requests[i]}, entries[i])
			return nil
		}
	}
	settings := b.Experiment.Variants[id.Variant].Settings
	request := evolve.Request{Genome: champion.Genome, Seed: champion.Seed, Episodes: settings.Episodes, Stage: champion.Stage}
	if champion.Born != nil {
		request.Genome, request.Learning, request.WeightLimit = champion.Born, registry.Section[evolve.Learning](settings, "learning"), registry.Section[evolve.Mutation](settings, "mutation").WeightLimit
	}
	at, err := findEvaluation(ctx, b, id, last.Number, champion.Number)
	if at == nil {
		return err
	}
	entry := at.steps[len(at.steps)-1].Entries[at.index]
	if entry.Transitions != nil {
		request.Episodes = 1 // Only a single episode is recorded.
	}
	c.add(reference{request: request, rebuild: at.request}, entry)
	return nil
}

// place is where an evaluation is logged.
type place struct {
	batch *artifacts.Batch
	trial artifacts.TrialID
	head  int
	// steps are the head's up to the evaluation's, in which it has the index.
	steps []artifacts.Step
	index int
}

// findEvaluation searches so many heads, and returns nil if they lack it.
func findEvaluation(ctx context.Context, b *artifacts.Batch, id artifacts.TrialID, heads, number int) (*place, error) {
	var holder artifacts.Record[artifacts.Head]
	var failure error
	sort.Search(heads, func(i int) bool {
		head, err := b.Heads(id).Get(ctx, i+1)
		failure = cmp.Or(failure, err)
		if head.Value.Progress.Evaluations < number {
			return false
		}
		holder = head
		return true
	})
	log, err := holder.Value.Log.Get(ctx, b)
	for n, step := range log {
		if i := slices.IndexFunc(step.Entries, func(e artifacts.Entry) bool { return e.Number == number }); i >= 0 {
			return &place{b, id, holder.Number, log[:n+1], i}, nil
		}
	}
	return nil, cmp.Or(failure, err)
}

// request restores the trial, to see what it asked for.
func (p *place) request(ctx context.Context) (evolve.Request, error) {
	restorer := fromLog(p.batch)
	checkpoint, err := restorer.Restore(ctx, p.trial, p.head-1, nil)
	for i := 0; err == nil && i < len(p.steps)-1; i++ {
		err = restorer.Replay(ctx, checkpoint.Trial, p.steps[i])
	}
	if err != nil {
		return evolve.Request{}, err
	}
	if requests := checkpoint.Trial.Plan(); p.index < len(requests) {
		return requests[p.index], nil
	}
	return evolve.Request{}, &artifacts.DamageError{Key: p.batch.Heads(p.trial).Key(p.head), Problem: "logs an evaluation that the trial does not ask for"}
}

// fromLog returns a restorer that runs no simulator. The log of a user's own holds all results whole.
func fromLog(b *artifacts.Batch) replay.Restorer {
	return replay.Restorer{Batch: b, Skipped: func(error) {}, Simulate: func(context.Context, []evolve.Request) ([]evolve.Result, error) {
		return nil, &artifacts.DamageError{Key: b.Folder(), Problem: "has a log that leaves out results of a user's simulator"}
	}}
}

// addLog breeds the trial again from its start, as the log holds no genomes.
func (c *collector) addLog(ctx context.Context, id artifacts.TrialID) error {
	if c.enough() {
		return nil
	}
	b := c.batch
	t, err := trial.New(b.Experiment.Config(id.Variant, id.Number), nil)
	if err != nil {
		return err
	}
	for number := 1; ; number++ {
		head, err := b.Heads(id).Get(ctx, number)
		if artifacts.IsMissing(err) {
			return nil
		} else if err != nil {
			return err
		}
		log, err := head.Value.Log.Get(ctx, b)
		if err != nil {
			return err
		}
		for _, step := range log {
			requests := t.Plan()
			for i := range min(len(requests), len(step.Entries)) {
				c.add(reference{request: requests[i]}, step.Entries[i])
			}
			if c.enough() {
				return nil
			}
			if err := fromLog(b).Replay(ctx, t, step); err != nil {
				return err
			}
		}
	}
}
