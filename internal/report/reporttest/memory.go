package reporttest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/evolane/evolane/artifacts/store"
)

// Memory is a store that spares tests with many trials the waits of a disk.
type Memory struct {
	mu      sync.Mutex
	data    map[string][]byte
	folders map[string]map[string]bool
	reads   int
}

// NewMemory returns an empty store.
func NewMemory() *Memory {
	return &Memory{data: map[string][]byte{}, folders: map[string]map[string]bool{}}
}

// Create implements [store.Store].
func (m *Memory) Create(_ context.Context, key string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, taken := m.data[key]; taken {
		return store.ErrExists
	}
	m.data[key] = data
	folder := ""
	for name := range strings.SplitAfterSeq(key, "/") {
		if m.folders[folder] == nil {
			m.folders[folder] = map[string]bool{}
		}
		m.folders[folder][name] = true
		folder += name
	}
	return nil
}

// Get implements [store.Store].
func (m *Memory) Get(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reads++
	if data, ok := m.data[key]; ok {
		return data, nil
	}
	return nil, store.ErrNotFound
}

// List implements [store.Store].
func (m *Memory) List(_ context.Context, folder string) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.folders[folder])), nil
}

// Delete removes a single key, and no folder.
func (m *Memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	name := strings.LastIndex(key, "/") + 1
	delete(m.data, key)
	delete(m.folders[key[:name]], key[name:])
	return nil
}

func (*Memory) String() string { return "memory" }

// Reads returns the number of calls to Get since it was last called.
func (m *Memory) Reads() (n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	n, m.reads = m.reads, 0
	return n
}
