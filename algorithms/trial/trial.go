// Package trial runs one algorithm with one seed, as a machine that takes steps:
// [Trial.Plan] asks for evaluations, and [Trial.Apply] takes their results. It
// never runs a simulator and knows no budget. The search itself is a [strategy.Strategy].
package trial

import (
	"context"
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/cores"
)

// Trial is not safe for concurrent use.
type Trial struct {
	config   Config
	pool     *cores.Pool
	strategy strategy.Strategy
	state    state
	// asked is what the strategy wants of the next step, and planned the same as it is run.
	asked, planned []evolve.Request
}

// state is what a snapshot holds, with the strategy's own.
type state struct {
	Progress logbook.Progress
	Champion *logbook.Champion
	// Rows counts the generations and rounds that have ended.
	Rows int
	// Measuring puts the measurement of observations before the strategy's first step.
	Measuring bool
	// Scaled, if set, holds the scaling that the strategy's genomes get.
	Scaled *genome.Genome
	// Examinee, if set, takes a curriculum's test before the strategy's next step.
	Examinee   *evolve.Member
	Candidates candidates
	Part       *part `cbor:",omitempty"`
}

// New returns a trial at its start. It borrows idle cores from pool, which may be nil.
func New(config Config, pool *cores.Pool) (*Trial, error) {
	s, err := config.Strategy(pool)
	if err != nil {
		return nil, err
	}
	t := &Trial{config: config, pool: pool, strategy: s}
	if a, _ := Find(config.Algorithm); !a.ScalesInputs {
		// Another scaling would change what a start network does.
		t.state.Measuring = config.Settings.ScaleInputs && config.Problem.StepRewards && config.Start == nil
		t.state.Scaled = config.Start
	}
	return t, nil
}

// Phase returns the phase of the next step.
func (t *Trial) Phase() strategy.Phase {
	switch {
	case t.state.Measuring:
		return logbook.Measurement
	case t.state.Examinee != nil:
		return logbook.CurriculumTest
	}
	return t.strategy.Phase()
}

// Progress returns where the trial stands.
func (t *Trial) Progress() logbook.Progress { return t.state.Progress }

// Champion returns the best genome so far, or nil while no evaluation has succeeded.
func (t *Trial) Champion() *logbook.Champion { return t.state.Champion }

func (t *Trial) position() strategy.Position {
	s := &t.state
	known, _ := t.settled()
	at := strategy.Position{Evaluations: known.Evaluations, Steps: known.Steps, Rows: s.Rows}
	if s.Champion != nil && s.Champion.Stage == s.Progress.Stage {
		at.Best, at.Champion = new(s.Champion.Fitness), s.Champion.Score()
	}
	if s.Scaled != nil {
		at.Scaling = s.Scaled.Scaling
	}
	return at
}

// Plan returns the evaluations that the next step needs, and the same ones until
// [Trial.Apply]. Some steps need none.
func (t *Trial) Plan() []evolve.Request {
	switch {
	case t.planned != nil:
	case t.state.Measuring:
		t.planned = t.planMeasurement()
	case t.state.Examinee != nil:
		t.planned = []evolve.Request{t.planTest()}
	default:
		t.asked = t.strategy.Ask(t.position())
		t.planned = append([]evolve.Request{}, t.asked...)
		for i := range t.planned {
			t.planned[i].Genome, t.planned[i].Stage = t.scaled(t.planned[i].Genome), t.state.Progress.Stage
		}
	}
	for i := range t.planned {
		t.planned[i].MaxSteps = t.config.Settings.EpisodeSteps
	}
	_, answered := t.settled()
	return slices.Clone(t.planned[len(answered):])
}

// Apply takes the step. It panics where [Trial.ApplyContext] returns an error.
func (t *Trial) Apply(results []evolve.Result) logbook.Step {
	step, err := t.ApplyContext(context.Background(), results)
	if err != nil {
		panic("trial: " + err.Error())
	}
	return step
}

// apply takes a whole step.
func (t *Trial) apply(ctx context.Context, results []evolve.Result) (logbook.Step, error) {
	requests := t.Plan()
	if len(results) != len(requests) {
		return logbook.Step{}, fmt.Errorf("%d results for %d requests", len(results), len(requests))
	}
	told := strategy.Told{Position: t.position(), Requests: t.asked, Results: results}
	t.asked, t.planned = nil, nil
	switch t.Phase() {
	case logbook.Measurement:
		return t.applyMeasurement(requests, results), nil
	case logbook.CurriculumTest:
		return t.applyTest(requests[0], results), nil
	}

	step := t.log(requests, results)
	outcome, err := t.strategy.Tell(ctx, told)
	if err == nil {
		err = t.check(outcome, step, results)
	}
	if err != nil {
		return logbook.Step{}, err
	}
	for i := range outcome.Parents {
		step.Evaluations[i].Parents = outcome.Parents[i]
	}
	for i := range outcome.Predicted {
		step.Evaluations[i].Predicted = outcome.Predicted[i]
	}
	if claim := outcome.Champion; claim != nil {
		t.crown(&step, *claim, requests[claim.Index], results[claim.Index:][:max(1, claim.Exam)])
	}
	if candidate := outcome.Candidate; candidate != nil {
		t.state.Candidates.enter(logbook.Candidate{Genome: t.scaled(candidate.Genome), Estimate: candidate.Fitness, After: t.state.Progress.Evaluations, Safety: candidate.Safety})
	}
	if outcome.Newest != nil {
		t.state.Candidates.Newest = &logbook.Candidate{Genome: t.scaled(outcome.Newest), After: t.state.Progress.Evaluations}
	}
	if len(outcome.Population) > 0 {
		t.endRow(&step, outcome)
	}
	return step, nil
}

