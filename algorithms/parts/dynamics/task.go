package dynamics

import (
	"context"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/formula"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

const (
	// lanes is the number of episodes that a simulator runs side by side.
	lanes = 16
	// An episode begins as one of so many of the newest games did.
	newestGames = 16
)

// Task returns the task as one member predicts it, in the true one's units.
func (w *World) Task(member int) envs.Stepper { return task{w, member} }

type task struct {
	*World
	member int
}

// Spec implements [envs.Task].
func (t task) Spec() envs.Spec { return t.spec }

// Open implements [envs.Stepper].
func (t task) Open(context.Context) (envs.Simulator, error) { return t.open(), nil }

func (t task) open() *simulator {
	return &simulator{t, envs.NewFrame(t.spec, lanes), t.NewEpisodes(lanes), t.NewTransitions(1, lanes)[0], dense.NewMatrix(t.Actions, lanes), t.values(), t.reward}
}

type simulator struct {
	task
	frame      *envs.Frame
	episodes   *Episodes
	transition *Transition
	action     dense.Matrix
	units      []formula.Value
	reward     formula.Value
}

// Frame implements [envs.Simulator].
func (s *simulator) Frame() *envs.Frame { return s.frame }

// Close implements [envs.Simulator].
func (s *simulator) Close() error { return nil }

// Reset implements [envs.Simulator].
func (s *simulator) Reset(_ context.Context, lane int, episode envs.Episode) error {
	s.reset(lane, episode.Seed)
	return nil
}

func (s *simulator) reset(lane int, seed uint64) {
	game := len(s.firsts) - 1 - int(seed%uint64(min(len(s.firsts), newestGames)))
	s.episodes.begin(lane, s.firsts[game], rng.Key(seed).Stream())
	s.observe(lane)
}

func (s *simulator) observe(lane int) {
	for i, unit := range s.units[:s.Observations] {
		s.frame.Observation[i*lanes+lane] = math.FMA(float64(s.episodes.State.Row(i)[lane]), unit.Scale, unit.Shift)
	}
}

// Step implements [envs.Simulator].
func (s *simulator) Step(context.Context) error {
	for i, unit := range s.units[s.States:s.driving()] {
		for lane := 0; lane < lanes && unit.Scale > 0; lane++ {
			s.action.Row(i)[lane] = float32((s.frame.Action[i*lanes+lane] - unit.Shift) / unit.Scale)
		}
	}
	s.step()
	return nil
}

// step takes the scaled actions.
func (s *simulator) step() {
	t, state := s.transition, s.episodes.State
	s.episodes.Misses(t.Miss, state)
	t.move(s.member, state, s.action)
	copy(state.Data, t.Next.Data)
	for lane := range lanes {
		reward, ended := t.Reward[lane], false
		for _, l := range s.Limits {
			if !ended && l.beyond(t.values[l.Value][lane]) > 0 && s.episodes.lanes[lane].random.Chance(float64(l.Chance)) {
				reward, ended = reward+l.Reward, true
			}
		}
		s.frame.Reward[lane], s.frame.Terminated[lane] = math.FMA(float64(reward), s.reward.Scale, s.reward.Shift), ended
		s.observe(lane)
		for k := range len(s.frame.Excess) / lanes {
			s.frame.Excess[k*lanes+lane] = s.excess(k, lane)
		}
	}
}

// Predict returns what the members expect of an episode's observations, on average and without misses, from its first
// observation, its actions and its held values. A row is one observation, after each step.
func (w *World) Predict(t *evolve.Transitions) [][]float64 {
	n, rows := w.Observations, make([][]float64, w.Observations)
	for i := range rows {
		rows[i] = make([]float64, t.Steps())
	}
	for member := range Members {
		s := task{w, member}.open()
		state := s.episodes.State
		for step := range t.Steps() {
			for i, unit := range s.units[:n] {
				if (step == 0 || w.Held[i]) && unit.Scale > 0 {
					state.Row(i)[0] = float32((t.Observations[step*n+i] - unit.Shift) / unit.Scale)
				}
			}
			for i, output := range t.Outputs[step*w.Actions:][:w.Actions] {
				s.action.Row(i)[0] = float32(output + output - 1)
			}
			state.Clip(-scaling.Clip, scaling.Clip)
			s.transition.move(member, state, s.action)
			copy(state.Data, s.transition.Next.Data)
			s.observe(0)
			for i := range rows {
				rows[i][step] += float64(s.frame.Observation[i*lanes] / Members)
			}
		}
	}
	return rows
}
