package storetest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/evolane/evolane/artifacts/store"
)

// Memory is a store that tests can copy and damage. Its zero value is empty.
type Memory struct {
	mutex sync.Mutex
	keys  map[string][]byte
}

// Clone returns a store with the same keys.
func (m *Memory) Clone() *Memory {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return &Memory{keys: maps.Clone(m.keys)}
}

// Keys returns all keys, sorted.
func (m *Memory) Keys() []string { return slices.Sorted(maps.Keys(m.Clone().keys)) }

// Overwrite replaces what an existing key holds, as no real store's user can.
func (m *Memory) Overwrite(key string, data []byte) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.keys[key] = data
}

// Create implements [store.Store].
func (m *Memory) Create(_ context.Context, key string, data []byte) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if _, exists := m.keys[key]; exists {
		return store.ErrExists
	}
	if m.keys == nil {
		m.keys = map[string][]byte{}
	}
	m.keys[key] = slices.Clone(data)
	return nil
}

// Get implements [store.Store].
func (m *Memory) Get(_ context.Context, key string) ([]byte, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	data, exists := m.keys[key]
	if !exists {
		return nil, store.ErrNotFound
	}
	return slices.Clone(data), nil
}

// List implements [store.Store].
func (m *Memory) List(_ context.Context, folder string) ([]string, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	names := map[string]bool{}
	for key := range m.keys {
		if below, ok := strings.CutPrefix(key, folder); ok {
			names[strings.SplitAfterN(below, "/", 2)[0]] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

// Delete implements [store.Store].
func (m *Memory) Delete(_ context.Context, key string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	maps.DeleteFunc(m.keys, func(k string, _ []byte) bool {
		return k == key || strings.HasSuffix(key, "/") && strings.HasPrefix(k, key)
	})
	return nil
}

func (*Memory) String() string { return "memory" }
