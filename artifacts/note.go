package artifacts

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment/provenance"
)

// Note records what has been learnt of a user's simulator since its [Survey]. The last one says all.
type Note struct {
	Time   time.Time         `json:"time"`
	Origin provenance.Origin `json:"origin"`
	// Files are the user's own, as they last gave the batch's results.
	Files []File `json:"files,omitempty"`
	// Noise says how two runs of one episode differed, if any have.
	Noise string `json:"noise,omitempty"`
	// Retries counts failures that a retry got past, and Failure is the last of them.
	Retries int    `json:"retries,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// File is one that a user's simulator loads.
type File struct {
	// Path has slashes. Unless it is absolute, it starts from the simulator's folder.
	Path string `json:"path"`
	Hash Hash   `json:"hash"`
	// Copy is empty if the batch does not hold the file, and Omitted then says why.
	Copy       Ref[[]byte] `json:"copy,omitempty"`
	Omitted    string      `json:"omitted,omitempty"`
	Executable bool        `json:"executable,omitempty"`
}

// Mode returns the permissions for a copy of the file.
func (f File) Mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// Notes returns the history of the batch's simulator. A built-in task has none.
func (b *Batch) Notes() Sequence[Note] { return sequence[Note](b, "simulator/") }

// Note returns the last note as this process knows it.
func (b *Batch) Note() Note {
	if note := b.note.Load(); note != nil {
		return *note
	}
	return Note{}
}

// Noise says how the batch's simulator failed to repeat itself, or "" if it never has.
func (b *Batch) Noise() string {
	if survey := b.Manifest.Survey; survey != nil && survey.Difference != "" {
		return survey.Difference
	}
	return b.Note().Noise
}

// AssumeNoise makes this process treat the simulator as noisy, and stores nothing.
func (b *Batch) AssumeNoise(difference string) {
	note := b.Note()
	note.Noise = difference
	b.note.Store(&note)
}

// AddNote appends a changed copy of the last note. Change runs again if another writer was first.
func (b *Batch) AddNote(ctx context.Context, change func(*Note)) error {
	b.noting.Lock()
	defer b.noting.Unlock()
	for {
		last, err := b.Notes().Last(ctx)
		if err != nil {
			return err
		}
		note := last.Value
		change(&note)
		note.Time, note.Origin = time.Now().UTC(), provenance.Here()
		if _, err = b.Notes().Append(ctx, last.Link, note); err == nil {
			b.note.Store(&note)
		}
		if !errors.Is(err, store.ErrExists) {
			return err
		}
	}
}

// ReadNote brings [Batch.Note] up to date.
func (b *Batch) ReadNote(ctx context.Context) error {
	if !b.HasOutsideSimulator() {
		return nil
	}
	last, err := b.Notes().Last(ctx)
	b.note.Store(&last.Value)
	return err
}
