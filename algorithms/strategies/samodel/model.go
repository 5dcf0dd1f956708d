package samodel

import (
	"cmp"
	"context"
	"fmt"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/pathwise"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// mostPlots bounds the observations whose prediction a report shows.
const mostPlots = 4

// spec describes the task, with a step limit for the time until the model has seen the true one.
func (s *search) spec() envs.Spec {
	p := s.setup.Problem
	return envs.Spec{Name: "model", Version: 1, Observations: p.Inputs, Actions: p.Actions, Names: p.Names, Limits: p.Limits, MaxSteps: min(cmp.Or(p.MaxSteps, 1000), 1000)}
}

// world returns that of the last fit. It must be called before more steps are stored.
func (s *search) world() *dynamics.World {
	if s.fitted == nil {
		s.fitted = s.state.Model.World(s.fallback.Buffer(), s.spec())
	}
	return s.fitted
}

// updates returns the number that a controller gets for some new steps.
func (c constants) updates(steps int) int {
	return max(min(int(c.updatesPerStep*float64(steps)), c.mostUpdates), c.leastUpdates, 1)
}

// fitting returns how to fit a model that has some new steps.
func (c constants) fitting(spec envs.Spec, fresh int, remember bool, key rng.Key) dynamics.Fitting {
	return dynamics.Fitting{Spec: spec, Hidden: c.modelHidden, Updates: int(c.modelUpdates * float64(c.updates(fresh))), Rate: c.modelRate, Remember: remember, Key: key}
}

// fit brings the model up to date. The controllers begin anew if it finds another memory.
func (s *search) fit(ctx context.Context, evaluations int) (err error) {
	st := &s.state
	memory, inputs := st.Model.Memory, st.Model.Inputs()
	fitting := s.fitting(s.spec(), st.Fresh, s.settings.Memory, s.setup.Key.For("model").At(evaluations))
	fitting.Pool = s.setup.Pool
	s.fitted, err = st.Model.Fit(ctx, s.fallback.Buffer(), fitting)
	if !memory.Like(st.Model.Memory) {
		st.Network, st.Linear = nil, nil
	}
	for _, l := range []*pathwise.Learner{st.Network, st.Linear} {
		if l != nil {
			l.Follow(st.Model.Inputs(), inputs)
		}
	}
	return err
}

// plots sets an episode that the model has not seen beside what it predicts from the start and the actions alone.
func (s *search) plots(t *evolve.Transitions) (plots []strategy.Plot) {
	if !s.fallback.Buffer().Layout.Fits(t) {
		return nil
	}
	w := s.world()
	for i, predicted := range w.Predict(t) {
		if w.Held[i] || len(plots) == mostPlots || !network.AllInRange(predicted) {
			continue
		}
		observed := make([]float64, len(predicted))
		for step := range observed {
			observed[step] = t.Observations[(step+1)*w.Observations+i]
		}
		plots = append(plots, strategy.Plot{
			Title:  w.Name(i) + ", predicted from the start and the actions alone",
			Series: []evolve.Series{{Name: "true", Values: observed}, {Name: "predicted", Values: predicted}},
		})
	}
	return plots
}

func (s *search) report(plots []strategy.Plot, imagined scaling.Moments) *strategy.Report {
	w, r := s.world(), &strategy.Report{Figures: map[string]float64{}, Plots: plots}
	if network.InRange(w.Error) {
		r.Figures["model_error"] = w.Error
	}
	if imagined.Count > 0 {
		r.Figures["imagined_score"] = imagined.Mean
	}
	for k, width := range s.fallback.Margins().Widths() {
		r.Figures[fmt.Sprintf("margin_%d", k+1)] = width
	}
	if unexplained := w.Formula.Unexplained; len(w.Formula.Terms) > 0 && unexplained < 0.1 {
		r.Notes = append(r.Notes, fmt.Sprintf("This formula explains %.1f%% of the reward's variance: %s", 100*(1-unexplained), w.RewardFormula()))
	}
	if w.Remembers {
		r.Notes = append(r.Notes, fmt.Sprintf("The number of past actions that the model needs is %d.", w.Delay()))
	}
	return r
}
