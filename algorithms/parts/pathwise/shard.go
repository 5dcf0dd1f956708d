package pathwise

import (
	"math"

	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/exact/rng"
)

const (
	columns = 64
	// An episode goes on from where the last update left it, unless it begins anew with this chance.
	restart = 0.35
	// The value learns from so many of the horizon's states.
	valueSteps = 3
	// An episode's gradient is clipped at so many times the batch's mean length.
	steepest = 4
)

// shard is a batch of imagined episodes, with the scratch memory for their gradient.
type shard struct {
	*Learner
	Round
	episodes *dynamics.Episodes
	steps    []imagined
	value    *dense.Pass
	gradient *dynamics.Gradient
	byInputs dense.Matrix
	// weight is the discounted chance of reaching each step, and returns holds G.
	weight, returns [][]float32
	factors         []float32
	limits          []limit
	leastUnit       float64

	byPolicy, byValue           dense.Vector
	entropy, unit, shift, scale float64
}

// imagined is one step of the horizon.
type imagined struct {
	*dynamics.Transition
	policy      *dense.Pass
	sample      *action.Sample
	state, sums dense.Matrix
}

func newShard(l *Learner, r Round) *shard {
	w := r.World
	s := &shard{
		Learner: l, Round: r, episodes: w.NewEpisodes(columns), value: dense.NewPass(l.Value.Shape, columns), gradient: w.NewGradient(columns),
		byInputs: dense.NewMatrix(l.Policy.Shape.Sizes[0], columns), factors: make([]float32, columns), byPolicy: l.Policy.Shape.Zeros(), byValue: l.Value.Shape.Zeros(),
	}
	if r.Margins != nil {
		s.heedLimits()
	}
	state, policy := s.episodes.State, dense.NewPass(l.Policy.Shape, columns)
	for _, transition := range w.NewTransitions(r.Horizon, columns) {
		step := imagined{Transition: transition, policy: policy.Sibling(), sample: action.Space{Continuous: w.Actions}.NewSample(columns), state: state}
		s.steps, state = append(s.steps, step), step.Next
	}
	for range r.Horizon + 1 {
		s.weight, s.returns = append(s.weight, make([]float32, columns)), append(s.returns, make([]float32, columns))
	}
	return s
}

func (s *shard) inputs(state dense.Matrix) dense.Matrix { return state.Slice(0, s.byInputs.Rows) }

// differentiate sets the gradients of both networks' losses.
func (s *shard) differentiate(key rng.Key) {
	random, last := key.Stream(), s.steps[s.Horizon-1].Next
	copy(s.episodes.State.Data, last.Data)
	begin := s.episodes.Begin
	if s.Margins != nil {
		begin = s.episodes.BeginStrained
	}
	for j := range columns {
		survived := 1 - restart
		for _, step := range s.steps {
			survived *= float64(step.GoesOn[j])
		}
		if s.episodes.Over(j) || !random.Chance(survived) {
			begin(j, key.At(j), s.Horizon)
		}
	}
	s.imagine(&random)
	for j, v := range s.value.Forward(s.Target.Weights, s.inputs(last)).Row(0) {
		s.returns[s.Horizon][j] = float32(math.FMA(float64(v), s.Scale, s.Shift))
	}
	s.sumUp()
	s.goBack()
	s.teachValue()
}

func (s *shard) imagine(random *rng.Stream) {
	s.entropy = 0
	for j := range columns {
		s.weight[0][j] = 1
	}
	for t := range s.steps {
		step := &s.steps[t]
		step.sums = step.policy.Forward(s.Policy.Weights, s.inputs(step.state))
		step.sample.Draw(step.sums, random)
		s.entropy += step.sample.Entropy() / float64(s.Horizon)
		s.episodes.Misses(step.Miss, step.state)
		step.Forward(random.Intn(dynamics.Members), step.state, step.sample.Action)
		for j, goesOn := range step.GoesOn {
			// Nothing may become subnormal, which is slow.
			s.weight[t+1][j] = max(s.weight[t][j]*goesOn*float32(s.Discount), 1e-6)
		}
	}
}

// lastAction returns the row of a state, or of its gradient, that holds an action of the step before.
func (s *shard) lastAction(state dense.Matrix, i int) []float32 {
	return state.Row(s.World.States - s.World.Actions + i)
}

