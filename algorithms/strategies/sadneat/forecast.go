package sadneat

import "github.com/evolane/evolane/algorithms/strategy"

// Forecast takes each episode to run to its step limit, and the first line to keep its turn.
func (s *Search) Forecast(budget int) (f strategy.Forecast) {
	p, width := s.setup.Problem, s.settings.Parallel
	random := max(s.warmUpEpisodes, (s.warmUpSteps-1)/stepLimit(p)+1)
	warmUp := min(budget, s.setup.Episodes+random)
	switch {
	case s.guided():
		f.LeastEvaluations = s.setup.Episodes + s.demonstrations + s.demonstrations/2 // A copy of the baseline has then had its exam.
	case s.setup.Start == nil:
		f.LeastEvaluations, f.LeastSteps = s.setup.Episodes+random+2, s.warmUpSteps // An episode of practice, and an exam.
	}
	exams := int(float64(budget-warmUp) * s.settings.Exams)
	for _, part := range []struct {
		phase       strategy.Phase
		evaluations int
	}{{WarmUp, warmUp}, {Learning, budget - warmUp - exams}, {Exam, exams}} {
		if part.evaluations > 0 {
			f.Stretches = append(f.Stretches, strategy.Filling(string(part.phase), part.evaluations, width))
		}
	}
	return f
}
