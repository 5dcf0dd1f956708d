package locomotion

import (
	"errors"
	"fmt"
	"maps"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/text/spelling"
)

// referee applies the rules to a robot, whatever engine moves it.
type referee struct {
	anatomy
	formulas
	rules Rules
	// rest is the start without noise.
	rest keyframe

	// A rehearsal finds the remaining fields.
	dice []expression.Die
	// keptSizes has the size of each draw, or 0 for one that only the start needs. Their sum is draws.
	keptSizes                   []int
	draws, memory, observations int
	fields                      []field
}

func newReferee(a anatomy, rules Rules) (*referee, error) {
	if len(a.Actuators) == 0 {
		return nil, errors.New("the model has no <motor> or other actuator for a controller to drive")
	}
	r := &referee{anatomy: a, rules: rules}
	var err error
	if r.rest, err = a.keyframe(rules.Start.Keyframe); err != nil {
		return nil, err
	}
	if err := rules.check(r.rest.Positions); err != nil {
		return nil, err
	}
	if r.formulas, err = rules.parse(len(a.Home)); err != nil {
		return nil, err
	}
	lanes.Record("rehearsal", func(k *lanes.Kernel) { err = r.rehearse(k.Array("unknown")) })
	return r, err
}

func (a *anatomy) keyframe(name string) (keyframe, error) {
	if name == "" {
		return keyframe{"", a.Home, make([]float64, a.Velocities), make([]float64, len(a.Actuators))}, nil
	}
	var names []string
	for _, key := range a.Keyframes {
		if names = append(names, key.Name); key.Name == name {
			return key, nil
		}
	}
	return keyframe{}, &RuleError{Key: "start.keyframe", Problem: fmt.Errorf("the model has no keyframe %.60q%s", name, spelling.Hint(name, names))}
}

// rehearse records the rules on unknown values, to find their faults and their sizes.
// What passes here cannot fail on a robot, where more is known.
func (r *referee) rehearse(array lanes.Array) error {
	unknown := func(n int) []lanes.Value {
		values := make([]lanes.Value, n)
		for i := range values {
			values[i] = array.Load(lanes.Index(0))
		}
		return values
	}
	start, err := r.begin(unknown(len(r.Home)), unknown(r.Velocities), func(d expression.Die) lanes.Value {
		r.dice = append(r.dice, d)
		return unknown(1)[0]
	})
	if err != nil {
		return err
	}
	r.keptSizes = make([]int, len(r.drawn))
	read := map[field][]lanes.Value{}
	v, err := r.judge(moment{
		action: unknown(len(r.Actuators)), recall: func(int) lanes.Value { return unknown(1)[0] },
		draw: func(i int) []lanes.Value {
			r.draws += len(start.draws[i]) - r.keptSizes[i]
			r.keptSizes[i] = len(start.draws[i])
			return unknown(r.keptSizes[i])
		},
		read: func(f field) []lanes.Value {
			if read[f] == nil {
				read[f], r.fields = unknown(f.Size), append(r.fields, f)
			}
			return read[f]
		},
	})
	if err != nil {
		return err
	}
	r.memory, r.observations = len(v.memory), len(v.observation)
	return r.plainSpec("", r.Actuators).Check()
}

func (r *referee) seconds() float64 { return float64(r.rules.FrameSkip) * r.Timestep }

// constants returns the names that mean the same at all times.
func (r *referee) constants() expression.Names {
	names := maps.Clone(geometry)
	names["dt"], names["qpos0"] = expression.Fixed(lanes.Const(r.seconds())), expression.Fixed(spatial.Constants(r.Home)...)
	return names
}

// moment is an episode's start, or the end of one of its steps.
type moment struct {
	read   reader
	action []lanes.Value
	draw   func(i int) []lanes.Value
	// recall returns a value of the last verdict's memory. It is nil at the start.
	recall func(i int) lanes.Value
}

// opening returns the start of an episode, where the last action is the keyframe's.
func (r *referee) opening(read reader, draws []lanes.Value) moment {
	return moment{read: read, draw: r.unpack(draws), action: spatial.Constants(r.rest.Controls)}
}

// unpack finds each draw among the values that an episode keeps.
func (r *referee) unpack(draws []lanes.Value) func(i int) []lanes.Value {
	each := make([][]lanes.Value, len(r.keptSizes))
	for i, size := range r.keptSizes {
		each[i], draws = draws[:size], draws[size:]
	}
	return func(i int) []lanes.Value { return each[i] }
}

// verdict is what the rules make of a moment.
type verdict struct {
	observation, memory []lanes.Value
	reward              lanes.Value
	ended               lanes.Mask
}

func (r *referee) judge(m moment) (v verdict, err error) {
	past := &expression.Past{Seconds: r.seconds(), Recall: m.recall}
	scope, err := r.scope(m, past)
	if err != nil {
		return v, err
	}
	for _, e := range r.observation {
		values, err := scope.Evaluate(e)
		if err != nil {
			return v, err
		}
		v.observation = append(v.observation, values...)
	}
	for _, e := range r.ends {
		end, err := scope.Sized(e, 1)
		if err != nil {
			return v, err
		}
		v.ended = v.ended.Or(expression.Holds(end[0]))
	}
	reward, err := scope.Sized(r.reward, 1)
	if err == nil {
		v.reward = reward[0]
		v.memory, err = past.Memory()
	}
	return v, err
}

// scope returns the names of a moment.
func (r *referee) scope(m moment, past *expression.Past) (*expression.Scope, error) {
	names := r.names(m.read)
	maps.Copy(names, r.constants())
	maps.Copy(names, past.Names())
	names["action"] = expression.Fixed(m.action...)
	for name := range expression.Dice(nil) {
		names[name] = expression.Term{Most: 3, Call: func([]expression.List) (expression.List, error) {
			return nil, errors.New("numbers are drawn only under draw and start")
		}}
	}
	scope := expression.NewScope(names)
	if err := scope.Carry(r.drawn, m.draw); err != nil {
		return nil, err
	}
	_, err := scope.DefineAll(r.defined)
	return scope, err
}

// rehearsed unwraps what the rehearsal has seen succeed.
func rehearsed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