// sumUp sets the returns, and what the learner's scales follow.
func (s *shard) sumUp() {
	γ, caution, wear, fear := float32(s.Discount), float32(s.Caution*s.Unit), float32(s.Wear*s.Unit), float32(s.Fear*s.Unit)
	for t := s.Horizon - 1; t >= 0; t-- {
		step, returns := s.steps[t], s.returns[t]
		for j, later := range s.returns[t+1] {
			returns[j] = step.Reward[j] - float32(caution*step.Doubt[j]) + float32(γ*step.GoesOn[j]*later)
		}
		for k := range s.limits {
			for j := range returns {
				cost, _, _ := s.nearLimit(t, k, j)
				returns[j] -= float32(fear * cost)
			}
		}
		for i := 0; i < s.World.Actions && wear > 0; i++ {
			last := s.lastAction(step.state, i)
			for j, a := range step.sample.Action.Row(i) {
				returns[j] -= float32(wear * max(a-last[j], last[j]-a))
			}
		}
	}
	s.shift, s.scale = spread(s.returns[0])
	_, s.unit = spread(s.steps[0].Reward)
	s.unit = max(s.unit, s.leastUnit)
}

// spread returns the mean of some values, and their mean distance from it.
func spread(values []float32) (mean, distance float64) {
	var m scaling.Moments
	for _, x := range values {
		m.Add(float64(x))
	}
	for _, x := range values {
		distance += math.Abs(float64(x) - m.Mean)
	}
	return m.Mean, distance / m.Count
}

// goBack carries the gradient of G₀/unit from the end of the horizon to its start.
func (s *shard) goBack() {
	g, γ, unit := s.gradient, float32(s.Discount), float32(max(s.Unit, 1e-12))
	for j, weight := range s.weight[s.Horizon] {
		s.value.Slope().Data[j] = weight * float32(s.Scale) / unit
	}
	clear(g.Next.Data)
	clear(s.byPolicy)
	s.value.Back(s.Target.Weights).ByLastInputs(s.inputs(g.Next))
	for t := s.Horizon - 1; t >= 0; t-- {
		step, α := s.steps[t], 0.0
		s.clip(g.Next)
		for j, weight := range s.weight[t] {
			g.Reward[j], g.Doubt[j] = weight/unit, -weight*float32(s.Caution)
			g.GoesOn[j] = g.Reward[j] * γ * s.returns[t+1][j]
			α += float64(weight) / columns
		}
		s.limitsBack(t)
		step.Back(g)
		for i := 0; i < s.World.Actions && s.Wear > 0; i++ {
			last, byLast, byAction := s.lastAction(step.state, i), s.lastAction(g.State, i), g.Action.Row(i)
			for j, a := range step.sample.Action.Row(i) {
				slope := float32(math.Copysign(float64(s.weight[t][j])*s.Wear, float64(a-last[j])))
				byAction[j], byLast[j] = byAction[j]-slope, byLast[j]+slope
			}
		}
		step.sample.Back(step.policy.Slope(), step.sums, g.Action, float32(α)*s.Temperature.Alpha())
		s.byPolicy.Add(step.policy.Back(s.Policy.Weights).ByWeights())
		step.policy.ByLastInputs(s.byInputs)
		// The policy's slope is that of a loss, and so has the other sign.
		copy(g.Next.Data, g.State.Data)
		dense.Subtract(g.Next, g.Next, s.byInputs)
	}
}

// clip shortens the longest columns. Where a plant is unstable, a few would otherwise decide the whole update.
func (s *shard) clip(gradient dense.Matrix) {
	dense.ColumnDots(s.factors, gradient, gradient)
	var limit float32
	for j, square := range s.factors {
		s.factors[j] = float32(math.Sqrt(float64(square)))
		limit += s.factors[j]
	}
	limit *= steepest / float32(columns)
	for j, length := range s.factors {
		if s.factors[j] = 1; length > limit {
			s.factors[j] = limit / length
		}
	}
	gradient.ScaleColumns(s.factors)
}

// teachValue sets the gradient of Huber's loss from the value to the returns.
func (s *shard) teachValue() {
	clear(s.byValue)
	for k := range valueSteps {
		t := k * s.Horizon / (valueSteps + 1)
		slope := s.value.Slope()
		for j, v := range s.value.Forward(s.Value.Weights, s.inputs(s.steps[t].state)).Row(0) {
			slope.Data[j] = v - float32((float64(s.returns[t][j])-s.Shift)/s.Scale)
		}
		slope.Clip(-3, 3)
		slope.ScaleColumns(s.weight[t])
		s.byValue.Add(s.value.Back(s.Value.Weights).ByWeights())
	}
}
