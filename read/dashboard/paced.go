package dashboard

import (
	"sync"
	"time"
)

// restFactor is how many times longer than a reading's CPU time it is reused. The two
// readings behind a page then take at most 1% of a core, whatever a batch's size.
const restFactor = 200

// clock gives the time of day, and the CPU time that the process has used.
type clock struct {
	now  func() time.Time
	used func() time.Duration
}

// paced holds a value that is renewed only so often, however many pages ask for it.
type paced[T any] struct {
	mu    sync.Mutex
	value T
	err   error
	next  time.Time
}

// get returns the value, after renewing it if it has rested or urgent says so.
// A failed renewal leaves the old value for the next one to start from.
func (p *paced[T]) get(c clock, least time.Duration, urgent func(T) bool, renew func(T) (T, error)) (T, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.now().Before(p.next) && (p.err != nil || urgent == nil || !urgent(p.value)) {
		return p.value, p.err
	}
	before, first := c.used(), p.next.IsZero()
	value, err := renew(p.value)
	if p.err, p.next = err, c.now().Add(least); err == nil {
		// The first reading takes in a whole history, and says nothing of what the next will cost.
		if p.value = value; !first {
			p.next = c.now().Add(max(least, restFactor*(c.used()-before)))
		}
	}
	return p.value, p.err
}
