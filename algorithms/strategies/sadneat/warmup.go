package sadneat

import (
	"cmp"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/parts/netlist"
	"github.com/evolane/evolane/algorithms/parts/pid"
	"github.com/evolane/evolane/algorithms/strategy"
)

// first returns the start network, or else one without links.
func (s *Search) first() *genome.Genome {
	return cmp.Or(s.setup.Start, netlist.New(s.setup.Problem.Inputs, s.setup.Problem.Outputs).Genome(nil))
}

// guided says that the warm-up plays the task's baseline. A start network comes before that.
func (s *Search) guided() bool { return s.setup.Problem.Baseline && s.setup.Start == nil }

// guarded says that the first incumbent is known to be good, as a copy of the baseline or another search's result is.
func (s *Search) guarded() bool { return s.guided() || s.state.Inherited }

// guardedReigns says that such a one is still the incumbent. A short final could lose it by luck, so only an exam replaces it.
func (s *Search) guardedReigns() bool {
	st := &s.state
	return s.guarded() && st.Holder == noLine && st.Incumbent.Genome != nil && linksOf(st.Incumbent.Genome) > 0
}

// demonstrating says that the next step is the baseline's first.
func (s *Search) demonstrating() bool {
	return s.guided() && !s.state.Demonstrated && s.state.Exam == nil
}

// askBaseline returns some of its episodes. After the first step they have noise, so
// that the critics see what other actions would have done.
func (s *Search) askBaseline(at strategy.Position) (requests []evolve.Request) {
	width, seeds, blank := s.settings.Parallel, s.setup.Key.For("episodes"), s.first()
	if !s.state.Demonstrated {
		width = max(width, s.demonstrations)
	}
	for n := range width {
		request := episode(blank, uint64(seeds.At(at.Evaluations+n)))
		if request.Policy = evolve.Baseline; s.state.Demonstrated {
			request.Explore = new(s.aroundBaseline)
		}
		requests = append(requests, request)
	}
	return requests
}

// Copy returns a network that copies some stored episodes of the baseline, or nil unless the problem is small and continuous.
func (s *Search) Copy(results []evolve.Result) *genome.Genome {
	buffer, episodes := &s.state.Buffer, s.episodesOf(results)
	if l := buffer.Layout; len(l.Memory) > 0 && len(l.Actions.Choices) == 0 && len(episodes) > 0 {
		if g := pid.Copy(episodes, buffer); g.Validate() == nil && !s.oversized(g) {
			return g
		}
	}
	return nil
}

func (s *Search) examineCopy(results []evolve.Result) {
	s.state.Demonstrated, s.state.Random = true, returns{}
	if g := s.Copy(results); g != nil {
		s.examineOutsider(g, s.demonstrations/2)
	}
}

// Buffer returns the stored steps.
func (s *Search) Buffer() *experience.Buffer { return &s.state.Buffer }

// TakeOver goes on from another search, which has stored its steps here, and defends that search's controller.
// It has its own warm-up all the same and copies nothing, or it would be stuck where the other was.
func (s *Search) TakeOver(controller *genome.Genome) {
	s.state.Inherited, s.state.Demonstrated = true, true
	s.examineFirst(controller)
}

// warmUp ends that phase once there is something to learn from. While all episodes
// score the same there is not, and random actions go on for a while.
func (s *Search) warmUp() {
	st, random := &s.state, s.state.Random
	imitates := s.setup.Start != nil || s.guided()
	if st.Buffer.Rows == 0 || random.Episodes < s.warmUpEpisodes || random.Steps < s.warmUpSteps || random.Noise == 0 && random.Steps < s.pace && !imitates {
		return
	}
	st.Warm = true
	if s.found(0); imitates {
		s.line().Agent.Imitation = s.imitationRounds
		s.line().Agent.Owed += float64(s.imitationUpdates)
	}
}
