package sadneat

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategies/relay"
	"github.com/evolane/evolane/algorithms/strategies/sadneat/internal/experience"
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
	// One of Family and Mutants is set, from the line's first turn on.
	Family  *family
	Mutants *relay.State
	Form    form
}

func (l line) untried() bool { return l.Family == nil && l.Mutants == nil }

// newest returns what the line would hand over now.
func (l line) newest(replay *experience.Replay) *genome.Genome {
	if l.Family == nil {
		return l.Mutants.Parent
	}
	return l.Family.controller(replay, l.Family.examinee())
}

// form follows the returns of a line's own episodes.
type form struct {
	Episodes, Steps int
	// Level is their recent mean, and Record the level at the last progress.
	Level, Record float64
	// Noise is their deviation around the level, and Length their number of steps.
	Noise, Length float64
	Last          float64
}

// note takes in an episode. The means reach back about window steps, and at least three episodes.
func (f *form) note(result evolve.Result, window int) {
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
	// Line is the present one, and Rival the last that had a turn without holding the title.
	Line, Rival int
	// Idle counts the steps since the turn began or its line made progress.
	Idle int
}

// progressed says whether the present line has bettered its record enough to keep its turn.
// One that lags must close a fifth of its distance to the champion.
func (s *search) progressed() bool {
	st := &s.state
	f, needed := s.line().Form, s.span()/30
	if st.Title.Line != st.Turns.Line && st.Title.Genome != nil {
		needed = max(needed, (st.Title.score().Fitness-f.Record)/5)
	}
	return f.Level-f.Record > needed
}

// patience returns the steps without progress that end the present line's turn. Mutants need some generations to show any.
func (s *search) patience() int {
	if l := s.line(); l.Mutants != nil {
		return max(s.settings.Patience, 8*l.Mutants.Width*int(l.Form.Length))
	}
	return s.settings.Patience
}

// takeTurns passes the simulator on when the present line has stalled: to the next rival,
// and once each has had a turn, back to the champion's line in between.
func (s *search) takeTurns(steps int) {
	t, holder := &s.state.Turns, s.state.Title.Line
	if t.Idle += steps; s.progressed() {
		t.Idle, s.line().Form.Record = 0, s.line().Form.Level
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

func (s *search) line() *line { return &s.state.Lines[s.state.Turns.Line] }

// found readies the present line for its next step. It gets networks if it has none, or if they have diverged.
func (s *search) found(step int) {
	l, t := s.line(), s.traits[s.state.Turns.Line]
	switch {
	case t.mutates && l.Mutants == nil:
		mutants := s.mutants()
		mutants.Begin(nil)
		l.Mutants = &mutants.State
	case !t.mutates && (l.Family == nil || !l.Family.sound()):
		diverged := l.Family != nil
		if l.Family = s.newFamily(s.setup.Key.For("family").At(step), t); diverged {
			l.Family.Owed = 0 // Or it might diverge again and again, and no budget would run out.
		}
	}
	if l.Family != nil {
		l.Family.View.Absorb(&s.state.Replay)
	}
}

// mutants returns the search of sa-mbeann-plus, with the present line's state if it has one.
func (s *search) mutants() *relay.Search {
	p := s.setup.Problem
	m := &relay.Search{Settings: relay.Defaults(p), Problem: p, Population: relay.DefaultPopulation(p), Episodes: 1}
	if state := s.line().Mutants; state != nil {
		m.State = *state
		m.State.Width = max(state.Width, s.settings.Parallel)
	}
	return m
}
