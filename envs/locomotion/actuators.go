package locomotion

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/evolane/evolane/envs"
)

// version is the behaviour version of a robot's task. Version 1 read its model with
// [mjcf.LoadLegacy], and was described by [referee.plainSpec].
const version = 2

// actuator is what decides the bounds and the name of one action.
type actuator struct {
	// Target names the joint or tendon that it pulls on.
	Name, Target string
	// Low and High are its ctrlrange, and equal if it has none. Limited is MuJoCo's ctrllimited.
	Low, High float64
	Limited   bool
	// At rest its force is Gain·control + Bias[0] + Bias[1]·length. Gain is 0 if the law is another.
	Gain float64
	Bias [2]float64
	// Its length is Gear times the target's position, whose limits are in Travel. They are equal if there are none.
	Gear   float64
	Travel [2]float64
	Hinge  bool
}

// isServo says whether the control is a length to pull towards.
func (a actuator) isServo() bool { return a.Gain != 0 && a.Bias[1] < 0 }

// holding returns the control at which a servo rests at some length.
func (a actuator) holding(length float64) float64 {
	return -math.FMA(a.Bias[1], length, a.Bias[0])/a.Gain + 0 // Adding 0 drops the sign of a zero.
}

// reach returns the controls that take a servo to its target's limits.
// Without limits, they take it half a turn or one unit from some length.
func (a actuator) reach(length float64) (low, high float64) {
	from, to := float64(a.Travel[0]*a.Gear), float64(a.Travel[1]*a.Gear)
	if from == to {
		half := a.Gear
		if a.Hinge {
			half = float64(half * math.Pi)
		}
		from, to = length-half, length+half
	}
	return min(a.holding(from), a.holding(to)), max(a.holding(from), a.holding(to))
}

// plainSpec describes the task as if the robot had only motors.
func (r *referee) plainSpec(name string, actuators []actuator) envs.Spec {
	spec := envs.Spec{Name: name, Version: 1, Observations: r.observations, Privileged: r.privileges, MaxSteps: r.rules.MaxSteps, Limits: r.limits}
	if spec.Names.Observations = r.observed; r.rules.Actions == 0 {
		spec.Names.Actions = r.actuatorNames()
	}
	if r.control != nil {
		actuators = make([]actuator, r.actions())
	}
	for _, a := range actuators {
		if a.Low == a.High {
			a.Low, a.High = -1, 1
		}
		spec.Actions.Low, spec.Actions.High = append(spec.Actions.Low, a.Low), append(spec.Actions.High, a.High)
	}
	return spec
}

// spec describes the task, given the actuators' lengths at [referee.startPose].
func (r *referee) spec(name string, lengths []float64) envs.Spec {
	spec, idle := r.plainSpec(name, r.Actuators), make([]float64, len(r.Actuators))
	if spec.Version = version; r.control != nil {
		return spec
	}
	for i, a := range r.Actuators {
		low, high := a.reach(lengths[i])
		if hold := a.holding(lengths[i]); a.isServo() && math.Abs(low)+math.Abs(high)+math.Abs(hold) < math.MaxFloat32/2 {
			if idle[i] = hold; a.Low == a.High {
				spec.Actions.Low[i], spec.Actions.High[i] = low, high
			}
		}
	}
	// A keyframe's own controls can also bear the robot's weight.
	if anyNonZero(r.rest.Controls) && r.rules.Start.Positions == "" {
		idle = r.rest.Controls
	}
	if anyNonZero(idle) {
		spec.Idle = idle
	}
	return spec
}

func anyNonZero(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return x != 0 })
}

// actuatorNames calls each by its own name, or else after its target, or else by its number.
func (a *anatomy) actuatorNames() (names []string) {
	for i, own := range a.Actuators {
		name := cmp.Or(own.Name, own.Target)
		taken := func(other actuator) bool { return other != own && other.Name == name }
		for n := i; !envs.IsName(name) || slices.Contains(names, name) || slices.ContainsFunc(a.Actuators, taken); n++ {
			name = strconv.Itoa(n)
		}
		names = append(names, name)
	}
	return names
}
