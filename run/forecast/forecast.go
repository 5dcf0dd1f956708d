// Package forecast estimates what a trial would cost, without storing anything.
package forecast

import (
	"context"
	"math"
	"sort"
	"time"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/rollout"
)

// Cost is what one trial is expected to take on one core.
type Cost struct {
	Evaluations int
	Seconds     float64
	// Episode is the seconds of one more episode at the trial's end.
	Episode float64
}

// FromEpisode is the cost of a variant whose episodes all take some seconds and run to their step limit.
func FromEpisode(e experiment.Experiment, variant int, seconds float64) Cost {
	episodes, evaluations := e.Variants[variant].Settings.Episodes, e.Stop.Evaluations
	if e.Stop.Steps > 0 {
		evaluations = min(evaluations, (e.Stop.Steps-1)/(e.Spec.MaxSteps*episodes)+1)
	}
	return Cost{evaluations, float64(evaluations*episodes) * seconds, seconds}
}

// mark is where a trial stood after some seconds.
type mark struct{ evaluations, steps, seconds, simulating float64 }

// Try runs a variant's first trial for a while, and extends the trend of its cost to the stopping rules.
func Try(ctx context.Context, e experiment.Experiment, variant int, runner *rollout.Runner, limit time.Duration) (Cost, error) {
	t, err := trial.New(e.Config(variant, 1), nil)
	if err != nil {
		return Cost{}, err
	}
	// This starts the simulator, which a trial does once.
	if _, err := runner.Results(ctx, t.Plan()[:min(1, len(t.Plan()))]); err != nil {
		return Cost{}, err
	}
	marks, began := []mark{{}}, time.Now()
	var simulating time.Duration
	for reached := false; !reached && (time.Since(began) < limit || len(marks) < 2); {
		requests := t.Plan()
		asked := time.Now()
		results, err := runner.Results(ctx, requests)
		simulating += time.Since(asked)
		var step logbook.Step
		if err == nil {
			step, err = t.ApplyContext(ctx, results)
		}
		if err != nil {
			return Cost{}, err
		}
		if p := t.Progress(); step.Row != nil && p.Evaluations > 0 {
			marks = append(marks, mark{float64(p.Evaluations), float64(p.Steps), time.Since(began).Seconds(), simulating.Seconds()})
			reached = e.Stop.Reached(p, e.Problem.Stages)
		}
	}
	return extend(marks, e.Stop, e.Stop.Reached(t.Progress(), e.Problem.Stages), e.Variants[variant].Settings.Episodes), nil
}

// steepest bounds the power of the evaluations that a trial's time grows with.
const steepest = 2.5

// extend takes the time to grow with the power of the evaluations that it did in the second half of the marks.
func extend(marks []mark, stop experiment.Stop, reached bool, episodes int) Cost {
	last := marks[len(marks)-1]
	half := marks[sort.Search(len(marks), func(i int) bool { return marks[i].evaluations > last.evaluations/2 })-1]
	recent := last.evaluations - half.evaluations
	evaluations := float64(stop.Evaluations)
	if stop.Steps > 0 && last.steps > half.steps {
		evaluations = min(evaluations, last.evaluations+(float64(stop.Steps)-last.steps)*recent/(last.steps-half.steps))
	}
	if reached {
		evaluations = last.evaluations
	}
	power, further := 1.0, evaluations/last.evaluations
	if half.evaluations > 0 && half.seconds > 0 {
		// What a short start shows, such as a warm-up's end, is no trend for a trial that is far longer.
		trust := min(1, 2/math.Log(further))
		power += trust * (min(max(math.Log(last.seconds/half.seconds)/math.Log(last.evaluations/half.evaluations), 1), steepest) - 1)
	}
	return Cost{
		Evaluations: int(evaluations), Seconds: last.seconds * math.Pow(further, power),
		Episode: (last.simulating - half.simulating) / recent / float64(episodes) * math.Pow(further, power-1),
	}
}

// Stretch is some steps of one kind, with their cost on one core.
type Stretch struct {
	strategy.Stretch
	Episodes int
	Seconds  float64
}

// Stretches divides the cost among a variant's phases by their episodes, and adds the trial's end.
func (c Cost) Stretches(e experiment.Experiment, variant int) (all []Stretch, err error) {
	search, err := trial.Forecast(e.Config(variant, 1), c.Evaluations)
	episodes := e.Variants[variant].Settings.Episodes
	for _, s := range search.Stretches {
		evaluations := s.Steps * s.Width
		all = append(all, Stretch{s, evaluations * episodes, c.Seconds * float64(evaluations) / float64(c.Evaluations)})
	}
	add := func(name string, episodes int) {
		all = append(all, Stretch{strategy.Stretch{Name: name, Steps: 1, Width: episodes}, episodes, float64(episodes) * c.Episode})
	}
	if e.Final > 0 {
		add("final, at most", trial.FinalEpisodes(e.Final, c.Evaluations*episodes))
	}
	if heldOut := e.HeldOutEpisodes(c.Evaluations); heldOut > 0 {
		add("held-out", heldOut)
	}
	return all, err
}
