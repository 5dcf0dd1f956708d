package locomotion

import (
	"fmt"

	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/text/spelling"
)

// anatomy is what the rules know of a model, on either engine. Parts are in MuJoCo's order, without the world.
type anatomy struct {
	Timestep      float64
	Home          []float64
	Velocities    int
	Actuators     []actuator
	Bodies, Sites []string
	// Geoms lacks the meshes that touch nothing.
	Geoms      []string
	Joints     []joint
	Sensors    []sensor
	Keyframes  []keyframe
	Parameters map[physics.Parameter][]float64
}

type joint struct {
	Name                  string
	Positions, Velocities int
	// Travel holds its limits, which are equal if there are none.
	Travel [2]float64
}

func (j joint) positions() int  { return j.Positions }
func (j joint) velocities() int { return j.Velocities }

type sensor struct {
	Name string
	Size int
	// refusal says why the engine cannot read it, if it cannot.
	refusal error
}

type keyframe struct {
	Name                            string
	Positions, Velocities, Controls []float64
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

// axes returns the hinges and slides, and their names.
func (a *anatomy) axes() (joints []joint, names []string) {
	for _, j := range a.Joints {
		if j.Positions == 1 {
			joints, names = append(joints, j), append(names, j.Name)
		}
	}
	return joints, names
}

// axisPlaces returns where the hinges and slides are among the positions, or among the velocities.
func (a *anatomy) axisPlaces(size func(joint) int) (places []int) {
	next := 0
	for _, j := range a.Joints {
		if j.Positions == 1 {
			places = append(places, next)
		}
		next += size(j)
	}
	return places
}
