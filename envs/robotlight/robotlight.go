// Package robotlight is the robot of Akaike et al.: on two wheels it must reach a
// light among obstacles, with the infrared and light sensors of a Khepera.
// Its equations are in the folder gen.
package robotlight

//go:generate go run ./gen

import (
	"context"
	"fmt"
	"math"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/robotlight/internal/khepera"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Name is the task's name.
const Name = "robot-light"

// Options holds what the paper leaves open, and the number of obstacles.
type Options struct {
	Obstacles  int     `json:"obstacles" help:"obstacles in the world"`
	LightRange float64 `json:"light_range" help:"millimetres at which a light sensor's reading falls to 0"`
	Beam       float64 `json:"beam" help:"degrees to either side within which an infrared sensor sees"`
	Arrival    float64 `json:"arrival" help:"reward for touching the light; covering the whole distance earns 1 more"`
	Collision  float64 `json:"collision" help:"penalty for hitting an obstacle or a wall"`
	Nearness   float64 `json:"nearness" help:"penalty for a step right beside an obstacle; it falls to 0 at 58 mm"`
}

// DefaultOptions returns the options of the published results.
func DefaultOptions() Options {
	return Options{Obstacles: 20, LightRange: 500, Beam: 20, Arrival: 1, Collision: 0.5, Nearness: 0.002}
}

func (o Options) validate() error {
	for _, option := range []struct {
		name             string
		value, low, high float64
	}{
		{"obstacles", float64(o.Obstacles), 0, 1000},
		{"light_range", o.LightRange, 1, 1e6},
		{"beam", o.Beam, 0, 60},
		{"arrival", o.Arrival, 0, 1e6},
		{"collision", o.Collision, 0, 1e6},
		{"nearness", o.Nearness, 0, 1e6},
	} {
		if !(option.value >= option.low && option.value <= option.high) {
			return fmt.Errorf("setting \"options.%s\": %v is not between %v and %v", option.name, option.value, option.low, option.high)
		}
	}
	return nil
}

// stages are the light's distances in centimetres.
var stages = [...]float64{5, 10, 15, 20, 25, 30, 35, 40}

type task struct {
	Options
	beam point
}

// New returns the task. Its observation is eight infrared and eight light
// readings, and its action the speeds of the left and right wheels.
func New(options Options) (envs.Task, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	sin, cos := exact.SinCos(float64(options.Beam * (math.Pi / 180)))
	return &task{options, point{cos, sin}}, nil
}

func (*task) Spec() envs.Spec {
	centimetres := stages
	return envs.Spec{
		Name: Name, Version: 1, Observations: 2 * khepera.Sensors, MaxSteps: 500,
		Actions: envs.ActionSpace{Low: []float64{-1, -1}, High: []float64{1, 1}},
		Rate:    "success_rate", Stages: centimetres[:],
		Names: envs.Names{Observations: sensorNames(), Actions: []string{"left_wheel", "right_wheel"}},
	}
}

// sensorNames follows [khepera.Mounts].
func sensorNames() (names []string) {
	for _, kind := range []string{"infrared", "light"} {
		for _, place := range [khepera.Sensors]string{"left", "half_left", "front_left", "front_right", "half_right", "right", "back_right", "back_left"} {
			names = append(names, kind+"."+place)
		}
	}
	return names
}

func (t *task) Open(context.Context) (envs.Simulator, error) {
	frame := envs.NewFrame(t.Spec(), lanes.Width)
	frame.Rate = make([]float64, lanes.Width)
	return &simulator{task: t, frame: frame, sight: newSight()}, nil
}
