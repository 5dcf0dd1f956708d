package reporttest

import (
	"context"
	"sync/atomic"

	"github.com/evolane/evolane/artifacts/store/storetest"
)

// Memory is a store that counts how often it is read.
type Memory struct {
	storetest.Memory
	reads atomic.Int64
}

// NewMemory returns an empty store.
func NewMemory() *Memory { return &Memory{} }

// Get returns what a key holds.
func (m *Memory) Get(ctx context.Context, key string) ([]byte, error) {
	m.reads.Add(1)
	return m.Memory.Get(ctx, key)
}

// Reads returns the number of calls to Get since it was last called.
func (m *Memory) Reads() int { return int(m.reads.Swap(0)) }
