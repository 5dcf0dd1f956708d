package locomotion

import (
	"maps"
	"slices"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// beginning is how an episode starts.
type beginning struct {
	q, v []lanes.Value
	lot
}

// begin records the rules of the start, given the state with its noise.
func (r *referee) begin(q, v []lanes.Value, throw func(expression.Die) lanes.Value) (beginning, error) {
	names := r.modelNames(r.parametersOf(nil))
	maps.Copy(names, r.constants())
	names["qpos"], names["qvel"] = expression.Fixed(q...), expression.Fixed(v...)
	maps.Copy(names, expression.Dice(throw))
	scope := expression.NewScope(names)
	draws, err := scope.DefineAll(r.drawn)
	if err == nil {
		q, err = scope.Sized(r.positions, len(q))
	}
	if err == nil {
		v, err = scope.Sized(r.velocities, len(v))
	}
	settings := make([]expression.List, len(r.settings))
	for i := 0; i < len(settings) && err == nil; i++ {
		settings[i], err = r.settings[i].evaluate(scope)
	}
	return beginning{q, v, lot{draws, settings}}, err
}

// starter returns what draws an episode's positions, velocities and lot, in one list.
func (r *referee) starter() func(*rng.Stream) []float64 {
	if r.rules.Start.Positions == "" && r.rules.Start.Velocities == "" && r.lotSize() == 0 {
		return r.shaken
	}
	begin := r.compileStart()
	return func(random *rng.Stream) []float64 {
		in := slices.Grow(r.shaken(random), len(r.startDice))
		for _, die := range r.startDice {
			in = append(in, die.Throw(random))
		}
		public := begin(in)
		if len(r.stepDice) > 0 {
			public = append(public, firstLuck(random))
		}
		return public
	}
}

// startPose returns the first positions without noise, and with every draw at its median.
func (r *referee) startPose() []float64 {
	if r.rules.Start.Positions == "" {
		return r.rest.Positions
	}
	in := slices.Concat(r.rest.Positions, r.rest.Velocities)
	for _, die := range r.startDice {
		in = append(in, die.Middle)
	}
	return r.compileStart()(in)[:len(r.Home)]
}

// compileStart returns [referee.begin] as a function of a state and a number from each die.
func (r *referee) compileStart() vectored.Function {
	positions, state := len(r.Home), len(r.Home)+r.Velocities
	return vectored.NewFunction(state+len(r.startDice), func(in []lanes.Value) []lanes.Value {
		next := state - 1
		b := rehearsed(r.begin(in[:positions], in[positions:state], func(expression.Die) lanes.Value {
			next++
			return in[next]
		}))
		return slices.Concat(b.q, b.v, r.pack(b.lot))
	})
}

// shaken returns the positions and velocities at rest, with noise.
func (r *referee) shaken(random *rng.Stream) []float64 {
	noise, state := r.rules.Start, slices.Concat(r.rest.Positions, r.rest.Velocities)
	for i := range state {
		if i < len(r.Home) {
			state[i] += random.Uniform(-noise.PositionNoise, noise.PositionNoise)
		} else {
			state[i] += random.Uniform(-noise.VelocityNoise, noise.VelocityNoise) + float64(noise.VelocitySD*random.Normal())
		}
	}
	return state
}
