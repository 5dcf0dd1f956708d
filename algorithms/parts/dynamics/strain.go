package dynamics

import (
	"slices"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/exact/rng"
)

// A limit must hold in thousands of episodes, of which a few dozen show only the milder ones.
const (
	// So a strained episode has misses up to strain times its game's.
	strain = 1.5
	// It may start beyond one of the newest strainedGames, by up to the share reach of the way from another.
	strainedGames, reach = 64, 0.3
	// A held value, such as a set point, may go this share of its range beyond any that a game had.
	heldReach = 0.15
	// This share of those that a learner imagines begin at a start, since a plant has least room before it has settled.
	startShare = 0.4
	// strainedRounds is the number of times that a member's lanes are filled to find a controller's peaks.
	strainedRounds = 3
)

// BeginStrained is [Episodes.Begin] for a learner that must keep to limits.
func (e *Episodes) BeginStrained(j int, key rng.Key, horizon int) {
	random := key.For("strain").Stream()
	if random.Chance(startShare) {
		e.beginHard(j, &random)
		return
	}
	e.Begin(j, key, horizon)
	e.lanes[j].sign *= float32(random.Uniform(1, strain))
}

// beginHard starts where one game did, moved away from a second's start, and has the misses of a third.
func (e *Episodes) beginHard(j int, random *rng.Stream) {
	w := e.world
	first := func() int { return w.firsts[len(w.firsts)-1-random.Intn(min(len(w.firsts), strainedGames))] }
	e.begin(j, first(), rng.Key(random.Uint64()).Stream())
	clear(e.lanes[j].push)
	e.lanes[j].sign *= float32(random.Uniform(1, strain))
	from, other, further := w.steps[first()].values, w.steps[first()].values, float32(random.Uniform(0, reach))
	for i, x := range from[:w.States] {
		e.State.Row(i)[j] = x + float32(further*(x-other[i]))
	}
}

// Peaks returns, for each of the task's limits, a controller's largest excess in each
// of some strained episodes of one member. They are the same for every controller.
func (w *World) Peaks(g *genome.Genome, member int) [][]float64 {
	peaks := make([][]float64, len(w.spec.Limits))
	for round := 0; round < strainedRounds && len(peaks) > 0; round++ {
		for _, e := range w.play(slices.Repeat([]*genome.Genome{g}, lanes), member, func(s *simulator, lane int) {
			random := rng.Key(member).At(round).At(lane).Stream()
			s.episodes.beginHard(lane, &random)
			s.observe(lane)
		}) {
			for k, peak := range e.Peaks {
				peaks[k] = append(peaks[k], peak)
			}
		}
	}
	return peaks
}
