package locomotion

import (
	"errors"
	"slices"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// unknowns returns a source of values that differ from all others.
func unknowns(k *lanes.Kernel) func(n int) []lanes.Value {
	array := k.Array("unknown")
	return func(n int) []lanes.Value {
		values := make([]lanes.Value, n)
		for i := range values {
			values[i] = array.Load(lanes.Index(0))
		}
		return values
	}
}

// remembered returns a function that asks f only once for each key.
func remembered[Key comparable, Value any](f func(Key) Value) func(Key) Value {
	known := map[Key]Value{}
	return func(key Key) Value {
		if _, ok := known[key]; !ok {
			known[key] = f(key)
		}
		return known[key]
	}
}

// rehearse records the rules on unknown values, to find their faults and their sizes.
// What passes here cannot fail on a robot, where more is known.
func (r *referee) rehearse(unknown func(n int) []lanes.Value) error {
	if err := r.aim(unknown); err != nil {
		return err
	}
	start, err := r.begin(unknown(len(r.Home)), unknown(r.Velocities), func(d expression.Die) lanes.Value {
		r.startDice = append(r.startDice, d)
		return unknown(1)[0]
	})
	if err != nil {
		return err
	}
	for i, values := range start.settings {
		r.settings[i].values = values
	}
	r.keptSizes = make([]int, len(r.drawn))
	thrown := remembered(func(int) lanes.Value { return unknown(1)[0] })
	m := moment{
		action: unknown(r.actions()), parameters: r.parametersOf(start.settings),
		recall: remembered(func(int) lanes.Value { return unknown(1)[0] }),
		draw: remembered(func(i int) []lanes.Value {
			r.keptSizes[i] = len(start.draws[i])
			return unknown(r.keptSizes[i])
		}),
		throw: func(i int, d expression.Die) lanes.Value {
			if i == len(r.stepDice) {
				r.stepDice = append(r.stepDice, d)
			}
			return thrown(i)
		},
		read: remembered(func(f field) []lanes.Value {
			r.fields = append(r.fields, f)
			return unknown(f.Size)
		}),
	}
	v, err := r.judge(m, (*expression.Scope).Excess)
	if err != nil {
		return err
	}
	r.memory, r.observations, r.privileges = len(v.memory), len(v.observation), len(v.privileged)
	r.observed = r.observationNames(m)
	return r.checkOrders(m, unknown)
}

// checkOrders refuses those that depend on the outcome of their own step. A kernel records
// the same arithmetic only once, so the others are the same values whatever is read.
func (r *referee) checkOrders(m moment, unknown func(n int) []lanes.Value) error {
	one := rehearsed(r.hear(m))
	m.read = func(f field) []lanes.Value { return unknown(f.Size) }
	other := rehearsed(r.hear(m))
	tooSoon := errors.New("it acts during the step, so it can read the robot only as that was before, as in before(qpos)")
	if !slices.Equal(one.controls, other.controls) {
		return &RuleError{Key: "control", Problem: tooSoon}
	}
	for i, p := range r.pushes {
		if one.pushes[i] != other.pushes[i] {
			return &RuleError{Key: p.key, Problem: tooSoon}
		}
	}
	return nil
}

// rehearsed unwraps what the rehearsal has seen succeed.
func rehearsed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
