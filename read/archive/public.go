package archive

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
)

// Public returns a copy of a batch that can be published, and the keys of the settings that it withholds. It has no
// host name and no error text, and of free text and private files only what include names. The batch stays as it is.
func Public(ctx context.Context, b *artifacts.Batch, include []string) (_ *artifacts.Batch, withheld []string, err error) {
	manifest, withheld, err := b.PublicManifest(include)
	if err != nil {
		return nil, nil, err
	}
	c := copier{from: b, overlay: &overlay{Store: b.Store, written: map[string]map[string][]byte{}, hidden: map[string]bool{}}}
	if c.to, err = artifacts.Attach(c.overlay, manifest); err != nil {
		return nil, nil, err
	}
	// The events are read first, since each counts on records that were written before it.
	events, err := b.Events().All(ctx)
	if err == nil {
		err = c.copyNotes(ctx, include)
	}
	if err == nil {
		err = c.copyHistory(ctx, events)
	}
	if err == nil {
		err = c.to.Publish(ctx)
	}
	if err == nil {
		err = c.to.ReadNote(ctx)
	}
	return c.to, withheld, err
}

// copier writes a batch's records anew, as each holds the hash of the one before.
type copier struct {
	from, to *artifacts.Batch
	overlay  *overlay
}

func rewrite[T any](ctx context.Context, o *overlay, records []artifacts.Record[T], to artifacts.Sequence[T], change func(*T) error) ([]artifacts.Record[T], error) {
	o.hidden[path.Dir(to.Key(1))+"/"] = true
	last := to.Start()
	for i, record := range records {
		err := change(&record.Value)
		if err == nil {
			records[i], err = to.Append(ctx, last, record.Value)
		}
		if err != nil {
			return nil, err
		}
		last = records[i].Link
	}
	return records, nil
}

func withhold(texts ...*string) {
	for _, text := range texts {
		if *text != "" {
			*text = experiment.Withheld
		}
	}
}

func (c copier) copyNotes(ctx context.Context, include []string) error {
	notes, err := c.from.Notes().All(ctx)
	if err != nil {
		return err
	}
	_, err = rewrite(ctx, c.overlay, notes, c.to.Notes(), func(note *artifacts.Note) (err error) {
		withhold(&note.Origin.Host, &note.Failure)
		for i := 0; i < len(note.Files) && err == nil; i++ {
			// The user has seen the file as it is now, and not an earlier version.
			if file := &note.Files[i]; slices.Contains(include, file.Path) && slices.ContainsFunc(c.from.Note().Files, func(now artifacts.File) bool {
				return now.Path == file.Path && now.Hash == file.Hash
			}) {
				err = c.includeFile(ctx, file)
			} else {
				err = c.dropPrivateCopy(ctx, file)
			}
		}
		return err
	})
	return err
}

func (c copier) includeFile(ctx context.Context, file *artifacts.File) error {
	if file.Copy != "" {
		return nil
	}
	if !filepath.IsLocal(file.Path) || strings.ContainsAny(file.Path, `:\`) {
		return fmt.Errorf("%q cannot be included: %s", file.Path, file.Omitted)
	}
	content, err := os.ReadFile(filepath.Join(c.from.Experiment.Task.Directory(), file.Path))
	if err != nil {
		return err
	}
	if artifacts.Sum(content) != file.Hash {
		return fmt.Errorf("%q cannot be included: it has changed since the batch ran with it", file.Path)
	}
	file.Omitted = ""
	file.Copy, err = artifacts.Put(ctx, c.to, content)
	return err
}

// dropPrivateCopy is for copies that an earlier release made, or that came with another archive.
func (c copier) dropPrivateCopy(ctx context.Context, file *artifacts.File) error {
	if file.Copy == "" {
		return nil
	}
	content, err := file.Copy.Get(ctx, c.from)
	if file.Omitted = artifacts.WhyPrivate(file.Path, content); file.Omitted != "" {
		file.Copy = ""
	}
	return err
}

func (c copier) copyHistory(ctx context.Context, events []artifacts.Record[artifacts.Event]) error {
	plan := artifacts.Plan{Trials: c.from.Experiment.Trials}
	if len(events) > 0 {
		plan = events[len(events)-1].Value.Plan
	}
	heads := map[artifacts.TrialID][]artifacts.Record[artifacts.Head]{}
	for _, id := range c.from.Trials(plan) {
		records, err := c.from.Heads(id).All(ctx)
		if err == nil {
			heads[id], err = rewrite(ctx, c.overlay, records, c.to.Heads(id), func(head *artifacts.Head) error {
				withhold(&head.Origin.Host)
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	_, err := rewrite(ctx, c.overlay, events, c.to.Events(), func(event *artifacts.Event) (err error) {
		withhold(&event.Origin.Host, &event.Error)
		if on := event.Scheduler; on != nil {
			withhold(&on.Address, &on.Namespace)
			on.UI = ""
		}
		if event.Digest == "" {
			return nil
		}
		var last []artifacts.Head
		for _, id := range c.to.Trials(event.Plan) {
			number := event.Heads[id.String()].Number
			if number < 1 || number > len(heads[id]) {
				return &artifacts.DamageError{Key: c.from.Heads(id).Key(number), Problem: artifacts.Missing}
			}
			event.Heads[id.String()], last = heads[id][number-1].Link, append(last, heads[id][number-1].Value)
		}
		if c.to.Manifest.DigestVersion != c.from.Manifest.DigestVersion {
			event.Digest, err = c.to.Digest(event.Plan, last)
		}
		return err
	})
	return err
}
