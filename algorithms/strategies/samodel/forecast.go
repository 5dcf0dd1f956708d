package samodel

import "github.com/evolane/evolane/algorithms/strategy"

// Forecast takes each episode to run to its step limit, and progress to end within half a patience. Its work counts updates.
func (s *search) Forecast(budget int) (f strategy.Forecast) {
	if s.state.Phase == Fallback {
		return s.fallback.Forecast(budget)
	}
	length, parallel, done := s.spec().MaxSteps, s.learner.Parallel, 0
	add := func(phase strategy.Phase, from, width int) {
		if to := min(done, budget); to > from {
			f.Stretches = append(f.Stretches, strategy.Filling(string(phase), to-from, width))
		}
	}
	for !s.warm(done, done*length) {
		done += parallel
	}
	warmUp := done
	add(WarmUp, 0, parallel)
	for done < budget && 2*done*length < 5*s.settings.Patience {
		width := s.infillWidth(strategy.Position{Evaluations: done, Steps: done * length}, length)
		done, f.Work = done+width, f.Work+float64(s.updates(width*length))
	}
	add(Infill, warmUp, parallel)
	rest := done
	done = max(done, budget)
	add(Fallback, rest, parallel)
	f.LeastEvaluations, f.Work = warmUp+1, f.Work+float64(done-rest)*float64(length)*s.fallbackWork
	return f
}
