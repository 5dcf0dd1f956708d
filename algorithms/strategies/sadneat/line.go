package sadneat

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/strategies/relay"
)

// traits is what sets a line apart.
type traits struct {
	discount float64
	memory   bool
	// restless gives every second episode noise that lasts.
	restless bool
	// mutates says that the line needs no gradient, and has none of the other traits.
	mutates bool
}

// lookahead returns the number of rewards in a transition. More of them carry news back faster,
// as of a fall that ends an episode, but also carry more of the exploration's noise.
func (t traits) lookahead(ends bool) int {
	switch {
	case t.discount > 0.995:
		return 5
	case ends && t.discount >= 0.98:
		return 3
	}
	return 1
}

// mostRemembered is the size of the largest problem with a line that has memory, and
// mostMutated that with a line that mutates.
const mostRemembered, mostMutated = 16, 200

// lineage returns the traits of a problem's lines, in the order of their first turns.
func lineage(p evolve.Problem, s Settings) []traits {
	all := []traits{{discount: s.Discount}}
	if size(p) <= mostRemembered {
		all = append(all, traits{discount: s.Discount, memory: true})
		if p.Baseline {
			slices.Reverse(all) // A hand-made controller is likely to have a state.
		}
	}
	far := min(max(1-1/float64(stepLimit(p)), 0.99), 0.999)
	all = append(all, traits{discount: far, restless: true})
	if size(p) <= mostMutated {
		all = append(all, traits{mutates: true})
	}
	all = all[:min(len(all), s.Lines)]
	// In a long episode even the far line discounts much of the reward, and the mutants do not.
	if last := len(all) - 1; all[last].mutates && stepLimit(p) > 500 {
		all[last-1], all[last] = all[last], all[last-1]
	}
	return all
}

// line is one way to search. Lines share the transitions, and take turns at the simulator.
type line struct {
	// One of Agent and Mutants is set, from the line's first turn on.
	Agent   *agent
	Mutants *relay.State
	Returns returns
}

func (l line) untried() bool { return l.Agent == nil && l.Mutants == nil }

// newest returns what the line would hand over now.
func (l line) newest(buffer *experience.Buffer) *genome.Genome {
	if l.Agent == nil {
		return l.Mutants.Parent
	}
	return l.Agent.controller(buffer, l.Agent.challenger())
}

// returns follows the returns of a line's own episodes.
type returns struct {
	Episodes, Steps int
	// Level is their recent mean, and Record the level at the last progress.
	Level, Record float64
	// Noise is their deviation around the level, and Length their number of steps.
	Noise, Length float64
	Last          float64
}

// note takes in an episode. The means reach back about window steps, and at least three episodes.
func (f *returns) note(result evolve.Result, window int) {
	f.Episodes, f.Steps = f.Episodes+1, f.Steps+result.Steps
	f.Length += (float64(result.Steps) - f.Length) / float64(min(f.Episodes, 8))
	reach := min(float64(f.Episodes), max(3, float64(window)/max(f.Length, 1)))
	f.Level += (result.Fitness - f.Level) / reach
	if f.Episodes == 1 {
		f.Record = f.Level
	} else {
		// Two normal numbers differ by 2/√π deviations on average.
		jump := float64(math.Abs(result.Fitness-f.Last) * (math.SqrtPi / 2))
		f.Noise += (jump - f.Noise) / min(float64(f.Episodes-1), 2*reach)
	}
	f.Last = result.Fitness
}

// turns says which line has the simulator.
type turns struct {
	// Line is the present one, and Rival the last that had a turn without holding the champion.
	Line, Rival int
	// Idle counts the steps since the turn began or its line made progress.
	Idle int
}

// progressed says whether the present line has bettered its record enough to keep its turn.
// One that lags must close a fifth of its distance to the champion.
func (s *Search) progressed() bool {
	st := &s.state
	f, needed := s.line().Returns, s.span()/30
	if st.Holder != st.Turns.Line && st.Incumbent.Genome != nil {
		needed = max(needed, (st.Incumbent.Score().Fitness-f.Record)/5)
	}
	return f.Level-f.Record > needed
}

// patience returns the steps without progress that end the present line's turn. Mutants need some generations to show any.
func (s *Search) patience() int {
	if l := s.line(); l.Mutants != nil {
		return max(s.settings.Patience, 8*l.Mutants.Width*int(l.Returns.Length))
	}
	return s.settings.Patience
}

// takeTurns passes the simulator on when the present line has stalled: to the next rival,
// and once each has had a turn, back to the champion's line in between.
func (s *Search) takeTurns(steps int) {
	t, holder := &s.state.Turns, s.state.Holder
	if t.Idle += steps; s.progressed() {
		t.Idle, s.line().Returns.Record = 0, s.line().Returns.Level
	}
	if t.Idle < s.patience() || s.state.Exam != nil {
		return
	}
	if t.Idle = 0; t.Line != holder && holder != noLine && !slices.ContainsFunc(s.state.Lines, line.untried) {
		t.Line = holder
		return
	}
	if t.Rival = (t.Rival + 1) % len(s.traits); t.Rival == holder {
		t.Rival = (t.Rival + 1) % len(s.traits)
	}
	t.Line = t.Rival
}

func (s *Search) line() *line { return &s.state.Lines[s.state.Turns.Line] }

// found readies the present line for its next step. It gets networks if it has none, or if they have diverged.
func (s *Search) found(step int) {
	l, t := s.line(), s.traits[s.state.Turns.Line]
	switch {
	case t.mutates && l.Mutants == nil:
		mutants := s.mutants()
		mutants.Begin(nil)
		l.Mutants = &mutants.State
	case !t.mutates && (l.Agent == nil || !l.Agent.sound()):
		diverged := l.Agent != nil
		if l.Agent = s.newAgent(s.setup.Key.For("family").At(step), t); diverged {
			l.Agent.Owed = 0 // Or it might diverge again and again, and no budget would run out.
		}
	}
	if l.Agent != nil {
		l.Agent.View.Absorb(&s.state.Buffer)
	}
}

// mutants returns the search of sa-mbeann-plus, with the present line's state if it has one.
func (s *Search) mutants() *relay.Search {
	p := s.setup.Problem
	m := &relay.Search{Settings: relay.Defaults(p), Problem: p, Population: relay.DefaultPopulation(p), Episodes: 1}
	if state := s.line().Mutants; state != nil {
		m.State = *state
		m.State.Width = max(state.Width, s.settings.Parallel)
	}
	return m
}
