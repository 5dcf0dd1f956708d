package sadneat

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
	"github.com/evolane/evolane/algorithms/strategy"
)

// demonstrations is the number of episodes that a baseline plays undisturbed.
const demonstrations = 6

// leastPapers keeps a lucky challenger from replacing a champion that is as good as the baseline.
const leastPapers = 6

// guided says that the warm-up plays the task's baseline. A start network comes before that.
func (s *search) guided() bool { return s.setup.Problem.Baseline && s.setup.Start == nil }

// copyReigns says that the champion copies the baseline. A short final could lose it by luck, so only an exam replaces it.
func (s *search) copyReigns() bool {
	t := s.state.Title
	return s.guided() && t.Line == noLine && t.Genome != nil && linksOf(t.Genome) > 0
}

// demonstrating says that the next step is the baseline's first.
func (s *search) demonstrating() bool {
	return s.guided() && !s.state.Shown && s.state.Exam == nil
}

// askBaseline returns some of its episodes. After the first step they have noise, so
// that the critics see what other actions would have done.
func (s *search) askBaseline(at strategy.Position) (requests []evolve.Request) {
	width, seeds, blank := s.settings.Parallel, s.setup.Key.For("episodes"), s.first()
	if !s.state.Shown {
		width = max(width, demonstrations)
	}
	for n := range width {
		request := episode(blank, uint64(seeds.At(at.Evaluations+n)))
		if request.Policy = evolve.Baseline; s.state.Shown {
			request.Explore = &evolve.Explore{Scale: 0.4, Correlation: 0.5}
		}
		requests = append(requests, request)
	}
	return requests
}

// examineClone enters a network that copies the demonstrations, where the problem is small and continuous.
func (s *search) examineClone(results []evolve.Result) {
	st := &s.state
	st.Shown, st.Random = true, form{}
	l := st.Replay.Layout
	if !l.Memory || len(l.Actions.Choices) > 0 || st.Replay.Rows == 0 {
		return
	}
	var episodes []*evolve.Transitions
	for _, result := range results {
		if !evolve.Failed(result) && l.Fits(result.Transitions) {
			episodes = append(episodes, result.Transitions)
		}
	}
	view := experience.View{Discount: s.settings.Discount, Inputs: make([]experience.Moments, l.Inputs())}
	view.Absorb(&st.Replay)
	if g := clone(episodes, &st.Replay, &view); g.Validate() == nil && !s.oversized(g) {
		st.Title.setPapers(max(s.setup.Episodes, 3), s.setup.Key.For("papers"))
		st.Exam = &exam{Challenger: g, Line: noLine, Least: len(st.Title.Papers)}
	}
}
