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
	shown    []float64
	episodes [lanes.Width]struct{ state, lot, memory []float64 }
}

func (s *mujocoSimulator) Frame() *envs.Frame { return s.frame }
func (s *mujocoSimulator) Close() error       { return s.process.Close() }

func (s *mujocoSimulator) Reset(ctx context.Context, lane int, episode envs.Episode) error {
	random := rng.Key(episode.Seed).Stream()
	return s.place(ctx, lane, s.task.start(&random))
}

func (s *mujocoSimulator) place(ctx context.Context, lane int, public []float64) error {
	t, e := s.task, &s.episodes[lane]
	state := public[:len(t.Home)+t.Velocities]
	e.lot = slices.Clone(public[len(state):])
	reading, err := s.process.Ask(ctx, "reset", []byte{byte(lane)}, slices.Concat(state, t.parameters(e.lot)), t.readingSize())
	if err == nil {
		s.judge(lane, t.opened, t.withDice(e.lot), reading)
	}
	return err
}

func (s *mujocoSimulator) Step(ctx context.Context) error {
	var active []byte
	var orders []float64
	var inputs [lanes.Width][]float64
	for lane, isActive := range s.frame.Active {
		if !isActive {
			continue
		}
		e := &s.episodes[lane]
		if len(s.task.stepDice) > 0 {
			e.lot[len(e.lot)-1]++
		}
		inputs[lane] = slices.Concat(s.task.withDice(e.lot), vectored.Lane(s.frame.Action, lane), e.memory)
		active, orders = append(active, byte(lane)), append(orders, s.task.ordered(inputs[lane])...)
	}
	if len(active) == 0 {
		return nil
	}
	size := s.task.readingSize()
	readings, err := s.process.Ask(ctx, "step", active, orders, size)
	if err != nil {
		return err
	}
	for i, lane := range active {
		s.frame.Reward[lane], s.frame.Terminated[lane] = s.judge(int(lane), s.task.stepped, inputs[lane], readings[i*size:][:size])
	}
	return nil
}

// judge applies the rules to a lane's reading, and keeps what the frame shows and the memory.
func (s *mujocoSimulator) judge(lane int, rules vectored.Function, inputs, reading []float64) (reward float64, ended bool) {
	e, shown := &s.episodes[lane], len(s.shown)/lanes.Width
	out := rules(slices.Concat(inputs, reading))
	vectored.SetLane(s.shown, lane, out[2:][:shown])
	e.state, e.memory = reading[:len(s.task.Home)+s.task.Velocities], out[2+shown:]
	return out[0], out[1] != 0
}

func (s *mujocoSimulator) stepFrom(ctx context.Context, state, action []float64) (envs.Transition, error) {
	vectored.SetLane(s.frame.Action, 0, action)
	err := s.place(ctx, 0, state)
	if err == nil {
		err = s.Step(ctx)
	}
	return envs.Transition{
		NextState: slices.Concat(s.episodes[0].state, s.episodes[0].lot), Observation: vectored.Lane(s.frame.Observation, 0),
		Reward: s.frame.Reward[0], Terminated: s.frame.Terminated[0],
	}, err
}
