package audit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/artifacts"
)

// ledger adds up a trial's log, to hold each head and row against.
type ledger struct {
	batch *artifacts.Batch
	plan  artifacts.Plan
	trial *Trial

	counts counts
	steps  int
	spent  map[strategy.Phase]int
	// evaluations is indexed by number − 1.
	evaluations []evaluation
	champion    *logbook.Champion
	champions   artifacts.Ref[[]logbook.Champion]
	// exhausted says that a row has reached the budget.
	exhausted bool
}

// counts is the part of a trial's progress that follows from the log alone.
type counts struct {
	evaluations, steps, failures int
	digest                       string
	logbook.Tally
}

func countsOf(p logbook.Progress) counts {
	return counts{p.Evaluations, p.Steps, p.Failures, p.Digest, p.Tally}
}

type evaluation struct {
	*artifacts.Entry
	phase strategy.Phase
}

// verifyTrial returns what it has learnt of a trial even with an error.
func verifyTrial(ctx context.Context, b *artifacts.Batch, id artifacts.TrialID, plans []artifacts.Plan) (t *Trial, err error) {
	v, plan := b.Experiment.Variants[id.Variant], plans[len(plans)-1]
	t = &Trial{Variant: v.Label, Algorithm: v.Algorithm, Seed: b.Experiment.Seed, Number: id.Number, id: id, plans: plans}
	if t.heads, err = b.Heads(id).All(ctx); err != nil {
		return t, err
	}
	l := &ledger{batch: b, plan: plan, trial: t, spent: map[strategy.Phase]int{}}
	for _, head := range t.heads {
		if err := l.add(ctx, b.Heads(id).Key(head.Number), head.Value); err != nil {
			return t, err
		}
		t.advancedBy(head.Value)
		t.Done = b.Done(plan, id, head.Value)
	}
	t.Digest, t.Spent, t.Descent = l.counts.digest, l.spent, l.descent()
	return t, nil
}

// planOf returns the plan that a head was written under. A session that is not on record is reported elsewhere.
func (t *Trial) planOf(head artifacts.Head) artifacts.Plan {
	return t.plans[min(max(head.Session, 0), len(t.plans)-1)]
}

func (t *Trial) advancedBy(head artifacts.Head) {
	stretch := Stretch{Origin: head.Origin, Session: head.Session, To: head.Progress.Evaluations}
	if n := len(t.Stretches); n > 0 {
		last := &t.Stretches[n-1]
		if last.Origin == stretch.Origin && last.Session == stretch.Session {
			last.To = stretch.To
			return
		}
		if stretch.From = last.To; last.Session != stretch.Session && !t.stoppedAt(last.To) {
			t.Interruptions++
		}
	}
	t.Stretches = append(t.Stretches, stretch)
}

// stoppedAt says whether a stopping rule, rather than an interruption, ended the trial there.
func (t *Trial) stoppedAt(evaluations int) bool {
	return slices.ContainsFunc(t.heads, func(h artifacts.Record[artifacts.Head]) bool {
		return h.Value.HeldOut != nil && h.Value.Progress.Evaluations == evaluations
	})
}

// segment holds the objects that a head added.
type segment struct {
	log       []artifacts.Step
	curve     []logbook.Row
	champions []logbook.Champion
}

func readSegment(ctx context.Context, b *artifacts.Batch, head artifacts.Head) (s segment, err error) {
	if s.log, err = head.Log.Get(ctx, b); err != nil {
		return s, err
	}
	if s.curve, err = head.Curve.Get(ctx, b); err != nil {
		return s, err
	}
	s.champions, err = head.Champions.Get(ctx, b)
	return s, err
}

