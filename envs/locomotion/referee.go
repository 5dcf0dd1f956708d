package locomotion

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// referee applies the rules to a robot, whatever engine moves it.
type referee struct {
	anatomy
	formulas
	rules  Rules
	limits []envs.Limit
	// rest is the start without noise.
	rest keyframe

	// A rehearsal finds the remaining fields.
	startDice, stepDice []expression.Die
	// keptSizes has the size of each draw, or 0 for one that only the start needs.
	keptSizes                        []int
	memory, observations, privileges int
	observed                         []string
	fields                           []field
}

func newReferee(a anatomy, rules Rules, limits []envs.Limit) (*referee, error) {
	if len(a.Actuators) == 0 {
		return nil, errors.New("the model has no <motor> or other actuator for a controller to drive")
	}
	r := &referee{anatomy: a, rules: rules, limits: limits}
	var err error
	if r.rest, err = a.keyframe(rules.Start.Keyframe); err != nil {
		return nil, err
	}
	if err := rules.check(r.rest.Positions); err != nil {
		return nil, err
	}
	if r.formulas, err = rules.parse(&a); err != nil {
		return nil, err
	}
	lanes.Record("rehearsal", func(k *lanes.Kernel) { err = r.rehearse(unknowns(k)) })
	if err != nil {
		return nil, err
	}
	return r, cmp.Or(r.plainSpec("", r.Actuators).Check(), r.trySettings())
}

func (r *referee) seconds() float64 { return float64(r.rules.FrameSkip) * r.Timestep }

// actions returns the length of an action.
func (r *referee) actions() int { return cmp.Or(r.rules.Actions, len(r.Actuators)) }

// constants returns the names that mean the same at all times.
func (r *referee) constants() expression.Names {
	names := maps.Clone(geometry)
	names["dt"], names["qpos0"] = expression.Fixed(lanes.Const(r.seconds())), expression.Fixed(spatial.Constants(r.Home)...)
	return names
}

// moment is an episode's start, or the end of one of its steps.
type moment struct {
	read       reader
	action     []lanes.Value
	parameters physics.Parameters
	draw       func(i int) []lanes.Value
	// throw returns the ith random number.
	throw func(i int, die expression.Die) lanes.Value
	// recall returns a value of the last verdict's memory. It is nil at the start.
	recall func(i int) lanes.Value
}

// opening returns the start of an episode, but for what it reads. The last action there is the keyframe's.
func (r *referee) opening(l lot, dice []lanes.Value) moment {
	m := moment{
		action: spatial.Constants(r.rest.Controls), parameters: r.parametersOf(l.settings),
		draw: func(i int) []lanes.Value { return l.draws[i] }, throw: func(i int, _ expression.Die) lanes.Value { return dice[i] },
	}
	if r.control != nil {
		m.action = make([]lanes.Value, r.actions())
	}
	return m
}

// orders are what acts on a robot during a step.
type orders struct {
	controls []lanes.Value
	pushes   []physics.Push
}

// order returns those of the step that will end in a moment, before that can be read.
func (r *referee) order(m moment) orders {
	if r.control == nil && r.pushes == nil {
		return orders{controls: m.action}
	}
	m.read = func(f field) []lanes.Value { return make([]lanes.Value, f.Size) }
	return rehearsed(r.hear(m)).orders
}

// hearing is the first part of a verdict. Since [referee.order] takes the same first part,
// both find the same memory and the same random numbers.
type hearing struct {
	*expression.Scope
	past *expression.Past
	orders
}

func (r *referee) hear(m moment) (h hearing, err error) {
	h.past, h.controls = &expression.Past{Seconds: r.seconds(), Recall: m.recall}, m.action
	thrown := -1
	names := r.names(m.parameters, m.read)
	maps.Copy(names, r.constants())
	maps.Copy(names, h.past.Names())
	maps.Copy(names, expression.Dice(func(die expression.Die) lanes.Value {
		thrown++
		return m.throw(thrown, die)
	}))
	names["action"] = expression.Fixed(m.action...)
	h.Scope = expression.NewScope(names)
	if err := h.Carry(r.drawn, m.draw); err != nil {
		return h, err
	}
	if _, err := h.DefineAll(r.defined); err != nil {
		return h, err
	}
	if r.control != nil {
		if h.controls, err = h.Sized(r.control, len(r.Actuators)); err != nil {
			return h, err
		}
	}
	for _, p := range r.pushes {
		values, err := h.Evaluate(p.Expression)
		if err != nil {
			return h, err
		}
		if len(values) != 3 && len(values) != 6 {
			return h, &RuleError{Key: p.key, Problem: fmt.Errorf("the expression has %d values, and must have 3 for a force, or 6 for a force and a torque", len(values))}
		}
		values = slices.Concat(values, make([]lanes.Value, 3))
		h.pushes = append(h.pushes, physics.Push{Body: p.body, Force: spatial.Vec(values), Torque: spatial.Vec(values[3:])})
	}
	return h, nil
}

// verdict is what the rules make of a moment.
type verdict struct {
	observation, privileged, excess []lanes.Value
	// memory ends with the arrows, where a picture finds them.
	memory []lanes.Value
	reward lanes.Value
	ended  lanes.Mask
}

// judge gives a verdict. Its faults are in the expressions, so a rehearsal finds them all.
func (r *referee) judge(m moment, excess func(*expression.Scope, []envs.Limit) ([]lanes.Value, error)) (v verdict, err error) {
	h, err := r.hear(m)
	if err != nil {
		return v, err
	}
	if v.observation, err = h.all(r.observation); err != nil {
		return v, err
	}
	for _, e := range r.ends {
		end, err := h.Sized(e, 1)
		if err != nil {
			return v, err
		}
		v.ended = v.ended.Or(expression.Holds(end[0]))
	}
	reward, err := h.Sized(r.reward, 1)
	if err != nil {
		return v, err
	}
	v.reward = reward[0]
	if v.privileged, err = h.all(r.privileged); err != nil {
		return v, err
	}
	if v.excess, err = excess(h.Scope, r.limits); err != nil {
		return v, err
	}
	var arrows []lanes.Value
	for _, e := range r.arrows {
		arrow, err := h.Sized(e, arrowSize)
		if err != nil {
			return v, err
		}
		arrows = append(arrows, arrow...)
	}
	memory, err := h.past.Memory()
	v.memory = slices.Concat(memory, arrows)
	return v, err
}

// verdict is [referee.judge] after the rehearsal. A limit may then be constant, as one on the action is at the start.
func (r *referee) verdict(m moment) verdict {
	return rehearsed(r.judge(m, (*expression.Scope).AnyExcess))
}

func (h hearing) all(expressions []*expression.Expression) (all []lanes.Value, err error) {
	for _, e := range expressions {
		values, err := h.Evaluate(e)
		if err != nil {
			return nil, err
		}
		all = append(all, values...)
	}
	return all, nil
}
