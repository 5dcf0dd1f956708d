// Package progress shows how a running batch is doing.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
)

// Display takes lines of text too, and keeps them apart from its own.
type Display interface {
	io.Writer
	// Show is for one goroutine at a time.
	Show(*results.Batch)
	Close()
}

// New returns bars for a terminal, and plain lines for anything else.
func New(w io.Writer) Display {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return newBars(w)
	}
	return &lines{Writer: w}
}

// speedWindow is how far back the speed is measured, if anything was stored in that time.
const speedWindow = 20 * time.Second

// meter works out a batch's speed from the counts that it has seen.
type meter struct {
	samples []sample
	first   results.Mark
}

type sample struct {
	at   time.Time
	work int
}

// work counts what a trial has done, in the unit of the batch's budget.
func work(b *results.Batch, p logbook.Progress) (count int, unit string) {
	if b.Experiment.Stop.StepsBindFirst() {
		return p.Steps, "step"
	}
	return p.Evaluations, "evaluation"
}

// measure returns a line on the whole batch.
func (m *meter) measure(b *results.Batch, now time.Time) string {
	if len(m.samples) == 0 {
		m.first = b.Mark()
	}
	latest := sample{at: now}
	var best logbook.Progress
	for _, t := range b.Trials {
		p := t.Head.Progress
		count, _ := work(b, p)
		latest.work += count
		if p.Champion != 0 && (best.Champion == 0 || p.Stage > best.Stage || p.Stage == best.Stage && p.Best > best.Best) {
			best = p
		}
	}
	if n := len(m.samples); n == 0 || m.samples[n-1].work != latest.work {
		m.samples = append(m.samples, latest)
	}
	for len(m.samples) > 2 && now.Sub(m.samples[1].at) > speedWindow {
		m.samples = m.samples[1:]
	}

	text := fmt.Sprintf("%d/%d trials done", b.Done(), b.Planned())
	if best.Champion != 0 {
		text += ", best " + table.ForPeople(best.Best)
	}
	return text + m.forecast(b, now)
}

func (m *meter) forecast(b *results.Batch, now time.Time) (text string) {
	if first, last := m.samples[0], m.samples[len(m.samples)-1]; last.work > first.work {
		speed, digits := float64(last.work-first.work)/last.at.Sub(first.at).Seconds(), 0
		if speed < 10 {
			digits = 2
		}
		_, unit := work(b, logbook.Progress{})
		text = fmt.Sprintf(", %.*f %ss/s", digits, speed, unit)
	}
	if left, known := b.Left(m.first, now); known && left >= time.Second {
		text += fmt.Sprintf(", %v left", left.Truncate(time.Second))
	}
	return text
}

func name(t results.Trial) string {
	return fmt.Sprintf("%s trial %d", table.ForPeople(t.Variant.Label), t.ID.Number)
}

func describe(b *results.Batch, t results.Trial) string {
	p := t.Head.Progress
	text := fmt.Sprintf("%s, %s", t.Phase(), plural.Count(work(b, p)))
	if p.Champion != 0 {
		text += ", best " + table.ForPeople(p.Best)
	}
	if heldOut := t.HeldOut(); heldOut != nil {
		text += ", held out " + table.ForPeople(*heldOut)
	}
	return text
}

// mostShown trials fit on any screen.
const mostShown = 8

// underWay returns the first few trials that this session has advanced and not finished.
func underWay(b *results.Batch) (trials []results.Trial) {
	for _, t := range b.Trials {
		if !t.Done && t.Head.Session == b.Event.Number && len(trials) < mostShown {
			trials = append(trials, t)
		}
	}
	return trials
}
