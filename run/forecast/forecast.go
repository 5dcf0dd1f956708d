// Package forecast estimates what a trial would cost, without storing anything. It
// runs the trial's start, so it needs to know nothing of the algorithm.
package forecast

import (
	"context"
	"math"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/inmemory"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
)

// From slowEpisode seconds on, a simulator is too slow to try a trial on.
const slowEpisode = 0.02

// A run needs about StartSeconds before its first step, and storingSeconds to schedule and store a step of a slow simulator.
const StartSeconds, storingSeconds = 1.5, 0.02

// Forecaster tries the variants of an experiment on one core.
type Forecaster struct {
	experiment experiment.Experiment
	runner     *rollout.Runner
	survey     *artifacts.Survey
	// stepSeconds is what the true simulator needs for a step, if another stands in for it.
	stepSeconds float64
}

// New returns a forecaster, which takes no trial to reach its target. The survey is nil for a built-in task.
func New(e experiment.Experiment, task envs.Task, survey *artifacts.Survey) *Forecaster {
	e.Stop.Target = nil
	f := &Forecaster{experiment: e, survey: survey}
	if survey != nil && survey.EpisodeSeconds > slowEpisode {
		steps := max(1, survey.Probe.Steps)
		task, f.stepSeconds = standInFor(task, steps), survey.EpisodeSeconds/float64(steps)
	}
	f.runner = rollout.New(task, nil, e.Simulator)
	return f
}

// Close ends the simulator.
func (f *Forecaster) Close() error { return f.runner.Close() }

// Stretch is some steps of one kind, with their cost on one core.
type Stretch struct {
	strategy.Stretch
	Episodes int
	// Seconds is all of their time, and Simulating the part that more cores can share.
	Seconds, Simulating float64
	// Shared says that all trials of the batch need it only once.
	Shared bool
}

// Trial returns what one of a variant takes, after trying its start for about so long.
func (f *Forecaster) Trial(ctx context.Context, variant int, limit time.Duration) ([]Stretch, error) {
	e := f.experiment
	t, marks, err := f.try(ctx, variant, limit)
	if err != nil {
		return nil, err
	}
	last, each := marks.last(), marks.perEvaluation()
	evaluations, work := f.evaluations(t, marks), func(m mark) float64 { return m.evaluations }
	plan, err := trial.Forecast(e.Config(variant, 1), evaluations)
	if evaluations == e.Stop.Evaluations && !e.Spent(t.At) {
		evaluations = 0
		for _, s := range plan.Stretches {
			if !s.Possible {
				evaluations += s.Steps * s.Width // That budget ends with a whole generation.
			}
		}
	}
	further := float64(evaluations) - last.evaluations
	steps, goal := last.steps+further*each.steps, float64(evaluations)
	if plan.Work > 0 {
		goal, work = plan.Work, func(m mark) float64 {
			so, _ := trial.Forecast(e.Config(variant, 1), int(m.evaluations)) // It has just worked.
			return so.Work
		}
	} else if e.Stop.Steps > 0 && evaluations < e.Stop.Evaluations {
		work, goal = func(m mark) float64 { return m.steps }, steps
	}
	seconds, slowing := marks.extend(work, goal)
	simulator := steps * f.stepSeconds
	whole := Stretch{
		Episodes: int(last.episodes + further*each.episodes),
		Seconds:  seconds + simulator, Simulating: seconds*each.simulating/each.seconds + simulator,
	}
	episode := (each.simulating*slowing + each.steps*f.stepSeconds) / each.episodes * e.Uncut(variant, each.steps/each.episodes)
	return append(divide(whole, plan.Stretches, evaluations), f.ending(t.Search, evaluations, episode)...), err
}

// try runs a trial until it has used up its budget, or has shown its trend.
func (f *Forecaster) try(ctx context.Context, variant int, limit time.Duration) (*inmemory.Trial, trend, error) {
	var simulating time.Duration
	t, err := inmemory.New(f.experiment, variant, nil, func(requests []evolve.Request) ([]evolve.Result, error) {
		defer func(began time.Time) { simulating += time.Since(began) }(time.Now())
		return f.runner.Results(ctx, requests)
	})
	if err == nil {
		// This starts the simulator, which a trial does once.
		_, err = f.runner.Results(ctx, t.Search.Plan()[:min(1, len(t.Search.Plan()))])
	}
	marks, began, storing := trend{{}}, time.Now(), 0.0
	for spent := false; err == nil && !spent && (time.Since(began) < limit || !marks.shows()); {
		if _, err = t.Step(ctx); f.stepSeconds > 0 {
			storing += storingSeconds
		}
		at := t.At
		if spent = f.experiment.Spent(at); (at.AtRow || spent) && float64(at.Evaluations) > marks.last().evaluations {
			marks = append(marks, mark{float64(at.Evaluations), float64(at.Usage.Search), float64(at.Steps), time.Since(began).Seconds() + storing, simulating.Seconds()})
		}
	}
	return t, marks, err
}

// evaluations returns those after which the first of a trial's budgets runs out.
func (f *Forecaster) evaluations(t *inmemory.Trial, marks trend) int {
	e, last, each := f.experiment, marks.last(), marks.perEvaluation()
	if e.Spent(t.At) {
		return t.At.Evaluations
	}
	most := min(float64(e.Stop.Evaluations), last.evaluations+(float64(e.Quota().Search)-last.episodes)/each.episodes)
	if e.Stop.Steps > 0 && each.steps > 0 {
		most = min(most, last.evaluations+math.Ceil((float64(e.Stop.Steps)-last.steps)/each.steps))
	}
	return int(min(most, math.MaxInt64/2))
}

// divide shares out the whole search among its phases, by their evaluations.
func divide(whole Stretch, phases []strategy.Stretch, evaluations int) (all []Stretch) {
	left := evaluations
	for _, s := range phases {
		own := s.Steps * s.Width
		if !s.Possible {
			own = min(own, left)
			left -= own
		}
		if share := float64(own) / float64(evaluations); own > 0 {
			all = append(all, Stretch{Stretch: s, Episodes: int(math.Round(share * float64(whole.Episodes))), Seconds: share * whole.Seconds, Simulating: share * whole.Simulating})
		}
	}
	return all
}

// ending returns all that follows a search of so many evaluations, with episodes of so many seconds.
func (f *Forecaster) ending(search *trial.Trial, evaluations int, seconds float64) (all []Stretch) {
	e, total := f.experiment, evaluations
	add := func(name string, episodes, width int, shared bool) {
		if total += episodes; episodes > 0 {
			time := float64(episodes) * seconds
			all = append(all, Stretch{strategy.Stretch{Name: name, Steps: episodes / width, Width: width}, episodes, time, time, shared})
		}
	}
	final, heldOut := min(search.ExpectedFinal(e.Final, evaluations), e.Quota().Final), e.HeldOutEpisodes(evaluations)
	add(string(artifacts.PhaseFinal), final, final, false)
	add(string(artifacts.PhaseHeldOut), heldOut, heldOut, false)
	for _, rival := range heldout.Rivals {
		episodes, _ := e.RivalEpisodes(rival, heldOut, evaluations)
		add(string(rival), episodes, episodes, e.Outside && e.CommonSeeds)
	}
	if f.survey != nil {
		add("first checks", experiment.OpeningChecks, 1, true)
		if f.survey.Difference == "" {
			add("spot checks", min(max(2, int(monitor.SpotShare*float64(total))), e.Quota().SpotChecks), 1, false)
		}
	}
	return all
}
