// Package sheet evaluates a user's expressions on a task's own named numbers, one moment
// after another, with the same bits on every CPU.
//
// Besides the variables and all that package expression builds in, an expression can use
// the draws and definitions, uniform, normal, before, delay, rate, time and dt.
package sheet

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Formula is an expression of one number. Its errors are an [expression.Error] with its key.
type Formula struct{ Key, Text string }

// Plan says what to evaluate.
type Plan struct {
	// Variables names the task's numbers. See [Spell] for how an expression writes them.
	Variables []string
	// Seconds is the time between moments.
	Seconds float64
	// Draw is evaluated once for each episode, and Define at each moment.
	Draw, Define map[string]string
	// Start is evaluated once for each episode, and knows the draws but no variable.
	Start []Formula
	// Step is evaluated at each moment.
	Step []Formula
	// Limits add a result each after those of Step: its [envs.Frame.Excess].
	Limits []envs.Limit
	// Computed gives some variables the value of a formula at each moment, in place of the one that is passed in.
	Computed map[string]Formula
}

// Sheet is a compiled plan. It is safe for concurrent use.
type Sheet struct {
	variables           []string
	seconds             float64
	drawn, defined      []expression.Named
	starts, steps       []*expression.Expression
	limits              []envs.Limit
	computed            map[string]*expression.Expression
	start, first, later stage
	// drawSizes has the length of each draw.
	drawSizes []int
	reads     []int
}

// Compile finds all faults of the expressions.
func (p Plan) Compile() (*Sheet, error) {
	s := &Sheet{variables: p.Variables, seconds: p.Seconds, limits: p.Limits, computed: map[string]*expression.Expression{}}
	var errs [4]error
	s.drawn, errs[0] = expression.ParseNamed("draw", p.Draw)
	s.defined, errs[1] = expression.ParseNamed("define", p.Define)
	s.starts, errs[2] = parse(p.Start)
	s.steps, errs[3] = parse(p.Step)
	err := cmp.Or(errs[:]...)
	for _, name := range slices.Sorted(maps.Keys(p.Computed)) {
		if f := p.Computed[name]; err == nil {
			s.computed[name], err = expression.Parse(f.Key, f.Text)
		}
	}
	if err == nil {
		s.start, err = newStage(s.recordStart)
	}
	if err == nil {
		s.first, err = newStage(func(r recorder) ([]lanes.Value, error) { return s.recordMoment(r, nil) })
	}
	if err == nil {
		s.later, err = newStage(func(r recorder) ([]lanes.Value, error) {
			return s.recordMoment(r, func(i int) lanes.Value { return r.input(func(e *Episode) float64 { return e.memory[i] }) })
		})
	}
	slices.Sort(s.reads)
	s.reads = slices.Compact(s.reads)
	return s, err
}

func parse(formulas []Formula) (parsed []*expression.Expression, err error) {
	for _, f := range formulas {
		e, err := expression.Parse(f.Key, f.Text)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, e)
	}
	return parsed, nil
}

// Reads returns the variables that the expressions use, as rising places in [Plan.Variables].
func (s *Sheet) Reads() []int { return s.reads }

func (s *Sheet) timeless(r recorder) expression.Names {
	names := expression.Dice(func(d expression.Die) lanes.Value {
		return r.input(func(e *Episode) float64 { return d.Throw(&e.random) })
	})
	names["dt"] = expression.Fixed(lanes.Const(s.seconds))
	return names
}

// recordStart returns the results of the start, then the draws.
func (s *Sheet) recordStart(r recorder) ([]lanes.Value, error) {
	scope := expression.NewScope(s.timeless(r))
	draws, err := scope.DefineAll(s.drawn)
	if err != nil {
		return nil, err
	}
	if r.rehearsal {
		for _, draw := range draws {
			s.drawSizes = append(s.drawSizes, len(draw))
		}
	}
	results, err := numbers(scope, s.starts)
	return append(results, slices.Concat(draws...)...), err
}

// recordMoment returns the results of a moment, then its memory.
func (s *Sheet) recordMoment(r recorder, recall func(int) lanes.Value) ([]lanes.Value, error) {
	past := &expression.Past{Seconds: s.seconds, Recall: recall}
	names := s.timeless(r)
	maps.Copy(names, past.Names())
	scope := expression.NewScope(names)
	admit(scope, s.variables, func(i int) func() (expression.List, error) {
		if e := s.computed[s.variables[i]]; e != nil {
			return scope.Once(s.variables[i], e)
		}
		return func() (expression.List, error) {
			if r.rehearsal {
				s.reads = append(s.reads, i)
			}
			return expression.List{r.input(func(e *Episode) float64 { return e.values[i] })}, nil
		}
	})
	var draws []expression.List
	kept := 0
	for _, size := range s.drawSizes {
		draw := make(expression.List, size)
		for i := range draw {
			at := kept + i
			draw[i] = r.input(func(e *Episode) float64 { return e.draws[at] })
		}
		draws, kept = append(draws, draw), kept+size
	}
	if err := scope.Carry(s.drawn, func(i int) expression.List { return draws[i] }); err != nil {
		return nil, err
	}
	if _, err := scope.DefineAll(s.defined); err != nil {
		return nil, err
	}
	results, err := numbers(scope, s.steps)
	if err != nil {
		return nil, err
	}
	excess, err := scope.Excess(s.limits)
	if err != nil {
		return nil, err
	}
	memory, err := past.Memory()
	return slices.Concat(results, excess, memory), err
}

func numbers(scope *expression.Scope, formulas []*expression.Expression) (results []lanes.Value, err error) {
	for _, e := range formulas {
		result, err := scope.Sized(e, 1)
		if err != nil {
			return nil, err
		}
		results = append(results, result[0])
	}
	return results, nil
}

// Episode is a sheet's state in one episode. A copy goes on by itself.
type Episode struct {
	// Start holds the results of [Plan.Start].
	Start []float64

	sheet                 *Sheet
	stage                 *stage
	random                rng.Stream
	draws, memory, values []float64
}

// Begin starts an episode, whose random numbers all come from the key.
func (s *Sheet) Begin(key rng.Key) Episode {
	e := Episode{sheet: s, stage: &s.first, random: key.Stream()}
	e.Start, e.draws = s.start.run(&e, len(s.starts))
	return e
}

// Next returns the results of [Plan.Step] and [Plan.Limits] in a new slice, given a value for each of [Plan.Variables].
// The first call is the episode's start, where time is 0 and before(x) is x.
func (e *Episode) Next(values []float64) (results []float64) {
	e.values = values
	results, e.memory = e.stage.run(e, len(e.sheet.steps)+len(e.sheet.limits))
	e.stage = &e.sheet.later
	return results
}

// Holds says whether a result counts as true: it is neither 0 nor NaN.
func Holds(x float64) bool { return x < 0 || x > 0 }
