package dashboard

import (
	"sync"
	"time"
)

// restFactor is how many times longer than a reading took it is reused. The two
// readings behind a page then take about 1% of the time, whatever a batch's size.
const restFactor = 200

// paced holds a value that is renewed only so often, however many pages ask for it.
type paced[T any] struct {
	mu    sync.Mutex
	value T
	err   error
	next  time.Time
}

// get returns the value, after renewing it if it has rested or urgent says so.
// A failed renewal leaves the old value for the next one to start from.
func (p *paced[T]) get(now func() time.Time, least time.Duration, urgent func(T) bool, renew func(T) (T, error)) (T, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	began := now()
	if began.Before(p.next) && (p.err != nil || urgent == nil || !urgent(p.value)) {
		return p.value, p.err
	}
	value, err := renew(p.value)
	ended := now()
	if p.err, p.next = err, ended.Add(least); err == nil {
		p.value, p.next = value, ended.Add(max(least, restFactor*ended.Sub(began)))
	}
	return p.value, p.err
}
