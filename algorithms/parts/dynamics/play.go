package dynamics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/parts/action"
)

// Lanes is the most controllers that [World.Compare] takes.
const Lanes = lanes

// Episode is how a controller fared in an imagined one.
type Episode struct {
	// Pace is the mean reward of a step in its second half, or 0 if it ended early.
	Score, Pace float64
	// Peaks holds the largest excess of each of the task's limits.
	Peaks []float64
}

// Rate returns a controller's scores in some episodes of one member, which are the same for every controller.
func (w *World) Rate(g *genome.Genome, member int) (scores []float64) {
	for _, e := range w.play(slices.Repeat([]*genome.Genome{g}, lanes), member, func(s *simulator, lane int) { s.reset(lane, uint64(member*lanes+lane)) }) {
		scores = append(scores, e.Score)
	}
	return scores
}

// Compare has each of some controllers play one member's episode, with the same start and the same misses.
func (w *World) Compare(controllers []*genome.Genome, member int, seed uint64) []Episode {
	return w.play(controllers, member, func(s *simulator, lane int) { s.reset(lane, seed) })
}

func (w *World) play(controllers []*genome.Genome, member int, begin func(s *simulator, lane int)) []Episode {
	s, bank := task{w, member}.open(), network.NewBank(lanes, w.Observations, w.Actions)
	for lane := range lanes {
		begin(s, lane)
	}
	episodes, playing := make([]Episode, len(controllers)), s.frame.Active[:len(controllers)]
	for lane, g := range controllers {
		bank.Load(lane, g)
		playing[lane], episodes[lane].Peaks = true, slices.Repeat([]float64{-math.MaxFloat32}, len(w.spec.Limits))
	}
	space, own, taken := action.SpaceOf(w.spec.Actions), make([]float64, w.Actions), make([]float32, w.Actions)
	half := w.spec.MaxSteps / 2
	for step := 0; step < w.spec.MaxSteps && slices.Contains(playing, true); step++ {
		outputs := bank.Step(s.frame.Observation)
		for lane := range controllers {
			for i := range own {
				own[i] = outputs[i*lanes+lane]
			}
			space.Encode(taken, own, nil)
			s.action.SetColumn(lane, taken)
		}
		s.step()
		for lane := range episodes {
			if !playing[lane] {
				continue
			}
			e, reward := &episodes[lane], s.frame.Reward[lane]
			if e.Score += reward; step >= half {
				e.Pace += reward / float64(w.spec.MaxSteps-half)
			}
			for k := range e.Peaks {
				e.Peaks[k] = max(e.Peaks[k], s.frame.Excess[k*lanes+lane])
			}
			if s.frame.Terminated[lane] {
				playing[lane], e.Pace = false, 0
				bank.Load(lane, nil)
			}
		}
	}
	return episodes
}
