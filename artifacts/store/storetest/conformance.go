// Package storetest holds the tests that every store must pass, and a store
// that fails on request.
package storetest

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/evolane/evolane/artifacts/store"
)

// Conformance tests the contract of [store.Store]. Open returns an empty store.
func Conformance(t *testing.T, open func(t *testing.T) store.Store) {
	t.Helper()
	for name, test := range map[string]func(*testing.T, store.Store){
		"round trip": roundTrip, "one winner": oneWinner, "list and delete": listAndDelete,
		"probe": func(t *testing.T, s store.Store) { must(t, store.Probe(t.Context(), s)) },
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func roundTrip(t *testing.T, s store.Store) {
	if _, err := s.Get(t.Context(), "a/absent"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("Get of an absent key: %v", err)
	}
	for key, data := range map[string][]byte{"a/empty": {}, "a/b/small": {0, 1}, "large": bytes.Repeat([]byte("xyz"), 7<<20)} {
		must(t, s.Create(t.Context(), key, data))
		if err := s.Create(t.Context(), key, []byte("other")); !errors.Is(err, store.ErrExists) {
			t.Errorf("second Create of %s: %v", key, err)
		}
		got, err := s.Get(t.Context(), key)
		must(t, err)
		if !bytes.Equal(got, data) {
			t.Errorf("%s came back with %d bytes, not %d", key, len(got), len(data))
		}
	}
}

func oneWinner(t *testing.T, s store.Store) {
	for _, key := range []string{"r/1", "r/2", "r/3", "s/1", "t/u/1"} {
		var racers sync.WaitGroup
		outcomes := make([]error, 8)
		for i := range outcomes {
			racers.Go(func() { outcomes[i] = s.Create(t.Context(), key, []byte{byte(i)}) })
		}
		racers.Wait()
		stored, err := s.Get(t.Context(), key)
		must(t, err)
		for i, err := range outcomes {
			if won := i == int(stored[0]); won && err != nil || !won && !errors.Is(err, store.ErrExists) {
				t.Errorf("%s holds racer %d's data, and racer %d got %v", key, stored[0], i, err)
			}
		}
	}
}

func listAndDelete(t *testing.T, s store.Store) {
	for _, key := range []string{"d/b", "d/a", "d/c/1", "d/c/2", "d/cc", "dd/x"} {
		must(t, s.Create(t.Context(), key, []byte(key)))
	}
	expect := func(folder string, want ...string) {
		t.Helper()
		got, err := s.List(t.Context(), folder)
		must(t, err)
		if !slices.Equal(got, want) {
			t.Errorf("List(%q) = %q, want %q", folder, got, want)
		}
	}
	expect("d/", "a", "b", "c/", "cc")
	expect("absent/")
	for _, key := range []string{"d/c/", "d/a", "d/absent", "absent/"} {
		must(t, s.Delete(t.Context(), key))
	}
	expect("d/", "b", "cc")
	must(t, s.Delete(t.Context(), "d/"))
	expect("d/")
	expect("dd/", "x")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
