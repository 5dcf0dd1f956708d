package sadneat

import (
	"cmp"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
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

// copyReigns says that the incumbent copies the baseline. A short final could lose it by luck, so only an exam replaces it.
func (s *Search) copyReigns() bool {
	st := &s.state
	return s.guided() && st.Holder == noLine && st.Incumbent.Genome != nil && linksOf(st.Incumbent.Genome) > 0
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

// examineCopy enters a network that copies the demonstrations, where the problem is small and continuous.
func (s *Search) examineCopy(results []evolve.Result) {
	st := &s.state
	st.Demonstrated, st.Random = true, returns{}
	if l := st.Buffer.Layout; len(l.Memory) > 0 && len(l.Actions.Choices) == 0 && st.Buffer.Rows > 0 {
		if g := pid.Copy(s.episodesOf(results), &st.Buffer); g.Validate() == nil && !s.oversized(g) {
			s.examineOutsider(g, s.demonstrations/2)
		}
	}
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
