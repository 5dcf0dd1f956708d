package rollout

import (
	"context"
	"fmt"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
)

// Moment is one step of an episode: what the controller saw, did and got for it.
type Moment struct {
	Observation, Action []float64
	// Legal is nil unless the task forbids some choices.
	Legal  []bool
	Reward float64
	// Boundary says that the step ended one game of several, which resets the network.
	Boundary bool
}

// Trace plays one episode as an evaluation would, and returns its steps.
func Trace(ctx context.Context, task envs.Task, g *genome.Genome, episode envs.Episode) ([]Moment, error) {
	spec := task.Spec()
	stepped, ok := task.(envs.Stepper)
	if !ok {
		return nil, fmt.Errorf("task %q scores whole episodes, and shows no steps", spec.Name)
	}
	if err := control.Fits(g, spec); err != nil {
		return nil, err
	}
	simulator, err := stepped.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer simulator.Close()

	var moments []Moment
	s, frame := newStepper(spec, simulator), simulator.Frame()
	s.onAct = func() {
		moments = append(moments, Moment{
			Observation: column(nil, frame.Observation, frame.Lanes, 0),
			Action:      column(nil, frame.Action, frame.Lanes, 0),
			Legal:       column(nil, frame.Legal, frame.Lanes, 0),
		})
	}
	s.onStep = func() {
		last := &moments[len(moments)-1]
		last.Reward, last.Boundary = frame.Reward[0], frame.Boundary != nil && frame.Boundary[0]
	}
	watch := newWatchdog(ctx, 0)
	_, err = s.play(watch, newQueue([]evolve.Request{{Genome: g, Seed: episode.Seed, Stage: episode.Stage}}, func(int, evolve.Result) {}))
	return moments, watch.stop(err)
}
