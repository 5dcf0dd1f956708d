package samodel

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/distill"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/pathwise"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/exact/rng"
)

// improve trains the controllers on the model, and makes the better one the challenger.
func (s *search) improve(ctx context.Context, at strategy.Position) error {
	st, key := &s.state, s.setup.Key.For("controllers").At(at.Evaluations)
	if st.Phase == StagnationReset {
		st.Network, st.Linear = nil, nil
	}
	s.world()
	var challengers [2]*candidate
	s.setup.Pool.Each(len(challengers), func(i int) {
		if i == 0 {
			st.Network = s.train(ctx, st.Network, s.policyHidden, s.policyRate, key.At(i))
			challengers[i] = s.candidate(st.Network)
		} else if s.modelChooses {
			st.Linear = s.train(ctx, st.Linear, nil, s.linearRate, key.At(i))
			challengers[i] = s.candidate(st.Linear)
		}
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if st.Challenger, st.Phase, st.Fresh = s.better(challengers[0], challengers[1], 0), Infill, 0; st.Challenger == nil {
		s.fallBack()
	}
	return nil
}

// train takes a round of a learner, or of a new one if that is nil. It returns nil if the weights overflow.
func (s *search) train(ctx context.Context, l *pathwise.Learner, hidden []int, rate float64, key rng.Key) *pathwise.Learner {
	w, updates := s.fitted, s.updates(s.state.Fresh)
	if l == nil {
		l, updates = pathwise.New(key, s.inputs(), w.Actions, hidden, s.valueHidden), updates+s.firstUpdates
		if s.guided() || s.experienced() {
			l.Imitate(w, s.imitation, rate, key.For("imitation"))
		}
		if links := s.policyLinks(); links < l.Policy.Links {
			l.Policy.Aim(links, updates*4/5)
		}
	}
	l.Train(ctx, pathwise.Round{
		World: w, Updates: updates, Horizon: min(s.settings.Horizon+w.Delay(), max(s.state.Length, 2)), Shards: s.shards, Discount: s.learner.Discount,
		Rate: rate, ValueRate: s.valueRate, Entropy: s.entropy, Caution: s.settings.Caution, Wear: s.settings.Wear,
		Margins: s.fallback.Margins(), Fear: s.fear, Key: key.For("updates"), Pool: s.setup.Pool,
	})
	if !l.Sound() {
		return nil
	}
	return l
}

// inputs returns the number of a state's values that a controller reads.
func (s *search) inputs() int {
	if s.settings.Memory {
		return s.fitted.States
	}
	return s.setup.Problem.Inputs
}

func (s *search) genome(shape dense.Shape, weights dense.Vector, spans []netlist.Span) *genome.Genome {
	w := s.fitted
	in := distill.Inputs{Units: s.fitted.Buffer().Units, Moments: w.Moments[:s.inputs()], Memory: w.Memory[:s.inputs()-w.Observations], Spans: spans}
	return distill.Genome(in, shape, weights, w.Actions)
}

// policyLinks returns those that the memory leaves for a policy, or a third if it would leave fewer.
func (s *search) policyLinks() int {
	readsAll := dense.Shape{Sizes: []int{s.inputs(), 1}}
	_, links := s.genome(readsAll, slices.Repeat(dense.Vector{1}, len(readsAll.Zeros())), s.spans).Shape.Size()
	return max(s.settings.Links-(links-s.inputs()), s.settings.Links/3, 1)
}

// candidate returns a learner's controller with its rating, or nil if it has none that can run.
func (s *search) candidate(l *pathwise.Learner) *candidate {
	if l == nil {
		return nil
	}
	c := &candidate{Genome: s.genome(l.Policy.Shape, l.Policy.Weights, nil)}
	if c.Genome.Validate() != nil {
		return nil
	}
	if l.Policy.Shape.Layers() == 1 {
		c.Margin = s.linearMargin * l.Unit * s.fitted.Buffer().RewardUnit.Size * float64(s.state.Length)
	}
	if s.rate(c); s.spans != nil {
		c.Genome = s.genome(l.Policy.Shape, l.Policy.Weights, s.spans)
	}
	return c
}
