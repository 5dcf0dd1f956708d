// Package robotlight is the robot of Akaike et al.: on two wheels it must reach a
// light among obstacles, with the infrared and light sensors of a Khepera.
package robotlight

import (
	"context"
	"fmt"
	"math"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/internal/exact"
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

const lanes = 8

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
		Name: Name, Version: 1, Observations: len(readings{}), MaxSteps: 500,
		Actions: envs.ActionSpace{Low: []float64{-1, -1}, High: []float64{1, 1}},
		Rate:    "success_rate", Stages: centimetres[:],
	}
}

func (t *task) Open(context.Context) (envs.Simulator, error) {
	frame := envs.NewFrame(t.Spec(), lanes)
	frame.Sequential, frame.Rate = true, make([]float64, lanes)
	return &simulator{task: t, frame: frame}, nil
}

type simulator struct {
	*task
	frame  *envs.Frame
	worlds [lanes]world
	// starts holds each lane's first distance to the light.
	starts [lanes]float64
}

func (s *simulator) Frame() *envs.Frame { return s.frame }

func (*simulator) Close() error { return nil }

func (s *simulator) Reset(_ context.Context, lane int, episode envs.Episode) error {
	if episode.Stage < 0 || episode.Stage >= len(stages) {
		return fmt.Errorf("stage %d is not between 0 and %d", episode.Stage, len(stages)-1)
	}
	s.starts[lane] = 10 * stages[episode.Stage]
	s.worlds[lane].reset(episode.Seed, s.starts[lane], s.Obstacles)
	s.frame.Rate[lane] = 0
	s.observe(lane)
	return nil
}

func (s *simulator) Step(context.Context) error {
	for lane, active := range s.frame.Active {
		if active {
			s.step(lane)
		}
	}
	return nil
}

// step pays the share of the first distance that it covered, less a penalty that
// grows toward obstacles. Hitting one counts before touching the light.
func (s *simulator) step(lane int) {
	f, w := s.frame, &s.worlds[lane]
	before := w.lightGap()
	w.drive(wheel(f.Action[lane]), wheel(f.Action[lanes+lane]))
	toLight, toObstacle := w.lightGap(), w.obstacleGap()
	reward := (before-max(0, toLight))/s.starts[lane] - float64(s.Nearness*(1-toObstacle/infraredRange))
	switch {
	case toObstacle <= 0:
		reward -= s.Collision
	case toLight <= 0:
		reward += s.Arrival
		f.Rate[lane] = 1
	}
	f.Reward[lane], f.Terminated[lane] = reward, toObstacle <= 0 || toLight <= 0
	s.observe(lane)
}

func wheel(action float64) float64 { return max(-1, min(1, action)) }

func (s *simulator) observe(lane int) {
	var out readings
	s.sense(&s.worlds[lane], &out)
	for i, reading := range out {
		s.frame.Observation[i*lanes+lane] = reading
	}
}
