// Package store keeps bytes under keys, in plain files or in S3.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
)

// Store is safe for concurrent use, also by many processes. Keys are paths with
// forward slashes. A folder is a key that ends in a slash.
type Store interface {
	// Create writes data under a new key, whole or not at all, and returns once
	// it is durable. Of racing calls one wins, and the others get [ErrExists].
	Create(ctx context.Context, key string, data []byte) error
	// Get returns what a key holds, or [ErrNotFound].
	Get(ctx context.Context, key string) ([]byte, error)
	// List returns the names directly in a folder, sorted. Those of folders end
	// in a slash. A folder that does not exist is empty.
	List(ctx context.Context, folder string) ([]string, error)
	// Delete removes a key, or a folder with all that is in it. It need not exist.
	Delete(ctx context.Context, key string) error
	// String says where the store is. It holds no secret.
	String() string
}

// Errors that stores wrap.
var (
	ErrExists   = errors.New("it already exists")
	ErrNotFound = errors.New("it does not exist")
	// ErrUnavailable says that the same call may succeed later.
	ErrUnavailable = errors.New("the store is not available")
	// ErrCredentials says that the fault is with this process's credentials, so others may be fine.
	ErrCredentials = errors.New("check the credentials")
)

// Probe checks that a store can be written, and that it never overwrites a key.
func Probe(ctx context.Context, s Store) error {
	key := "probe-" + rand.Text()
	if err := s.Create(ctx, key, []byte("first")); err != nil {
		return fmt.Errorf("cannot write to %q: %w", s, err)
	}
	second := s.Create(ctx, key, []byte("second"))
	if err := s.Delete(ctx, key); err != nil {
		return fmt.Errorf("cannot delete from %q: %w", s, err)
	}
	switch {
	case second == nil:
		return fmt.Errorf("%q overwrote a key in spite of If-None-Match, so two workers could fork a trial there", s)
	case !errors.Is(second, ErrExists):
		return fmt.Errorf("cannot write to %q: %w", s, second)
	}
	return nil
}
