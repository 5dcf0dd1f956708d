package dashboard

import (
	"context"
	"fmt"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/results"
)

// timeShare returns how much of its time limit the batch has used, or 0 if it has none.
func (e entry) timeShare() float64 {
	now, deadline := e.Batch.Updated(), e.Batch.Event.Value.Plan.Deadline
	if e.State == results.Running {
		now = e.seen
	}
	if !deadline.After(e.began) {
		return 0
	}
	return min(0.99, float64(now.Sub(e.began))/float64(deadline.Sub(e.began)))
}

// Percent says how far the batch is towards its budget or its time limit, whichever is nearer.
func (e entry) Percent() int { return int(100 * max(e.Batch.MeanCompletion(), e.timeShare())) }

// Left says how long a running batch will take at its pace so far, if that can be told yet.
func (e entry) Left() string {
	left, known := e.Batch.Left(e.first, e.seen)
	switch {
	case e.State != results.Running || !known:
		return ""
	case left < time.Second:
		return "Finishing."
	}
	return "About " + roughly(left) + " left."
}

// longSilence is many times the interval between a trial's records.
const longSilence = 2 * time.Minute

// Silence warns of a batch that counts as running and stores nothing.
func (e entry) Silence() string {
	if quiet := e.seen.Sub(e.Batch.Updated()); e.State == results.Running && quiet > longSilence+2*e.Batch.LongestEnding() {
		return "Nothing has been stored for " + roughly(quiet) + ". Unless one step takes that long, the run has stalled."
	}
	return ""
}

func roughly(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 72*time.Hour:
		return fmt.Sprintf("%.1f h", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

// follow sets what the batch's pace is measured from. Earlier is its last reading, which may be zero.
func (e *entry) follow(ctx context.Context, earlier entry) error {
	event := e.Batch.Event
	if earlier.Batch != nil && earlier.Batch.Event.Link == event.Link {
		e.began, e.first = earlier.began, earlier.first
		return nil
	}
	e.began, e.first = event.Value.Time, e.Batch.Mark()
	if event.Number == 1 {
		e.first = results.Mark{Time: e.began}
	}
	if event.Number <= 1 || event.Value.Plan.Deadline.IsZero() {
		return nil
	}
	// The time that earlier sessions had under a limit counts too, or a resumption would set the progress back.
	sequence := e.Batch.Stored.Events()
	events, err := sequence.Between(ctx, sequence.Start(), event.Number)
	for i := 1; i < len(events); i++ {
		e.began = e.began.Add(-timeUsed(events[i-1].Value, events[i].Value))
	}
	return err
}

// timeUsed returns how much of a time limit went between two events.
func timeUsed(start, next artifacts.Event) time.Duration {
	allowed := func(e artifacts.Event) time.Duration { return max(0, e.Plan.Deadline.Sub(e.Time)) }
	switch {
	case start.Kind != artifacts.Started:
		return 0
	case next.Kind == artifacts.Started:
		// A kill leaves no event, but the resumption is given the time that was left.
		return max(0, allowed(start)-allowed(next))
	}
	return min(allowed(start), next.Time.Sub(start.Time))
}