// check refuses what an audit or a workflow would stumble on later.
func (t *Trial) check(outcome strategy.Outcome, step logbook.Step, results []evolve.Result) error {
	a, _ := Find(t.config.Algorithm)
	if next := t.strategy.Phase(); !slices.Contains(a.Phases, step.Phase) || !slices.Contains(a.Phases, next) {
		return fmt.Errorf("algorithm %q goes from the phase %q to %q, and lists only %q", a.Name, step.Phase, next, a.Phases)
	}
	if len(outcome.Parents) > len(results) || len(outcome.Predicted) > len(results) {
		return fmt.Errorf("algorithm %q gives more parents or predictions than it asked for evaluations", a.Name)
	}
	if err := outcome.Report.Check(); err != nil {
		return fmt.Errorf("algorithm %q gives a wrong report: %w", a.Name, err)
	}
	claim := outcome.Champion
	if claim == nil {
		return nil
	}
	from, to := claim.Index, claim.Index+max(1, claim.Exam)
	if from < 0 || to > len(results) || evolve.ScoreOf(results[from:to]).Failures == to-from ||
		slices.ContainsFunc(step.Evaluations[from:to], func(e logbook.Evaluation) bool { return e.Genome != step.Evaluations[from].Genome }) {
		return fmt.Errorf("algorithm %q names a champion by evaluations that it did not ask for, that failed, or that are of several genomes", a.Name)
	}
	return nil
}

// log numbers a step's evaluations, counts them and adds them to the chain.
func (t *Trial) log(requests []evolve.Request, results []evolve.Result) logbook.Step {
	p := &t.state.Progress
	step := logbook.Step{Phase: t.Phase(), Evaluations: t.identify(requests, p.Evaluations+1)}
	for _, result := range results {
		p.Evaluations++
		p.Steps += result.Steps
		if p.Count(result.Safety); evolve.Failed(result) {
			p.Failures++
		}
	}
	p.Digest = logbook.Chain(p.Digest, step.Phase, step.Evaluations, results)
	return step
}

// identify numbers requests from first on. A run of them with one genome hashes it once.
func (t *Trial) identify(requests []evolve.Request, first int) []logbook.Evaluation {
	evaluations := make([]logbook.Evaluation, len(requests))
	repeats := func(i int) bool { return i > 0 && requests[i].Genome == requests[i-1].Genome }
	t.pool.Each(len(requests), func(i int) {
		if evaluations[i] = (logbook.Evaluation{Number: first + i, Seed: requests[i].Seed}); !repeats(i) {
			evaluations[i].Genome = requests[i].Genome.Hash()
		}
	})
	for i := range evaluations {
		if repeats(i) {
			evaluations[i].Genome = evaluations[i-1].Genome
		}
	}
	return evaluations
}

func (t *Trial) crown(step *logbook.Step, claim strategy.Claim, request evolve.Request, results []evolve.Result) {
	p := &t.state.Progress
	c := &logbook.Champion{
		Genome: evolve.Learned(request.Genome, results[0]), Number: step.Evaluations[claim.Index].Number,
		Seed: request.Seed, Stage: p.Stage, Fitness: results[0].Fitness, Exam: claim.Exam,
	}
	if c.Genome != request.Genome {
		c.Born = request.Genome
	}
	exam := slices.Clone(results)
	if claim.Exam > 0 {
		for _, past := range claim.Earlier {
			c.Earlier, exam = append(c.Earlier, past.Number), append(exam, evolve.Result{Fitness: past.Fitness, Safety: past.Safety})
		}
		c.Fitness = evolve.ScoreOf(exam).Fitness
	}
	score := evolve.ScoreOf(exam)
	c.Violations, c.Beyond = score.Violations, score.Beyond
	step.Champion, t.state.Champion = c, c
	p.Champion, p.Best, p.Unsafe = c.Number, c.Fitness, c.Violations > 0
	p.Nodes, p.Links = c.Genome.Shape.Size()
	t.state.Candidates.EpisodeSteps = results[0].Steps / max(1, request.Episodes)
}

// endRow closes a generation or round.
func (t *Trial) endRow(step *logbook.Step, outcome strategy.Outcome) {
	s := &t.state
	s.Rows++
	if t.testIsDue() {
		s.Examinee = new(evolve.Ranked(outcome.Population)[0])
	}

	row := logbook.Row{Progress: s.Progress, Phase: step.Phase, Species: outcome.Species, RankCorrelation: outcome.RankCorrelation, Report: outcome.Report}
	results := make([]evolve.Result, len(outcome.Population))
	for i, member := range outcome.Population {
		nodes, links := member.Genome.Shape.Size()
		row.MeanNodes += float64(nodes)
		row.MeanLinks += float64(links)
		row.MeanStep += member.Genome.Step
		results[i].Fitness = member.Fitness
	}
	size := float64(len(results))
	row.MeanNodes, row.MeanLinks, row.MeanStep = row.MeanNodes/size, row.MeanLinks/size, row.MeanStep/size
	row.MeanFitness = evolve.ScoreOf(results).Fitness
	step.Row = &row
}
