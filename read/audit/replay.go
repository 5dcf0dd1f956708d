package audit

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/replay"
	"github.com/evolane/evolane/rollout"
)

// All asks [Report.Recompute] for every step.
const All = math.MaxInt

// Replayed says how much was recomputed.
type Replayed struct {
	// Steps of Of were recomputed in full.
	Steps int `json:"steps"`
	Of    int `json:"of"`
	// Evaluations, Final and HeldOut count what was simulated again.
	Evaluations int `json:"evaluations"`
	Final       int `json:"final_episodes"`
	HeldOut     int `json:"held_out_episodes"`
	// Spread is set for a simulator that does not repeat itself.
	Spread *Spread `json:"spread,omitempty"`
}

// Spread describes a noisy simulator's new fitness minus the stored one.
type Spread struct {
	Count   int     `json:"count"`
	Mean    float64 `json:"mean"`
	SD      float64 `json:"sd"`
	Largest float64 `json:"largest"`
}

// Recompute breeds, fits and simulates a random sample of steps again, and compares
// bits. Whatever the sample, it does so for the evaluation that gave each trial's
// best fitness, and for every final and all held-out episodes. The report must have no problems yet.
func (r *Report) Recompute(ctx context.Context, runner *rollout.Runner, pool *cores.Pool, steps int) error {
	total := 0
	for _, t := range r.Trials {
		total += t.steps()
	}
	r.Replay = &Replayed{Of: total}
	// The sample is unseeded, so that a forger cannot know it.
	picked := make([]bool, total)
	for _, i := range rand.Perm(total)[:min(steps, total)] {
		picked[i] = true
	}

	var mutex sync.Mutex
	var noise []float64
	failures := make([]error, len(r.Trials))
	var trials errgroup.Group
	trials.SetLimit(pool.Size())
	for i, t := range r.Trials {
		p := &replayer{
			Restorer: replay.Restorer{Batch: r.batch, Pool: pool, Simulate: runner.Results, Skipped: func(error) {}},
			trial:    t, picked: picked[:t.steps()],
		}
		picked = picked[t.steps():]
		trials.Go(func() error {
			failures[i] = pool.Hold(ctx, func() error { return p.run(ctx) })
			mutex.Lock()
			defer mutex.Unlock()
			r.Replay.Steps += p.done.Steps
			r.Replay.Evaluations += p.done.Evaluations
			r.Replay.Final += p.done.Final
			r.Replay.HeldOut += p.done.HeldOut
			noise = append(noise, p.noise...)
			return nil
		})
	}
	_ = trials.Wait() // The errors are in failures.
	if !r.batch.Repeats() {
		r.Replay.Spread = spreadOf(noise)
	}
	return r.note(failures...)
}

func (t *Trial) steps() int {
	if len(t.heads) == 0 {
		return 0
	}
	return t.heads[len(t.heads)-1].Value.Steps
}

func spreadOf(differences []float64) *Spread {
	s := &Spread{Count: len(differences)}
	if s.Count > 0 {
		s.Mean, s.SD = stats.MeanSD(differences)
	}
	for _, d := range differences {
		s.Largest = max(s.Largest, math.Abs(d))
	}
	return s
}
