package neat

import (
	"cmp"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
)

// NEAT as a part of an algorithm, in the five methods that Akaike et al. compare.
var (
	Plain = method{}.part()
	// Pruned removes some small links at random.
	Pruned = method{prunes: func(p Pruning) Pruning { return Pruning{Rate: p.Rate} }}.part()
	// Learning lets weights learn during each evaluation.
	Learning = method{learns: true}.part()
	// LearningPruned then removes all small links.
	LearningPruned = method{learns: true, prunes: func(p Pruning) Pruning { return Pruning{Threshold: p.Threshold} }}.part()
	// LearningRecombined then adds links to the genomes whose structure exists already.
	LearningRecombined = method{learns: true, prunes: func(p Pruning) Pruning { p.Rate = 0; return p }}.part()
)

type method struct {
	learns bool
	// prunes keeps the settings that the method reads. It is nil if no link is removed.
	prunes func(Pruning) Pruning
}

func (m method) part() strategy.Part[evolve.Evolver] {
	return strategy.Part[evolve.Evolver]{Defaults: m.defaults, New: m.evolver}
}

func (m method) defaults(p evolve.Problem, s *strategy.Settings) {
	mutation := evolve.DefaultMutation(p)
	if m.learns {
		mutation.WeightRate = 0.1
		s.Sections["learning"] = evolve.Learning{Rate: 0.003, ActorRate: 0.003, Discount: 0.99, Noise: 0.1, RewardScale: 0.005}
	}
	if m.prunes != nil {
		// A fixed threshold would remove every link of a network that starts small.
		s.Sections["pruning"] = Pruning{Rate: 0.01, Threshold: mutation.InitialSD / 5, Additions: 5, NewSpecies: true}
	}
	s.Sections["mutation"], s.Sections["neat"] = mutation, DefaultSettings()
}

func (m method) evolver(setup strategy.Setup) (evolve.Evolver, error) {
	e := &Evolver{
		Settings: strategy.Section[Settings](setup.Settings, "neat"), Mutation: strategy.Section[evolve.Mutation](setup.Settings, "mutation"),
		Population: setup.Population, Inputs: setup.Problem.Inputs, Outputs: setup.Problem.Outputs, Pool: setup.Pool,
	}
	if m.prunes != nil {
		e.Pruning = m.prunes(strategy.Section[Pruning](setup.Settings, "pruning"))
	}
	err := cmp.Or(e.Mutation.Validate(false), e.Validate(e.Population), e.Pruning.Validate(),
		evolve.AtMost("pruning.threshold", e.Pruning.Threshold, "mutation.weight_limit", e.Mutation.WeightLimit))
	if !m.learns {
		if e.IdleOutput && (setup.Start == nil || setup.Start.Shape.Outputs > e.Outputs) {
			e.Outputs++
		}
		return e, cmp.Or(err, setup.CheckStart(e.Wiring(), e.Outputs))
	}
	switch {
	case !setup.Problem.StepRewards:
		return nil, evolve.Refuse("algorithm", "it learns from a reward at each step, and this task only scores whole episodes")
	case e.Recurrent:
		return nil, evolve.Refuse("neat.recurrent", "the algorithm learns by backpropagation, which needs networks without cycles")
	}
	e.Outputs++ // The last one is the state's value.
	l := learner{e, strategy.Section[evolve.Learning](setup.Settings, "learning")}
	return &l, cmp.Or(err, l.learning.Validate(), setup.CheckStart(e.Wiring(), e.Outputs))
}

// learner is NEAT whose genomes learn while they are evaluated.
type learner struct {
	*Evolver
	learning evolve.Learning
}

func (l *learner) Prepare(r *evolve.Request) {
	r.Learning, r.WeightLimit = &l.learning, l.Mutation.WeightLimit
}

// Resize leaves at least half of the population to children.
func (s *Settings) Resize(population int) { s.Elites = min(s.Elites, population/2) }
