package audit

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
)

// Verify reads every record and object of a batch, and checks their hashes, their
// chains and that each summary follows from the log. It simulates nothing. Damage
// is in the report; an error means that the store could not be read, or that this
// program lacks an algorithm of the batch.
func Verify(ctx context.Context, b *artifacts.Batch) (*Report, error) {
	m := b.Manifest
	// Its settings could not be checked, nor its digest computed.
	if err := provenance.CheckAlgorithms(b.Experiment.Variants); err != nil {
		return nil, err
	}
	r := &Report{Name: m.Name, Problems: []string{}, Settings: m.Experiment, Behaviour: m.Behaviour, batch: b}
	events, err := r.readEvents(ctx)
	if err == nil {
		err = r.readNotes(ctx)
	}
	if err != nil {
		return r, r.note(err)
	}
	ids, plans := b.Trials(r.Plan), []artifacts.Plan{{Stop: b.Experiment.Stop}}
	for _, event := range events {
		plans = append(plans, event.Value.Plan)
	}
	r.Trials = make([]*Trial, len(ids))
	failures, err := artifacts.Gather(ctx, len(ids), func(ctx context.Context, i int) (failure error, _ error) {
		r.Trials[i], failure = verifyTrial(ctx, b, ids[i], plans)
		return failure, nil
	})
	if err == nil {
		err = r.note(failures...)
	}
	if err != nil {
		return nil, err
	}
	r.listEvents(events)
	r.Records = 1 + len(events) + len(r.Notes)
	for _, t := range r.Trials {
		r.Records += len(t.heads)
	}
	r.Objects = len(r.Keys()) + 1 - r.Records
	if len(r.Problems) > 0 {
		return r, nil // What follows would only repeat them.
	}
	err = r.note(r.checkSessions(events), r.checkFolders(ctx))
	for _, event := range events {
		if event.Value.Digest != "" && err == nil {
			err = r.note(r.checkFinish(event))
		}
	}
	if len(r.Problems) == 0 {
		r.Digest = r.last.Value.Digest
	}
	return r, err
}

func (r *Report) readEvents(ctx context.Context) ([]artifacts.Record[artifacts.Event], error) {
	b := r.batch
	if err := b.Experiment.Validate(); err != nil {
		return nil, damage(b.Key(), "holds settings that are not valid: %v", err)
	}
	events, err := b.Events().All(ctx)
	if err != nil {
		return nil, err
	}
	if len(events) < b.Manifest.Imported {
		return nil, damage(b.Events().Key(len(events)+1), artifacts.Missing)
	}
	r.Plan = artifacts.Plan{Trials: b.Experiment.Trials, Stop: b.Experiment.Stop}
	r.last.Link = b.Events().Start()
	for _, event := range events {
		plan := event.Value.Plan
		if plan.Trials < r.Plan.Trials || plan.HeldOut < r.Plan.HeldOut || plan.Applied(b.Experiment).Validate() != nil {
			return nil, damage(b.Events().Key(event.Number), "drops trials, or holds a plan that is not valid")
		}
		r.Plan, r.last = plan, event
	}
	return events, nil
}

// readNotes checks the history of a user's simulator, and the copies of its files.
func (r *Report) readNotes(ctx context.Context) error {
	b := r.batch
	notes, err := b.Notes().All(ctx)
	if err != nil {
		return err
	}
	if len(notes) < r.last.Value.Notes {
		return damage(b.Notes().Key(len(notes)+1), artifacts.Missing)
	}
	for _, note := range notes {
		r.Notes = append(r.Notes, note.Value)
		for _, file := range note.Value.Files {
			if file.Copy == "" {
				continue
			}
			content, err := file.Copy.Get(ctx, b)
			if err != nil {
				return err
			}
			if artifacts.Sum(content) != file.Hash || !fs.ValidPath(file.Path) {
				return damage(b.Notes().Key(note.Number), "does not describe its copy of %q", file.Path)
			}
		}
	}
	r.DescribeSimulator()
	return nil
}

// DescribeSimulator brings the survey up to date with any noise that has shown since.
func (r *Report) DescribeSimulator() {
	if survey := r.batch.Manifest.Survey; survey != nil {
		r.Survey = new(*survey)
		r.Survey.Difference = r.batch.Noise()
	}
}

func (r *Report) listEvents(events []artifacts.Record[artifacts.Event]) {
	for i, record := range events {
		e := record.Value
		r.Events = append(r.Events, Event{e.Kind, e.Time, e.Origin, e.Plan, e.Error})
		if e.Kind != artifacts.Started || i+1 == len(events) || events[i+1].Value.Kind != artifacts.Started {
			continue
		}
		// The last sign of life is as near to the kill as the store can tell.
		killed := Event{Killed, e.Time, e.Origin, e.Plan, ""}
		for _, t := range r.Trials {
			for _, head := range t.heads {
				if head.Value.Session == record.Number && head.Value.Time.After(killed.Time) {
					killed.Time = head.Value.Time
				}
			}
		}
		r.Events = append(r.Events, killed)
	}
}

// checkSessions finds events that were cut from the end of the history.
func (r *Report) checkSessions(events []artifacts.Record[artifacts.Event]) error {
	for _, t := range r.Trials {
		for _, s := range t.Stretches {
			if s.Session < 1 || s.Session > len(events) {
				return damage(r.batch.Events().Key(s.Session), artifacts.Missing)
			}
		}
	}
	return nil
}

// CheckEnded is for a batch that no process is working on. If all of its trials are done and its session
// has no end, it was killed at the last moment or has lost its last record. The store cannot tell which.
func (r *Report) CheckEnded() {
	if len(r.Problems) == 0 && r.last.Value.Kind == artifacts.Started && !slices.ContainsFunc(r.Trials, func(t *Trial) bool { return !t.Done }) {
		r.Warnings = append(r.Warnings, "all trials are done, but "+r.batch.Events().Key(r.last.Number+1)+
			" with the batch's digest is missing: the batch was killed just before writing it, or it was removed. A resume writes it")
	}
}

// checkFolders finds trials that were run and then left out of the plan.
func (r *Report) checkFolders(ctx context.Context) error {
	begun, err := r.batch.Begun(ctx)
	for _, t := range r.Trials {
		delete(begun, t.id.String())
	}
	if len(begun) > 0 {
		return damage(r.batch.Folder()+"trials/"+slices.Min(slices.Collect(maps.Keys(begun))), "is a trial that the batch's plan leaves out")
	}
	return err
}

// checkFinish recomputes the digest of an event from the heads that it names.
func (r *Report) checkFinish(event artifacts.Record[artifacts.Event]) error {
	b, plan := r.batch, event.Value.Plan
	var heads []artifacts.Head
	for _, t := range r.Trials {
		if t.id.Number > plan.Trials {
			continue
		}
		link := event.Value.Heads[t.id.String()]
		if link.Number < 1 || link.Number > len(t.heads) {
			return damage(b.Heads(t.id).Key(len(t.heads)+1), artifacts.Missing)
		}
		head := t.heads[link.Number-1]
		if head.Hash != link.Hash || !b.Done(plan, t.id, head.Value) {
			return damage(b.Heads(t.id).Key(link.Number), "is not the record that the batch finished with")
		}
		heads = append(heads, head.Value)
	}
	digest, err := b.Digest(plan, heads)
	if err == nil && digest != event.Value.Digest {
		return damage(b.Events().Key(event.Number), "gives the digest %s, and the trials give %s", event.Value.Digest, digest)
	}
	return err
}
