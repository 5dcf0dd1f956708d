package trial

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/surrogate"
)

// loop is the state of Komura's surrogate loop, which wraps any evolver:
//
//  1. Warm-up: evaluate generations 0 to T truly.
//  2. Surrogate evolution: breed some generations on the model.
//  3. Infill: evaluate the n most promising of the last one, and go to 2, unless y_max has stagnated.
//  4. Stagnation reset: empty the training set, and evaluate the population. If y_max rises, go to 2.
//  5. Fallback: evolve on true fitness until y_max rises, and go to 2.
type loop struct {
	// Training holds the newest true evaluations, oldest first.
	Training []evolve.Member
	// Theta is nil until the first fit. Rounds counts those since the loop last entered step 2 from outside.
	Theta  *surrogate.Theta
	Rounds int
	// Stagnant counts the infill evaluations since y_max rose.
	Stagnant int
	// Predicted lines up with an infill's pending members.
	Predicted []float64
	// Bred is the last generation bred on the model, kept only for a reset that evaluates it.
	Bred []evolve.Member
}

// evolveOnModel is step 2.
func (t *Trial) evolveOnModel() Step {
	s, settings := &t.state, t.config.Settings.Surrogate
	t.updateModel()
	generation := s.Population
	var predictions []surrogate.Prediction
	for range settings.Generations {
		generation = t.breed(generation)
		predictions = t.model.Predict(generation)
		for i, p := range predictions {
			generation[i].Number, generation[i].Fitness = 0, math.FMA(settings.Kappa, p.SD, p.Mean)
		}
	}

	order := make([]int, len(generation))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(generation[j].Fitness, generation[i].Fitness) })
	for _, i := range order[:settings.Infill] {
		s.Pending = append(s.Pending, generation[i])
		s.Loop.Predicted = append(s.Loop.Predicted, predictions[i].Mean)
	}
	if settings.ResetBred && s.Loop.Stagnant+settings.Infill >= settings.Stagnation {
		s.Loop.Bred = generation
	}
	s.Phase = Infill
	return Step{Phase: SurrogateEvolution}
}

func (t *Trial) updateModel() {
	l, settings := &t.state.Loop, t.config.Settings.Surrogate
	t.model.Train(l.Training)
	if l.Rounds%settings.RefitEvery == 0 {
		θ := t.model.Fit(t.config.key().For("fit").At(t.state.Rows), l.Theta, settings.FitSet)
		l.Theta = &θ
	}
	*l.Theta = t.model.Condition(*l.Theta)
	l.Rounds++
}

// advanceLoop ends steps 1, 3, 4 and 5, once their members have true fitness.
func (t *Trial) advanceLoop(step *Step, scored []evolve.Member) {
	s, l, settings := &t.state, &t.state.Loop, t.config.Settings.Surrogate
	if step.Phase == StagnationReset {
		l.Training = nil
	}
	l.Training = newest(append(l.Training, scored...), settings.TrainingSet)
	s.Population = slices.Clone(newest(l.Training, t.config.Settings.Population))
	improved := step.Champion != nil

	if step.Phase == Infill {
		t.endInfill(improved, len(scored))
		return
	}
	l.Rounds, l.Stagnant = 0, 0
	switch {
	case step.Phase == WarmUp && s.Rows < settings.WarmUp:
	case step.Phase == WarmUp || improved:
		s.Phase = SurrogateEvolution
	default:
		s.Phase = Fallback
	}
}

func (t *Trial) endInfill(improved bool, added int) {
	s, l := &t.state, &t.state.Loop
	bred := l.Bred
	l.Bred = nil
	l.Stagnant += added
	if improved {
		l.Stagnant = s.Progress.Evaluations - s.Champion.Number
	}
	if improved || l.Stagnant < t.config.Settings.Surrogate.Stagnation {
		s.Phase = SurrogateEvolution
		return
	}
	s.Phase, s.Pending = StagnationReset, bred
	if len(bred) == 0 {
		for _, member := range s.Population {
			s.Pending = append(s.Pending, evolve.Member{Genome: member.Genome, Parents: [2]int{member.Number}})
		}
	}
}

// restartLoop drops what the loop knew of an earlier stage of a curriculum.
func (t *Trial) restartLoop() {
	t.state.Loop = loop{Theta: t.state.Loop.Theta}
	if t.state.Phase != WarmUp {
		t.state.Phase = Fallback
	}
}

// judgeModel logs an infill's predictions, and how well they ranked its members.
func (t *Trial) judgeModel(step *Step, scored []evolve.Member) {
	predicted, fitness := t.state.Loop.Predicted, make([]float64, len(scored))
	t.state.Loop.Predicted = nil
	for i, member := range scored {
		step.Evaluations[i].Predicted, fitness[i] = predicted[i], member.Fitness
	}
	if ρ, defined := surrogate.RankCorrelation(predicted, fitness); defined {
		step.Row.RankCorrelation = &ρ
	}
}

func newest(members []evolve.Member, n int) []evolve.Member { return members[max(0, len(members)-n):] }
