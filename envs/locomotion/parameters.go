package locomotion

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// parameters says of what kind of part each is, and whether it may be negative.
var parameters = map[physics.Parameter]struct {
	of     string
	signed bool
}{
	physics.Mass: {of: "body"}, physics.Inertia: {of: "body"}, physics.Center: {"body", true},
	physics.Damping: {of: "joint"}, physics.Armature: {of: "joint"}, physics.FrictionLoss: {of: "joint"}, physics.Reference: {"joint", true},
	physics.GeomFriction: {of: "geom"},
	physics.Gain:         {"actuator", true}, physics.MotorDamping: {of: "actuator"},
}

// setting is an entry under the key parameters.
type setting struct {
	key           string
	target, value *expression.Expression

	// A rehearsal finds the places that it sets, and its values: one for all, or one for each.
	// Those that are constants fold into the physics, and an episode keeps only the others.
	places []place
	values expression.List
	// least holds the smallest value that [referee.trySettings] saw at each place.
	least []float64
}

// place is one value of a parameter.
type place struct {
	physics.Parameter
	index int
}

// aim finds the settings' places, and puts the narrower settings last so that they prevail.
func (r *referee) aim(unknown func(n int) []lanes.Value) error {
	marks, places := physics.Parameters{}, map[lanes.Value]place{}
	for name := range parameters {
		marks[name] = unknown(len(r.Parameters[name]))
		for i, mark := range marks[name] {
			places[mark] = place{name, i}
		}
	}
	scope := expression.NewScope(r.parameterNames(marks))
	for i := range r.settings {
		s := &r.settings[i]
		marked, err := scope.Evaluate(s.target)
		if err != nil {
			return err
		}
		for _, mark := range marked {
			at, ok := places[mark]
			if !ok {
				return &RuleError{Key: s.key, Problem: errors.New("the key must name some of the model's numbers, such as bodies.mass or joint.knee.damping")}
			}
			s.places = append(s.places, at)
		}
	}
	slices.SortStableFunc(r.settings, func(a, b setting) int { return cmp.Compare(len(b.places), len(a.places)) })
	return nil
}

func (s setting) evaluate(scope *expression.Scope) (expression.List, error) {
	values, err := scope.Evaluate(s.value)
	if err == nil && len(values) != 1 && len(values) != len(s.places) {
		err = &RuleError{Key: s.key, Problem: fmt.Errorf("the expression has %d values, and must have one for all or %d", len(values), len(s.places))}
	}
	return values, err
}

// drawn returns where the values that are no constants are.
func (s setting) drawn() (indices []int) {
	for i, x := range s.values {
		if _, fixed := x.Constant(); !fixed {
			indices = append(indices, i)
		}
	}
	return indices
}

// parametersOf returns all of the model's parameters, given each setting's values. Without any they are the model's own.
func (r *referee) parametersOf(settings []expression.List) physics.Parameters {
	all := physics.Parameters{}
	for name, numbers := range r.Parameters {
		all[name] = spatial.Constants(numbers)
	}
	for n, values := range settings {
		for i, at := range r.settings[n].places {
			x := values[i%len(values)]
			if !parameters[at.Parameter].signed {
				x = lanes.Const(0).Max(x)
			}
			all[at.Parameter][at.index] = x
		}
	}
	return all
}

// varied returns the parameters that some setting names, and the bodies whose centres of mass can change.
func (r *referee) varied() (names []physics.Parameter, shifted []int) {
	for _, s := range r.settings {
		for i, at := range s.places {
			changes := s.values[i%len(s.values)] != lanes.Const(r.Parameters[at.Parameter][at.index])
			if names = append(names, at.Parameter); changes && at.Parameter == physics.Center {
				shifted = append(shifted, at.index/3)
			}
		}
	}
	slices.Sort(names)
	slices.Sort(shifted)
	return slices.Compact(names), slices.Compact(shifted)
}

// trialStarts is how many episodes' parameters are looked at before any work starts.
const trialStarts = 200

// trySettings refuses those that give what no model can have, unless that is rare.
func (r *referee) trySettings() error {
	if len(r.settings) == 0 {
		return nil
	}
	for i, s := range r.settings {
		r.settings[i].least = slices.Repeat([]float64{math.Inf(1)}, len(s.places))
	}
	start, random := r.starter(), rng.Key(0).For("parameters").Stream()
	for range trialStarts {
		_, _, lot := r.split(spatial.Constants(start(&random)))
		for n, values := range r.unpack(lot).settings {
			if err := r.settings[n].see(spatial.Numbers(values...)); err != nil {
				return &RuleError{Key: r.settings[n].key, Problem: err}
			}
		}
	}
	return nil
}

func (s setting) see(values []float64) error {
	for i, at := range s.places {
		switch x := values[i%len(values)]; {
		case !(math.Abs(x) < math.Inf(1)):
			return fmt.Errorf("it can give %g", x)
		case x < 0 && !parameters[at.Parameter].signed:
			return fmt.Errorf("it can give %.3g, and no %s is negative: draw from a narrower range, or use max", x, at.Parameter)
		default:
			s.least[i] = min(s.least[i], x)
		}
	}
	return nil
}
