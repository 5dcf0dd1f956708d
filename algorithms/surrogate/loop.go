package surrogate

import (
	"cmp"
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/generational"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/internal/numeric/stats"
)

// The five steps of Komura's loop, which wraps any evolver.
const (
	// WarmUp, step 1, evaluates generations 0 to T truly.
	WarmUp strategy.Phase = "warm-up"
	// SurrogateEvolution, step 2, breeds some generations on the model.
	SurrogateEvolution strategy.Phase = "surrogate-evolution"
	// Infill, step 3, evaluates the n most promising of the last one. Then 2, unless y_max has stagnated.
	Infill strategy.Phase = "infill"
	// StagnationReset, step 4, empties the training set and evaluates the population. Then 2 if y_max rose.
	StagnationReset strategy.Phase = "stagnation-reset"
	// Fallback, step 5, evolves on true fitness until y_max rises. Then 2.
	Fallback strategy.Phase = "fallback"
)

type loop struct {
	*generational.Breeder
	setup    strategy.Setup
	settings Settings
	model    predictor
	acquire  Acquisition
	state    loopState
}

type loopState struct {
	Phase strategy.Phase
	// Training holds the newest true evaluations, oldest first.
	Training []evolve.Member
	// Theta is nil until the first fit. Rounds counts those since the loop last entered step 2 from outside.
	Theta  *Theta
	Rounds int
	// Stagnant counts the infill evaluations since y_max rose.
	Stagnant int
	// Predicted lines up with an infill's pending members.
	Predicted []float64
	// LastBred is the last generation bred on the model, kept only for a reset that evaluates it.
	LastBred []evolve.Member
}

func (l *loop) Phase() strategy.Phase { return l.state.Phase }

func (l *loop) State() any { return []any{&l.state, l.Breeder.State(), l.model.state()} }

func (l *loop) Ask(at strategy.Position) []evolve.Request {
	if l.state.Phase == SurrogateEvolution {
		return nil
	}
	if len(l.Pending) == 0 {
		l.Pending = l.breed(l.Population)
	}
	requests := l.Requests(at)
	l.model.prepare(requests)
	return requests
}

func (l *loop) breed(scored []evolve.Member) []evolve.Member {
	wanted := l.state.Phase == Fallback && l.settings.FixedFallback || l.state.Phase == SurrogateEvolution && l.settings.FixedRounds
	if fixed, ok := l.Evolver.(evolve.FixedStepper); ok && wanted {
		return l.Breed(scored, fixed.NextFixed)
	}
	return l.Breed(scored, l.Evolver.Next)
}

func (l *loop) Tell(ctx context.Context, told strategy.Told) (strategy.Outcome, error) {
	s := &l.state
	if s.Phase == SurrogateEvolution {
		return strategy.Outcome{}, l.evolveOnModel(ctx, told.Position)
	}
	l.model.observe(told.Results)
	outcome := l.Score(told)
	scored := outcome.Population
	if s.Phase == StagnationReset {
		s.Training = nil
	}
	s.Training = newest(append(s.Training, scored...), l.settings.TrainingSet)
	l.Population = slices.Clone(newest(s.Training, l.setup.Population))
	outcome.Population = l.Population

	if s.Phase == Infill {
		l.judgeModel(&outcome, scored)
		l.endInfill(outcome.Champion, len(scored))
		return outcome, nil
	}
	s.Rounds, s.Stagnant = 0, 0
	switch {
	case s.Phase == WarmUp && told.Rows < l.settings.WarmUp:
	case s.Phase == WarmUp || outcome.Champion != nil:
		s.Phase = SurrogateEvolution
	default:
		s.Phase = Fallback
	}
	return outcome, nil
}

func (l *loop) evolveOnModel(ctx context.Context, at strategy.Position) error {
	s := &l.state
	if err := l.model.update(ctx, at, s.Rounds%l.settings.RefitEvery == 0); err != nil {
		return err
	}
	s.Rounds++
	generation, best := l.Population, *cmp.Or(at.Best, new(evolve.FailedFitness))
	var predictions []Prediction
	for range l.settings.Generations {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		generation = l.breed(generation)
		predictions = l.model.predict(generation)
		for i, p := range predictions {
			generation[i].Number, generation[i].Fitness, generation[i].Safety = 0, l.acquire(p, best), p.Safety
		}
	}

	order := make([]int, len(generation))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return generation[j].Compare(generation[i]) })
	for _, i := range order[:l.settings.Infill] {
		l.Pending = append(l.Pending, generation[i])
		s.Predicted = append(s.Predicted, predictions[i].Mean)
	}
	if l.settings.ResetBred && s.Stagnant+l.settings.Infill >= l.settings.Stagnation {
		s.LastBred = generation
	}
	s.Phase = Infill
	return nil
}

// judgeModel logs an infill's predictions, and how well they ranked its members.
func (l *loop) judgeModel(outcome *strategy.Outcome, scored []evolve.Member) {
	outcome.Predicted, l.state.Predicted = l.state.Predicted, nil
	if ρ, defined := stats.RankCorrelation(outcome.Predicted, fitnessOf(scored)); defined {
		outcome.RankCorrelation = &ρ
	}
}

func (l *loop) endInfill(champion *strategy.Claim, added int) {
	s := &l.state
	bred := s.LastBred
	s.LastBred = nil
	s.Stagnant += added
	if champion != nil {
		s.Stagnant = added - 1 - champion.Index
	}
	if champion != nil || s.Stagnant < l.settings.Stagnation {
		s.Phase = SurrogateEvolution
		return
	}
	s.Phase, l.Pending = StagnationReset, bred
	if len(bred) == 0 {
		for _, member := range l.Population {
			l.Pending = append(l.Pending, evolve.Member{Genome: member.Genome, Parents: [2]int{member.Number}})
		}
	}
}

// Promote uses the old stage's fitness one last time, to breed, and then drops it.
func (l *loop) Promote() {
	l.Pending = l.breed(l.Population)
	l.Evolver.Forget()
	l.model.forget()
	l.state = loopState{Phase: l.state.Phase, Theta: l.state.Theta}
	if l.state.Phase != WarmUp {
		l.state.Phase = Fallback
	}
}

func newest(members []evolve.Member, n int) []evolve.Member { return members[max(0, len(members)-n):] }
