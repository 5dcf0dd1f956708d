package artifacts

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/provenance"
)

// Errors about a batch's name.
var (
	ErrNoBatch   = errors.New("no batch has the name")
	ErrNameInUse = errors.New("a batch already has the name")
	ErrBadName   = errors.New("a name has 1 to 80 letters, digits, dots, hyphens and underscores, and starts and ends with a letter or digit")
)

var (
	validName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,78}[A-Za-z0-9])?$`)
	validID   = regexp.MustCompile(`^[a-z2-7]{16}$`)
)

// Manifest is the record that brings a batch into being. It never changes.
type Manifest struct {
	Name string `json:"name"`
	// ID names the batch's folder, workflows and task queue.
	ID      string    `json:"id"`
	Created time.Time `json:"created"`
	// Experiment is kept as written, because every chain of records starts from its hash.
	Experiment json.RawMessage      `json:"experiment"`
	Origin     provenance.Origin    `json:"origin"`
	Behaviour  provenance.Behaviour `json:"behaviour"`
	// Survey is nil for a built-in task.
	Survey *Survey `json:"survey,omitempty"`
	// DigestVersion says what the batch's digest covers: see [Batch.Digest].
	DigestVersion int `json:"digest_version,omitempty"`
	// Imported is the number of the event that brought the batch into this store, or 0.
	Imported int `json:"imported,omitempty"`
}

// Batch is a named run of an experiment in a store.
type Batch struct {
	Store    store.Store
	Manifest Manifest
	// Experiment is as the batch was first run. Its events hold the current [Plan].
	Experiment experiment.Experiment

	note   atomic.Pointer[Note]
	noting sync.Mutex
}

// CheckName refuses a name that is unfit for a path or in use.
func CheckName(ctx context.Context, s store.Store, name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("name %.100q: %w", name, ErrBadName)
	}
	switch _, err := s.Get(ctx, nameKey(name)); {
	case err == nil:
		return fmt.Errorf("%w %q", ErrNameInUse, name)
	case errors.Is(err, store.ErrNotFound):
		return nil
	default:
		return err
	}
}

// NewID returns an ID that no batch has.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

// Create adds a batch with a single write, so of two with one name the loser changes nothing.
func Create(ctx context.Context, s store.Store, name string, e experiment.Experiment, survey *Survey) (*Batch, error) {
	settings, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	b, err := Attach(s, Manifest{
		Name: name, ID: NewID(), Created: time.Now().UTC(), Experiment: settings,
		Origin: provenance.Here(), Behaviour: provenance.BehaviourOf(e.Spec, e.Variants), Survey: survey, DigestVersion: digestVersion,
	})
	if err != nil {
		return nil, err
	}
	return b, b.Publish(ctx)
}

// Attach returns the batch that a manifest describes, whether or not its name is published.
func Attach(s store.Store, manifest Manifest) (*Batch, error) {
	if !validName.MatchString(manifest.Name) {
		return nil, fmt.Errorf("name %.100q: %w", manifest.Name, ErrBadName)
	}
	b := &Batch{Store: s, Manifest: manifest}
	err := json.Unmarshal(manifest.Experiment, &b.Experiment)
	if err != nil || !validID.MatchString(manifest.ID) || len(b.Experiment.Variants) == 0 {
		return nil, &DamageError{b.Key(), "does not describe a batch"}
	}
	return b, nil
}

// Publish writes the manifest under the batch's name.
func (b *Batch) Publish(ctx context.Context) error {
	_, err := createRecord(ctx, b.Store, b.Key(), "", b.Manifest)
	if errors.Is(err, store.ErrExists) {
		return fmt.Errorf("%w %q", ErrNameInUse, b.Manifest.Name)
	}
	return err
}

// Open returns the named batch.
func Open(ctx context.Context, s store.Store, name string) (*Batch, error) {
	if !validName.MatchString(name) {
		return nil, fmt.Errorf("name %.100q: %w", name, ErrBadName)
	}
	data, err := s.Get(ctx, nameKey(name))
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%w %q in %s", ErrNoBatch, name, s)
	} else if err != nil {
		return nil, err
	}
	record, err := parseRecord[Manifest](nameKey(name), data)
	if err != nil {
		return nil, err
	}
	// Some file systems ignore case.
	if !strings.EqualFold(record.Value.Name, name) {
		return nil, &DamageError{nameKey(name), fmt.Sprintf("belongs to batch %q", record.Value.Name)}
	}
	b, err := Attach(s, record.Value)
	if err == nil {
		err = b.ReadNote(ctx)
	}
	return b, err
}

// Names returns the names of a store's batches, sorted.
func Names(ctx context.Context, s store.Store) ([]string, error) {
	names, err := s.List(ctx, "names/")
	return slices.DeleteFunc(names, func(name string) bool { return !validName.MatchString(name) }), err
}

// FindLostManifest reports damage if a batch's folder is there though its name is not.
func FindLostManifest(ctx context.Context, s store.Store, name string) error {
	folders, err := s.List(ctx, "batches/")
	if err != nil {
		return err
	}
	return Each(ctx, len(folders), func(ctx context.Context, i int) error {
		last, err := Sequence[Event]{store: s, folder: "batches/" + folders[i] + "events/"}.Last(ctx)
		if err == nil && last.Value.Name == name && last.Value.Kind != Deleted {
			return missing(nameKey(name))
		}
		return nil // Another batch's damage is not this one's.
	})
}

// Delete removes the batch. Its name goes after its trials, so that a deletion
// that was cut short can be repeated.
func (b *Batch) Delete(ctx context.Context) error {
	for _, key := range []string{b.Folder() + "trials/", b.objects(), b.Folder() + "episodes/", b.Key(), b.Folder()} {
		if err := b.Store.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// Key returns the key of the batch's manifest.
func (b *Batch) Key() string { return nameKey(b.Manifest.Name) }

// Folder returns the folder with all of the batch but its manifest.
func (b *Batch) Folder() string { return "batches/" + b.Manifest.ID + "/" }

func (b *Batch) objects() string { return b.Folder() + "objects/" }

func nameKey(name string) string { return "names/" + name }

// sequence ties a folder's chain to the experiment and to its place in the batch,
// but not to the batch's name or ID, which an import changes.
func sequence[T any](b *Batch, folder string) Sequence[T] {
	return Sequence[T]{b.Store, b.Folder() + folder, Sum(append([]byte(folder), b.Manifest.Experiment...))}
}
