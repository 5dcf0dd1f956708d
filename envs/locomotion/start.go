package locomotion

import (
	"slices"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// die draws one number, whose median is middle.
type die struct {
	throw  func(*rng.Stream) float64
	middle float64
}

// distributions holds the functions that draw. Each shapes a die's number by two arguments.
var distributions = map[string]struct {
	die   die
	shape func(a, b, drawn lanes.Value) lanes.Value
}{
	"uniform": {die{(*rng.Stream).Float, 0.5}, func(low, high, drawn lanes.Value) lanes.Value { return lanes.FMA(high.Sub(low), drawn, low) }},
	"normal":  {die{(*rng.Stream).Normal, 0}, func(mean, sd, drawn lanes.Value) lanes.Value { return lanes.FMA(sd, drawn, mean) }},
}

// beginning is how an episode starts.
type beginning struct {
	q, v  []lanes.Value
	draws []expression.List
}

// begin records the rules of the start, given the state with its noise.
func (r *referee) begin(q, v []lanes.Value, throw func(die) lanes.Value) (beginning, error) {
	names := r.constants()
	names["qpos"], names["qvel"] = expression.Fixed(q...), expression.Fixed(v...)
	for name, d := range distributions {
		each := expression.Elementwise(3, func(x expression.List) lanes.Value { return d.shape(x[0], x[1], throw(d.die)) })
		names[name] = expression.Term{Least: 2, Most: 3, Call: func(args []expression.List) (expression.List, error) {
			count, err := 1, error(nil)
			if len(args) == 3 {
				count, err = expression.Whole(args[2], 1, expression.MaxWork)
			}
			if err != nil {
				return nil, err
			}
			return each.Call([]expression.List{args[0], args[1], make(expression.List, count)})
		}}
	}
	scope := expression.NewScope(names)
	draws, err := define(scope, r.drawn)
	if err == nil {
		q, err = scope.Sized(r.positions, len(q))
	}
	if err == nil {
		v, err = scope.Sized(r.velocities, len(v))
	}
	return beginning{q, v, draws}, err
}

// starter returns what draws an episode's positions, velocities and kept draws, in one list.
func (r *referee) starter() func(*rng.Stream) []float64 {
	if r.rules.Start.Positions == "" && r.rules.Start.Velocities == "" && len(r.drawn) == 0 {
		return r.shaken
	}
	begin := r.compileStart()
	return func(random *rng.Stream) []float64 {
		in := r.shaken(random)
		for _, die := range r.dice {
			in = append(in, die.throw(random))
		}
		return begin(in)
	}
}

// startPose returns the first positions without noise, and with every draw at its median.
func (r *referee) startPose() []float64 {
	if r.rules.Start.Positions == "" {
		return r.rest.Positions
	}
	in := slices.Concat(r.rest.Positions, r.rest.Velocities)
	for _, die := range r.dice {
		in = append(in, die.middle)
	}
	return r.compileStart()(in)[:len(r.Home)]
}

// compileStart returns [referee.begin] as a function of a state and a number from each die.
func (r *referee) compileStart() vectored.Function {
	positions, state := len(r.Home), len(r.Home)+r.Velocities
	return vectored.NewFunction(state+len(r.dice), func(in []lanes.Value) []lanes.Value {
		next := state - 1
		b := rehearsed(r.begin(in[:positions], in[positions:state], func(die) lanes.Value {
			next++
			return in[next]
		}))
		public := slices.Concat(b.q, b.v)
		for i, size := range r.keptSizes {
			public = append(public, b.draws[i][:size]...)
		}
		return public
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
