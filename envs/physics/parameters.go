package physics

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Parameter names numbers of a model that may differ from lane to lane.
type Parameter string

// The parameters. Each has values for all parts of its kind, in MuJoCo's order. The joints are the hinges and slides.
const (
	Mass Parameter = "mass"
	// Inertia is the mean of a body's three moments, which keep their proportions.
	Inertia Parameter = "inertia"
	// Center has three values for each body.
	Center Parameter = "ipos"

	Damping      Parameter = "damping"
	Armature     Parameter = "armature"
	FrictionLoss Parameter = "frictionloss"
	Reference    Parameter = "ref"

	GeomFriction Parameter = "friction"

	// Gain is a motor's first. If the second bias is its negative, as in a position servo, that follows it.
	Gain Parameter = "gain"
	// MotorDamping is the negative of a motor's last bias.
	MotorDamping Parameter = "kv"
)

// Parameters holds the values of some parameters.
type Parameters map[Parameter][]lanes.Value

// parameters returns the places where the engine keeps each.
func (e *Engine) parameters() map[Parameter][]*lanes.Value {
	places := map[Parameter][]*lanes.Value{}
	add := func(p Parameter, place ...*lanes.Value) { places[p] = append(places[p], place...) }
	for i := range e.bulks {
		b := &e.bulks[i]
		add(Mass, &b.mass)
		add(Inertia, &b.meanMoment)
		add(Center, &b.center[0], &b.center[1], &b.center[2])
	}
	for i := range e.joints {
		if j := &e.joints[i]; j.Type != Free {
			add(Damping, &j.damping)
			add(Armature, &j.armature)
			add(FrictionLoss, &j.loss)
			add(Reference, &j.zero)
		}
	}
	for _, i := range e.model.GeomOrder() {
		add(GeomFriction, &e.geomFrictions[i])
	}
	for i := range e.motors {
		add(Gain, &e.motors[i].gain)
		add(MotorDamping, &e.motors[i].damping)
	}
	return places
}

// GeomOrder lists the geoms as MuJoCo numbers them, which is body by body.
func (m Model) GeomOrder() []int {
	order := make([]int, len(m.Geoms))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.Geoms[a].Body, m.Geoms[b].Body) })
	return order
}

// Parameters returns the model's own values of all parameters.
func (e *Engine) Parameters() map[Parameter][]float64 {
	all := map[Parameter][]float64{}
	for name, places := range e.parameters() {
		all[name] = spatial.Numbers(valuesAt(places)...)
	}
	return all
}

// With returns an engine with other values of some parameters, for the kernel that those belong to.
// It computes what MuJoCo does once they are written into its model and mj_setConst has run.
//
// The mobilities depend on the masses, and take some steps' work to find. So a caller keeps
// those of [Engine.Mobilities] for an episode, and returns them here. With nil they are found anew.
func (e *Engine) With(values Parameters, mobilities []lanes.Value) *Engine {
	other := *e
	other.bulks, other.joints, other.motors = slices.Clone(e.bulks), slices.Clone(e.joints), slices.Clone(e.motors)
	other.geomFrictions, other.tendons = slices.Clone(e.geomFrictions), slices.Clone(e.tendons)
	other.bodyMobility, other.dofMobility = slices.Clone(e.bodyMobility), slices.Clone(e.dofMobility)
	places := other.parameters()
	for name, list := range values {
		setAt(places[name], list)
	}
	other.deriveBulks()
	if mobilities == nil {
		other.measureMobility()
	} else {
		setAt(other.mobilities(), mobilities)
	}
	other.derivePairings()
	return &other
}

// Mobilities returns those that some constraint needs.
func (e *Engine) Mobilities() []lanes.Value { return valuesAt(e.mobilities()) }

func valuesAt(places []*lanes.Value) []lanes.Value {
	values := make([]lanes.Value, len(places))
	for i, place := range places {
		values[i] = *place
	}
	return values
}

func setAt(places []*lanes.Value, values []lanes.Value) {
	for i, place := range places {
		*place = values[i]
	}
}