func (l *ledger) add(ctx context.Context, key string, head artifacts.Head) error {
	b := l.batch
	s, err := readSegment(ctx, b, head)
	if err != nil {
		return err
	}
	if err := head.Snapshot.Verify(ctx, b); err != nil {
		return err
	}
	for _, chunk := range head.Chunks {
		if _, err := b.Chunk(ctx, chunk); err != nil {
			return err
		}
	}
	l.trial.objects = append(l.trial.objects, b.ObjectKeys(head)...)

	rows := s.curve
	for _, step := range s.log {
		if l.exhausted {
			return damage(key, "goes on past the budget of %d evaluations", l.plan.Stop.Evaluations)
		}
		if !l.addStep(step) {
			return damage(head.Log.Key(b), "skips or repeats an evaluation after number %d", l.counts.evaluations)
		}
		if len(rows) > 0 && countsOf(rows[0].Progress) == l.counts {
			rows, l.exhausted = rows[1:], l.counts.evaluations >= l.plan.Stop.Evaluations
		}
	}
	if len(rows) > 0 {
		return damage(head.Curve.Key(b), "has a row that does not follow from the log")
	}
	if err := l.addChampions(head.Champions, s.champions); err != nil {
		return err
	}
	switch {
	case countsOf(head.Progress) != l.counts || head.Steps != l.steps || !maps.Equal(head.Spent, l.spent):
		return damage(key, "does not follow from its log")
	case head.LastChampions != l.champions || !l.isChampionOf(head.Progress):
		return damage(key, "does not describe the trial's champion")
	case head.Origin.Numerics != b.Manifest.Behaviour["numerics"]:
		return damage(key, "was made with other numerics than the batch began with")
	}
	return l.checkEnding(ctx, key, head)
}

func (l *ledger) addStep(step artifacts.Step) (inOrder bool) {
	before := l.counts.evaluations
	for i := range step.Entries {
		entry := &step.Entries[i]
		if entry.Number == 0 {
			continue // A curriculum's test is no evaluation.
		}
		if entry.Number != l.counts.evaluations+1 {
			return false
		}
		entry.Learned, entry.Observed, entry.Transitions = nil, nil, nil // A whole trial's would fill the memory.
		l.evaluations = append(l.evaluations, evaluation{entry, step.Phase})
		l.counts.evaluations++
		l.counts.steps += entry.Steps
		if l.counts.Count(entry.Safety); entry.Failure() {
			l.counts.failures++
		}
	}
	l.steps++
	l.spent[step.Phase] += l.counts.evaluations - before
	l.counts.digest = step.Chain(l.counts.digest)
	return true
}

func (l *ledger) addChampions(from artifacts.Ref[[]logbook.Champion], champions []logbook.Champion) (err error) {
	if len(champions) == 0 {
		return nil
	}
	l.champions = from
	if l.champion, err = l.batch.SoundChampion(from, champions[len(champions)-1]); err != nil {
		return err
	}
	c, evaluated := l.champion, l.champion.Genome
	if c.Born != nil && c.Born.Shape != nil && c.Born.Validate() == nil {
		evaluated = c.Born
	}
	if !l.logs(c, evaluated.Hash()) {
		return damage(from.Key(l.batch), "holds a champion that the log does not")
	}
	return nil
}

// logs says whether the evaluations that a champion names are of its genome, and give its fitness.
func (l *ledger) logs(c *logbook.Champion, hash [sha256.Size]byte) bool {
	first, count := c.Number-1, max(1, c.Exam)
	if first < 0 || count > len(l.evaluations)-first || l.evaluations[first].Seed != c.Seed {
		return false
	}
	exam := slices.Clone(l.evaluations[first : first+count])
	for _, number := range c.Earlier {
		if number < 1 || number >= c.Number {
			return false
		}
		exam = append(exam, l.evaluations[number-1])
	}
	var entries []artifacts.Entry
	for _, e := range exam {
		if e.Genome != hash {
			return false
		}
		entries = append(entries, *e.Entry)
	}
	score := evolve.ScoreOf(artifacts.Results(entries))
	return score.Failures < score.Count && score.Fitness == c.Fitness && score.Violations == c.Violations && score.Beyond == c.Beyond
}

func (l *ledger) isChampionOf(p logbook.Progress) bool {
	if l.champion == nil {
		return p.Champion == 0
	}
	nodes, links := l.champion.Genome.Shape.Size()
	return p.Champion == l.champion.Number && p.Best == l.champion.Fitness && p.Unsafe == (l.champion.Violations > 0) && p.Nodes == nodes && p.Links == links
}

func (l *ledger) descent() []Ancestor {
	var line []Ancestor
	if l.champion == nil {
		return nil
	}
	for number, child := l.champion.Number, len(l.evaluations)+1; number >= 1 && number < child; {
		e := l.evaluations[number-1]
		line = append(line, Ancestor{number, e.phase, hex.EncodeToString(e.Genome[:]), e.Seed, e.Fitness, e.Parents[1]})
		number, child = e.Parents[0], number
	}
	slices.Reverse(line)
	return line
}
