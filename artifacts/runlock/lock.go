// Package runlock tells whether a process is running a batch from a data folder.
// The operating system drops the lock when that process ends, however it does.
package runlock

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/evolane/evolane/artifacts/store"
)

// ErrHeld says that another process runs the batch.
var ErrHeld = errors.New("it is running in another process")

// Folder returns where a batch's lock and its embedded Temporal database live.
// Nothing in it is part of the store.
func Folder(data, id string) string { return filepath.Join(data, "temporal", id) }

// Database returns the folder of the embedded server's database.
func Database(data, id string) string { return filepath.Join(Folder(data, id), "database") }

func path(data, id string) string { return filepath.Join(Folder(data, id), "lock") }

// Acquire takes a batch's lock, and returns the function that gives it back.
func Acquire(ctx context.Context, data, id string) (release func(), err error) {
	if err := errors.Join(store.Files(data).Make(), os.MkdirAll(Folder(data, id), 0o777)); err != nil {
		return nil, err
	}
	// A reader holds the lock for an instant, and so does a process that is being killed.
	patience, cancel := context.WithTimeout(ctx, time.Second/2)
	defer cancel()
	lock := flock.New(path(data, id), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(patience, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrHeld
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Held says whether a process holds a batch's lock.
func Held(data, id string) bool {
	lock := flock.New(path(data, id), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func sessionFile(data, id string) string { return filepath.Join(Folder(data, id), "session") }

// NoteSession records which session the lock's holder has started.
func NoteSession(data, id, session string) error {
	return os.WriteFile(sessionFile(data, id), []byte(session), 0o666)
}

// StartedHere says that a session was started under this folder's lock, and so has ended if that is free.
func StartedHere(data, id, session string) bool {
	noted, err := os.ReadFile(sessionFile(data, id))
	return err == nil && string(noted) == session
}
