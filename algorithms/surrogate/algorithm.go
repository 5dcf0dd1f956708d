package surrogate

import (
	"cmp"
	"fmt"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/generational"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Acquisition rates a genome by the model's belief about it. Best is y_max, or the
// lowest of all fitness while there is none. Breeding on the model, and the choice of an infill, go by this rating.
type Acquisition func(belief Prediction, best float64) float64

// Loop holds the parts of a surrogate-assisted algorithm. Those left out are the paper's.
type Loop struct {
	Evolver strategy.Part[evolve.Evolver]
	// Acquisition replaces μ + κσ.
	Acquisition strategy.Part[Acquisition]
	// Kernel replaces exp(−d²).
	Kernel strategy.Part[Kernel]
}

// Algorithm returns the algorithm that runs the evolver inside the surrogate loop.
func (parts Loop) Algorithm(name, summary string, version int) strategy.Algorithm {
	return strategy.Algorithm{
		Name: name, Summary: summary, Version: version, SharesSeeds: true,
		Part:   strategy.Part[strategy.Strategy]{Defaults: parts.defaults, New: parts.assemble},
		Phases: []strategy.Phase{WarmUp, SurrogateEvolution, Infill, StagnationReset, Fallback},
		Ranks:  "predicted and true fitness within an infill. That holds only the genomes that the model rates highest, which are the hardest to rank",
	}
}

func (parts Loop) defaults(p evolve.Problem, s *strategy.Settings) {
	// The model takes the scale of the weights from there.
	s.Sections["mutation"] = evolve.DefaultMutation(p)
	model := GaussianProcess
	if p.Costly && unimaginable(p) == nil && parts.Kernel.New == nil {
		model = Dynamics
	}
	s.Sections["surrogate"] = defaultSettings(model, p, s.Population)
	for _, defaults := range []func(evolve.Problem, *strategy.Settings){parts.Evolver.Defaults, parts.Acquisition.Defaults, parts.Kernel.Defaults} {
		if defaults != nil {
			defaults(p, s)
		}
	}
}

func (parts Loop) assemble(setup strategy.Setup) (strategy.Strategy, error) {
	l := &loop{setup: setup, settings: strategy.Section[Settings](setup.Settings, "surrogate"), state: loopState{Phase: WarmUp}}
	var noModel, noBreeder, noAcquisition error
	if l.settings.Model == Dynamics {
		l.model, noModel = newImagination(setup, l.settings.Horizon)
	} else {
		l.model, noModel = newProcess(l, parts.Kernel)
	}
	l.Breeder, noBreeder = generational.NewBreeder(setup, parts.Evolver)
	l.acquire = func(belief Prediction, _ float64) float64 { return math.FMA(l.settings.Kappa, belief.SD, belief.Mean) }
	if parts.Acquisition.New != nil {
		l.acquire, noAcquisition = parts.Acquisition.New(setup)
	}
	return l, cmp.Or(noModel, noBreeder, l.settings.Validate(setup.Population), noAcquisition)
}

func (l *loop) Forecast(budget int) strategy.Forecast {
	population := l.setup.Population
	warmUp := (l.settings.WarmUp + 1) * population
	f := strategy.Forecast{Stretches: []strategy.Stretch{strategy.Filling(string(WarmUp), min(warmUp, budget), population)}}
	if warmUp >= budget {
		f.Warning = fmt.Sprintf("its warm-up takes %d evaluations and the budget is %d, so the surrogate will not be used: "+
			"raise evaluations, or lower surrogate.warm_up or population", warmUp, budget)
		return f
	}
	f.Stretches = append(f.Stretches, strategy.Filling("infill, if it takes the rest", budget-warmUp, l.settings.Infill),
		strategy.Stretch{Name: "each stagnation reset or fallback generation", Steps: 1, Width: population, Possible: true})
	return f
}
