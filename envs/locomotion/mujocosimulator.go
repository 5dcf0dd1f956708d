package locomotion

import (
	"context"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/bridge"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// mujocoSimulator runs the episodes of one Python process.
type mujocoSimulator struct {
	task     *onMuJoCo
	process  *bridge.Script
	frame    *envs.Frame
	episodes [lanes.Width]struct{ state, draws, memory []float64 }
}

func (s *mujocoSimulator) Frame() *envs.Frame { return s.frame }
func (s *mujocoSimulator) Close() error       { return s.process.Close() }

func (s *mujocoSimulator) Reset(ctx context.Context, lane int, episode envs.Episode) error {
	random := rng.Key(episode.Seed).Stream()
	return s.place(ctx, lane, s.task.start(&random))
}

func (s *mujocoSimulator) place(ctx context.Context, lane int, public []float64) error {
	t, e := s.task, &s.episodes[lane]
	state := public[:len(public)-t.draws]
	reading, err := s.process.Ask(ctx, "reset", []byte{byte(lane)}, state, t.readingSize())
	if err == nil {
		e.draws = public[len(state):]
		s.judge(lane, t.opened, reading, nil)
	}
	return err
}

func (s *mujocoSimulator) Step(ctx context.Context) error {
	var active []byte
	var controls []float64
	for lane, isActive := range s.frame.Active {
		if isActive {
			active, controls = append(active, byte(lane)), append(controls, vectored.Lane(s.frame.Action, lane)...)
		}
	}
	if len(active) == 0 {
		return nil
	}
	size, motors := s.task.readingSize(), len(s.task.Actuators)
	readings, err := s.process.Ask(ctx, "step", active, controls, size)
	if err != nil {
		return err
	}
	for i, lane := range active {
		s.frame.Reward[lane], s.frame.Terminated[lane] = s.judge(int(lane), s.task.stepped, readings[i*size:][:size], controls[i*motors:][:motors])
	}
	return nil
}

// judge applies the rules to a lane's reading, and keeps the observation and the memory.
func (s *mujocoSimulator) judge(lane int, rules vectored.Function, reading, action []float64) (reward float64, ended bool) {
	t, e := s.task, &s.episodes[lane]
	out := rules(slices.Concat(reading, e.draws, action, e.memory))
	vectored.SetLane(s.frame.Observation, lane, out[2:][:t.observations])
	e.state, e.memory = reading[:len(t.Home)+t.Velocities], out[2+t.observations:]
	return out[0], out[1] != 0
}

func (s *mujocoSimulator) stepFrom(ctx context.Context, state, action []float64) (envs.Transition, error) {
	vectored.SetLane(s.frame.Action, 0, action)
	err := s.place(ctx, 0, state)
	if err == nil {
		err = s.Step(ctx)
	}
	return envs.Transition{
		NextState: slices.Concat(s.episodes[0].state, s.episodes[0].draws), Observation: vectored.Lane(s.frame.Observation, 0),
		Reward: s.frame.Reward[0], Terminated: s.frame.Terminated[0],
	}, err
}
