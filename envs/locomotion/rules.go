package locomotion

import (
	"errors"
	"fmt"
	"math"
)

// Rules make a task of a robot. Positions are counted from 0, as in MuJoCo's qpos.
type Rules struct {
	FrameSkip   int         `json:"frame_skip" help:"physics steps for which an action is held"`
	MaxSteps    int         `json:"max_steps" help:"actions after which an episode is cut off"`
	Start       Start       `json:"start"`
	Observation Observation `json:"observation"`
	Reward      Reward      `json:"reward"`
	Healthy     []Range     `json:"healthy" help:"an episode ends when a position leaves its range: a list of {position, min, max}"`

	Control    string            `json:"control,omitempty" help:"expression of the actuators' controls, made from an action whose values run from -1 to 1; by default the action is the controls"`
	Actions    int               `json:"actions,omitempty" help:"how many values an action has under control; by default one for each actuator"`
	Push       map[string]string `json:"push,omitempty" help:"expressions of a force on each named body, or of a force and a torque, on the world's axes"`
	Parameters map[string]string `json:"parameters,omitempty" help:"numbers of the model that are set for each episode, such as {body.trunk.mass: 'uniform(4, 6)'}"`
	Privileged []string          `json:"privileged,omitempty" help:"expressions of what a learner's critic sees beside the observation"`
	Arrows     []string          `json:"arrows,omitempty" help:"expressions of a point and a vector each, which a report's animation shows as an arrow"`

	End    string            `json:"end,omitempty" help:"expression that ends an episode when it is true"`
	Draw   map[string]string `json:"draw,omitempty" help:"named expressions that are drawn once for each episode, such as {speed: 'uniform(0, 1)'}"`
	Define map[string]string `json:"define,omitempty" help:"named expressions that the others can use"`
}

// Start gives an episode's first state: a pose, then noise, then any expressions.
type Start struct {
	Keyframe      string  `json:"keyframe,omitempty" help:"name of the model's keyframe to start from; by default qpos0, at rest"`
	PositionNoise float64 `json:"position_noise" help:"each position starts within this of the model's, uniformly"`
	VelocityNoise float64 `json:"velocity_noise" help:"each velocity starts within this of 0, uniformly"`
	VelocitySD    float64 `json:"velocity_sd" help:"standard deviation of normal noise on each first velocity"`
	Positions     string  `json:"qpos,omitempty" help:"expression of the first positions, in which qpos holds them as the keys above give them"`
	Velocities    string  `json:"qvel,omitempty" help:"expression of the first velocities, likewise"`
}

// Observation says what a controller sees: some expressions, or else the positions, then the velocities.
type Observation struct {
	SkipPositions int      `json:"skip_positions" help:"how many of the first positions are left out"`
	VelocityLimit float64  `json:"velocity_limit" help:"observed velocities are clipped to this size; 0 for no limit"`
	Expression    []string `json:"expression,omitempty" help:"expressions of what the controller sees, in place of the keys above; also written as observation itself"`
}

// Reward gives a step's reward: an expression, or else the sum of some usual terms.
type Reward struct {
	Alive       float64 `json:"alive" help:"paid for every step"`
	Forward     float64 `json:"forward" help:"weight of the speed at which one position grows"`
	Position    int     `json:"position" help:"the position whose speed is paid, counted from 0"`
	Lagging     bool    `json:"lagging" help:"read that position before the last integration, as Gymnasium's Ant does"`
	ControlCost float64 `json:"control_cost" help:"weight of the sum of squared actions, which is subtracted"`
	Expression  string  `json:"expression,omitempty" help:"expression of a step's reward, in place of the keys above; also written as reward itself"`
}

// Range bounds a position. Either end may be left out.
type Range struct {
	Position *int     `json:"position" help:"the position, counted from 0"`
	Min      *float64 `json:"min,omitempty" help:"its lowest healthy value"`
	Max      *float64 `json:"max,omitempty" help:"its highest healthy value"`
}

// DefaultRules pay for speed along the first position, and never end an episode early.
func DefaultRules() Rules {
	return Rules{FrameSkip: 5, MaxSteps: 1000, Start: Start{PositionNoise: 0.01, VelocityNoise: 0.01}, Reward: Reward{Forward: 1}}
}

func (r Range) ends() (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if r.Min != nil {
		low = *r.Min
	}
	if r.Max != nil {
		high = *r.Max
	}
	return low, high
}

// check says what is wrong with the rules, for a robot that starts at home.
func (r Rules) check(home []float64) error {
	var errs []error
	within := func(key string, x, low, high float64) {
		if !(x >= low && x <= high) {
			errs = append(errs, fmt.Errorf("%s is %g, and must be from %g to %g", key, x, low, high))
		}
	}
	const most = 1e6
	last := float64(len(home) - 1)
	within("frame_skip", float64(r.FrameSkip), 1, 1000)
	within("max_steps", float64(r.MaxSteps), 1, 1e9)
	within("actions", float64(r.Actions), 0, 1000)
	within("start.position_noise", r.Start.PositionNoise, 0, most)
	within("start.velocity_noise", r.Start.VelocityNoise, 0, most)
	within("start.velocity_sd", r.Start.VelocitySD, 0, most)
	within("observation.skip_positions", float64(r.Observation.SkipPositions), 0, last+1)
	within("observation.velocity_limit", r.Observation.VelocityLimit, 0, most)
	within("reward.position", float64(r.Reward.Position), 0, last)
	if r.Actions != 0 && r.Control == "" {
		errs = append(errs, errors.New("actions needs control, which says what an action's values mean"))
	}
	if o := r.Observation; len(o.Expression) > 0 && (o.SkipPositions != 0 || o.VelocityLimit != 0) {
		errs = append(errs, errors.New("observation has an expression, so skip_positions and velocity_limit would do nothing: remove them"))
	}
	if w := r.Reward; w.Expression != "" && w != (Reward{Expression: w.Expression}) && w != (Reward{Expression: w.Expression, Forward: 1}) {
		errs = append(errs, errors.New("reward has an expression, so its other keys would do nothing: remove them"))
	}
	for i, healthy := range r.Healthy {
		if healthy.Position == nil || healthy.Min == nil && healthy.Max == nil {
			return fmt.Errorf("healthy[%d] needs a position, and min or max", i)
		}
		position := *healthy.Position
		if within(fmt.Sprintf("healthy[%d].position", i), float64(position), 0, last); len(errs) > 0 {
			break
		}
		if low, high := healthy.ends(); !(low <= home[position] && home[position] <= high) {
			return fmt.Errorf("healthy[%d] would end every episode at once: position %d starts at %g, outside %g to %g", i, position, home[position], low, high)
		}
	}
	return errors.Join(errs...)
}
