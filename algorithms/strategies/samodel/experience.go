package samodel

import "github.com/evolane/evolane/algorithms/evolve"

// experienced says that the episodes from before the trial are enough for a first model.
func (s *search) experienced() bool {
	steps := 0
	for _, t := range s.setup.Experience {
		steps += t.Steps()
	}
	return steps >= s.warmUpSteps
}

// recall stores those episodes as if the warm-up had played them.
func (s *search) recall() {
	results := make([]evolve.Result, len(s.setup.Experience))
	for i, t := range s.setup.Experience {
		results[i] = evolve.Result{Steps: t.Steps(), Transitions: t, Failed: t.Failed}
		s.state.Length = max(s.state.Length, t.Steps())
	}
	s.state.Fresh += s.fallback.Store(results)
}
