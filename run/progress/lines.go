package progress

import (
	"fmt"
	"io"
	"time"

	"github.com/evolane/evolane/read/results"
)

// lines writes a line for each trial that ends, and the batch's state now and then.
type lines struct {
	io.Writer
	meter        meter
	last         *results.Batch
	began, wrote time.Time
}

func (l *lines) Show(b *results.Batch) {
	now := time.Now()
	state := l.meter.measure(b, now)
	if l.last == nil {
		l.last, l.began, l.wrote = b, now, now
	}
	for _, t := range b.Trials {
		if earlier, _ := l.last.Find(t.ID); t.Done && !earlier.Done {
			fmt.Fprintf(l, "%s: %s\n", name(t), describe(b, t))
		}
	}
	l.last = b
	// The longer a run, the fewer lines it adds to a log.
	if now.Sub(l.wrote) < min(max(2*time.Second, now.Sub(l.began)/5), 5*time.Minute) || b.Done() == b.Planned() {
		return
	}
	l.wrote = now
	if trials := underWay(b); len(trials) > 0 {
		state += fmt.Sprintf(" (%s: %s)", name(trials[0]), describe(b, trials[0]))
	}
	fmt.Fprintf(l, "%3.0f%% %s\n", 100*b.MeanCompletion(), state)
}

func (*lines) Close() {}
