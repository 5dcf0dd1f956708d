package progress

import (
	"io"
	"math"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/results"
)

// bars draws a bar for each trial under way, and one for the batch below them.
type bars struct {
	*mpb.Progress
	meter  meter
	batch  *bar
	trials map[artifacts.TrialID]*bar
}

type bar struct {
	*mpb.Bar
	text atomic.Pointer[string]
}

// resolution is a bar's total. No bar reaches it, since mpb would then freeze its text.
const resolution = 1000

func newBars(w io.Writer) *bars {
	return &bars{Progress: mpb.New(mpb.WithOutput(w), mpb.WithWidth(16), mpb.WithRefreshRate(time.Second/4))}
}

func (d *bars) add(label string, options ...mpb.BarOption) *bar {
	b := &bar{}
	b.text.Store(new(string))
	b.Bar = d.AddBar(resolution, append(options,
		mpb.PrependDecorators(decor.Name(label, decor.WCSyncWidthR)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *b.text.Load() })))...)
	return b
}

func (b *bar) set(completion float64, text string) {
	b.text.Store(&text)
	b.SetCurrent(int64(min(resolution*completion, resolution-1)))
}

func (d *bars) Show(b *results.Batch) {
	if d.batch == nil {
		d.batch = d.add("all", mpb.BarPriority(math.MaxInt))
	}
	d.batch.set(b.MeanCompletion(), d.meter.measure(b, time.Now()))

	shown := map[artifacts.TrialID]*bar{}
	for _, t := range underWay(b) {
		if shown[t.ID] = d.trials[t.ID]; shown[t.ID] == nil {
			shown[t.ID] = d.add(name(t))
		}
		shown[t.ID].set(b.Completion(t), describe(b, t))
	}
	for id, old := range d.trials {
		if shown[id] == nil {
			old.Abort(true)
		}
	}
	d.trials = shown
}

func (d *bars) Close() {
	for _, b := range d.trials {
		b.Abort(true)
	}
	if d.batch != nil {
		d.batch.Abort(false)
	}
	d.Wait()
}
