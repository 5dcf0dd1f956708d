package results

import (
	"math"
	"time"

	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/heldout"
)

// Mark is how much work a batch had done by some time. The zero work of a batch's start needs only that time.
type Mark struct {
	Time time.Time
	// seconds adds up the trials' own time, and simulating that of one core in an outside simulator.
	seconds, simulating float64
}

// Mark returns where the batch stood at its newest record.
func (b *Batch) Mark() Mark {
	m := Mark{Time: b.Updated()}
	for _, t := range b.Trials {
		m.seconds += t.Head.Seconds
		m.simulating += t.Head.Pace * float64(t.Head.Progress.Evaluations)
	}
	return m
}

// work is in seconds: of a trial's own time, and of one core in an outside simulator.
type work struct{ seconds, simulating float64 }

func (w work) plus(other work, times float64) work {
	return work{w.seconds + other.seconds*times, w.simulating + other.simulating*times}
}

// Left returns how long the batch will take from now, at its speed since a mark of the same session. Each
// variant counts at its own speed, and each trial with its ending. It is false while that cannot be told.
func (b *Batch) Left(since Mark, now time.Time) (left time.Duration, known bool) {
	seconds, latest := math.Inf(1), b.Mark()
	if elapsed := latest.Time.Sub(since.Time).Seconds(); elapsed > 0 && latest.seconds > since.seconds {
		rate, cores := (latest.seconds-since.seconds)/elapsed, max(1, (latest.simulating-since.simulating)/elapsed)
		if on := b.Event.Value.Scheduler; on != nil && on.Cores > 0 {
			cores = float64(on.Cores)
		}
		if all, longest := b.workLeft(); all != (work{}) {
			seconds = max(all.seconds/rate, longest/min(rate, 1)) + all.simulating/cores - now.Sub(latest.Time).Seconds()
		}
	}
	if deadline := b.Event.Value.Plan.Deadline; !deadline.IsZero() {
		seconds = min(seconds, deadline.Sub(now).Seconds())
	}
	return duration(seconds), !math.IsInf(seconds, 1)
}

// LongestEnding returns what one core needs for the longest of the finals and tests that are due. They store nothing meanwhile.
func (b *Batch) LongestEnding() (longest time.Duration) {
	for _, t := range b.Trials {
		if t.isEnding() && t.Head.Usage.Search > 0 {
			_, left := b.workOf(t)
			longest = max(longest, duration(left.seconds+left.simulating))
		}
	}
	return longest
}

func duration(seconds float64) time.Duration {
	return time.Duration(min(max(seconds, 0), 1e9) * float64(time.Second))
}

func (t Trial) isEnding() bool {
	return t.next == artifacts.PhaseFinal || t.next == artifacts.PhaseHeldOut
}

// workLeft also returns the most seconds that one trial needs. One that has
// not begun counts as the mean of its variant's that have, or else of all.
func (b *Batch) workLeft() (all work, longest float64) {
	var mean work
	seen, unseen := 0.0, 0.0
	for variant := range b.Experiment.Variants {
		var whole work
		begun := 0.0
		for _, t := range b.Of(variant) {
			if t.Head.Usage.Search > 0 {
				own, left := b.workOf(t)
				whole, all, longest, begun = whole.plus(own, 1), all.plus(left, 1), max(longest, left.seconds), begun+1
			}
		}
		waiting := float64(b.Experiment.Trials) - begun
		if begun == 0 {
			unseen += waiting
			continue
		}
		if all, mean, seen = all.plus(whole, waiting/begun), mean.plus(whole, 1/begun), seen+1; waiting > 0 {
			longest = max(longest, whole.seconds/begun)
		}
	}
	return all.plus(mean, unseen/max(1, seen)), longest
}

// workOf returns all that a trial which has begun takes, and what is left of that.
func (b *Batch) workOf(t Trial) (whole, left work) {
	e, head := b.Experiment, t.Head
	if whole.seconds = head.Seconds; t.Done {
		return whole, left
	}
	growth := 1.0
	if !t.isEnding() {
		growth = 1 / min(1, b.Used(t))
	}
	evaluations, search := int(growth*float64(head.Progress.Evaluations)), float64(head.Usage.Search)
	left.seconds = head.Seconds * (growth - 1)
	if more := b.workGrowth(t, evaluations); more > 0 {
		learning := max(head.Seconds-head.Pace*float64(head.Progress.Evaluations), 0)
		left.seconds += learning * (more - growth)
	}
	heldOut := e.HeldOutEpisodes(evaluations)
	episodes := float64(heldOut)
	if e.Final > 0 && t.next != artifacts.PhaseHeldOut {
		episodes += float64(min(trial.FinalEpisodes(e.Final, int(growth*search)), e.Quota().Final))
	}
	for _, rival := range heldout.Rivals {
		first, _ := e.RivalEpisodes(rival, heldOut, evaluations)
		if e.CommonSeeds {
			episodes += float64(first) / float64(b.Planned())
		} else {
			episodes += float64(first)
		}
	}
	if episodes *= e.Uncut(t.ID.Variant, float64(head.Progress.Steps)/search); head.Pace > 0 {
		left.simulating = episodes * head.Pace * float64(head.Progress.Evaluations) / search
	} else {
		left.seconds += episodes * head.Seconds / search
	}
	return whole.plus(left, 1), left
}

// workGrowth returns how many times its computing so far a trial takes for some evaluations, or 0 if its algorithm does not say.
func (b *Batch) workGrowth(t Trial, evaluations int) float64 {
	config := b.Experiment.Config(t.ID.Variant, t.ID.Number)
	so, err := trial.Forecast(config, t.Head.Progress.Evaluations)
	if err != nil || so.Work == 0 {
		return 0
	}
	all, _ := trial.Forecast(config, evaluations) // It has just worked.
	return all.Work / so.Work
}
