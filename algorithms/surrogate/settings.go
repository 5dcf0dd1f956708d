package surrogate

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
)

// Settings holds the constants of the model and of the loop around it.
type Settings struct {
	Model         Kind    `json:"model,omitempty" help:"gaussian-process, the paper's, or dynamics, which rates a genome by episodes in a learned simulator"`
	WarmUp        int     `json:"warm_up" help:"T: generations 0 to T are evaluated truly before the model is used"`
	Infill        int     `json:"infill" help:"n: true evaluations in a round"`
	Stagnation    int     `json:"stagnation" help:"infill evaluations without a new best that empty the training set"`
	TrainingSet   int     `json:"training_set" help:"N: the model learns from this many of the newest evaluations; at least the population"`
	Generations   int     `json:"generations" help:"generations bred in a round"`
	Kappa         float64 `json:"kappa" help:"κ in the approximate fitness μ + κσ"`
	RefitEvery    int     `json:"refit_every" help:"rounds between fits of the kernel's hyperparameters, or of the learned simulator"`
	FitSet        int     `json:"fit_set" help:"a fit uses at most this many of the newest members of the training set"`
	ResetBred     bool    `json:"reset_bred" help:"a stagnation reset evaluates the last generation bred on the model, not the current population"`
	FixedFallback bool    `json:"fixed_fallback" help:"the fallback mutates with mutation.step, not with self-adaptive steps"`
	FixedRounds   bool    `json:"fixed_rounds,omitempty" help:"so do the generations that are bred on the model"`
	Horizon       int     `json:"horizon,omitempty" help:"dynamics learns and imagines only so many first steps of an episode; 0 for all"`
	Reading
}

// Reading holds the three points on which the model can follow the paper's equations or depart from them.
type Reading struct {
	RawFitness bool    `json:"raw_fitness,omitempty" help:"the model learns fitness as it is, not its difference from the training set's mean"`
	LinksOnly  bool    `json:"links_only,omitempty" help:"the distance compares links alone, not nodes and their biases too"`
	GeneRatio  float64 `json:"gene_ratio,omitempty" help:"c1/c2 in the distance c1·G + c2·W; 0 fits it to the data"`
}

// ProcessKeys are the settings that only the Gaussian process reads, so that giving one chooses it.
var ProcessKeys = []string{"surrogate.fit_set", "surrogate.raw_fitness", "surrogate.links_only", "surrogate.gene_ratio"}

func defaultSettings(model Kind, p evolve.Problem, population int) Settings {
	s := Settings{
		Model: model, WarmUp: min(20, p.Weights()/10), Infill: 20, Stagnation: 200, TrainingSet: 600,
		Generations: 1, Kappa: 1, RefitEvery: 10, FitSet: 300, ResetBred: true,
	}
	if p.Costly {
		s.WarmUp, s.Infill, s.TrainingSet = population/25, 10, 6*population
	}
	if model == Dynamics {
		// Its rounds go on helping while a lucky y_max stands, and so many selections would shrink a self-adaptive step to nothing.
		s.WarmUp, s.Stagnation, s.Kappa, s.RefitEvery, s.FixedRounds = 2, 10*population, 0, 5, true
		if s.Generations = 4; !isSmall(p) {
			// Further generations, or longer episodes, would find the errors of so large a model.
			s.Generations, s.Horizon = 1, 150
		}
	}
	return s
}

// Choose changes the model, if it is another, and gives the loop the defaults that suit it.
func (s *Settings) Choose(model Kind, p evolve.Problem, population int) {
	if model != s.Model {
		*s = defaultSettings(model, p, population)
		s.Resize(population)
	}
}

// Resize keeps an infill to half of the population, since at its full size it screens nothing out.
func (s *Settings) Resize(population int) {
	s.Infill, s.TrainingSet = min(s.Infill, max(1, population/2)), max(s.TrainingSet, population)
}

// maxTrainingSet keeps the model's N×N matrices to a few gigabytes.
const maxTrainingSet = 10_000

// Validate checks the settings for a population of the given size.
func (s Settings) Validate(population int) error {
	return cmp.Or(
		evolve.Within("surrogate.warm_up", s.WarmUp, 0, math.MaxInt32),
		evolve.AtMost("surrogate.infill", s.Infill, "population", population),
		evolve.Within("surrogate.infill", s.Infill, 1, population),
		evolve.Within("surrogate.stagnation", s.Stagnation, 1, math.MaxInt32),
		evolve.AtLeast("surrogate.training_set", s.TrainingSet, "population", population),
		evolve.Within("surrogate.training_set", s.TrainingSet, 2, maxTrainingSet),
		evolve.Within("surrogate.generations", s.Generations, 1, 1000),
		evolve.Within("surrogate.kappa", s.Kappa, -100, 100),
		evolve.Within("surrogate.refit_every", s.RefitEvery, 1, math.MaxInt32),
		evolve.Within("surrogate.fit_set", s.FitSet, 2, maxTrainingSet),
		evolve.Within("surrogate.horizon", s.Horizon, 0, math.MaxInt32),
		evolve.Within("surrogate.gene_ratio", cmp.Or(s.GeneRatio, 1), 1e-9, 1e9),
	)
}
