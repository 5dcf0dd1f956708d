package sadneat

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/race"
	"github.com/evolane/evolane/algorithms/strategy"
)

// noLine is the line of the first incumbent, which no line made.
const noLine = -1

// exam is a duel for the champion's place.
type exam struct {
	race.Duel
	// Line made the challenger, and Lean says that it is that line's lean student.
	Line int
	Lean bool
}

// examineFirst enters a network for a place that nobody holds.
func (s *Search) examineFirst(g *genome.Genome) {
	s.vacate()
	s.examineOutsider(g, 1)
}

// examineOutsider enters a network that no line made.
func (s *Search) examineOutsider(g *genome.Genome, episodes int) {
	st := &s.state
	st.Incumbent.Draw(max(s.setup.Episodes, episodes), s.setup.Key.For("papers"))
	st.Exam = &exam{Duel: race.Duel{Challenger: g, Least: len(st.Incumbent.Episodes)}, Line: noLine}
}

func (s *Search) vacate() {
	s.state.Incumbent.Vacate()
	s.state.Holder = noLine
}

// challenge begins an exam if one is due. It returns the line's newest network if the final
// should try that, since it is ahead of the champion while scores rise. A final is too short to show a margin from limits.
func (s *Search) challenge(steps int) (finalist *genome.Genome) {
	if s.line().Returns.Episodes == 0 || s.Phase() == Study {
		return nil
	}
	newest := s.line().newest(&s.state.Buffer)
	if !s.barred(newest) && !s.guardedReigns() && s.Margins() == nil {
		finalist = newest
	}
	if s.state.Exam == nil && s.state.Wait <= 0 {
		s.beginExam(newest, steps)
	}
	return finalist
}

// beginExam enters the present line's newest network, or now and then its lean one.
func (s *Search) beginExam(newest *genome.Genome, steps int) {
	st, l := &s.state, s.line()
	e := &exam{Duel: race.Duel{Challenger: newest, Noise: max(l.Returns.Noise, st.Incumbent.Scatter()), Span: s.span()}, Line: st.Turns.Line}
	if a := l.Agent; a != nil && st.Holder == e.Line && st.Incumbent.Defences%s.leanEvery == s.leanEvery-1 && s.leanIsReady(a) {
		e.Challenger, e.Lean = a.controller(&st.Buffer, a.Lean), true
	}
	if s.barred(e.Challenger) {
		return
	} else if !s.oversized(e.Challenger) && st.Holder != noLine && s.oversized(st.Incumbent.Genome) {
		s.vacate()
	}
	if st.Holder != noLine {
		e.Size = race.CompareSizes(e.Challenger, st.Incumbent.Genome)
	}
	var episodes int
	e.Least, episodes = s.examLength(e.Duel, steps)
	st.Incumbent.Draw(episodes, s.setup.Key.For("papers"))
	st.Exam = e
}

// examLength returns the episodes that a winner must have played, and those that settle a close exam.
func (s *Search) examLength(d race.Duel, steps int) (least, most int) {
	l := s.line()
	// This grows more slowly in a long trial, or its champions would be out of date.
	affordable := min(float64(steps), math.Sqrt(float64(steps)*s.longTrial)) / max(l.Returns.Length, s.state.Incumbent.Length(), 1)
	least = max(min(int(affordable/100), 100), s.setup.Episodes, 1, min(steps/s.stepsPerFallCheck, s.fallChecks))
	if s.guarded() {
		least = max(least, s.guardedExam)
	}
	if l.Mutants != nil {
		least = max(least, s.settings.Parallel) // They have no practice to fill a step with.
	}
	ratio := 0.0
	if d.Span > 0 {
		ratio = s.resolution * d.Noise / d.Span
	}
	return least, max(int(min(ratio*ratio, max(2, affordable*s.longestExam), 1000)), least)
}

// examRequests returns the episodes of the exam, which come first in a step, and how many are the challenger's.
func (s *Search) examRequests() (requests []evolve.Request, challengers int) {
	st := &s.state
	if st.Exam == nil || s.Phase() == Study {
		return nil, 0
	}
	challenger, incumbent := st.Exam.Next(&st.Incumbent, s.settings.Parallel)
	for _, seed := range challenger {
		requests = append(requests, episode(st.Exam.Challenger, seed))
	}
	for _, seed := range incumbent {
		requests = append(requests, episode(st.Incumbent.Genome, seed))
	}
	return requests, len(challenger)
}

// markExam takes the results of [Search.examRequests]. It returns the claim of a challenger that has won.
func (s *Search) markExam(told strategy.Told, requests, challengers int) *strategy.Claim {
	st, e := &s.state, s.state.Exam
	claim := &strategy.Claim{Exam: challengers}
	for _, earlier := range e.Done {
		claim.Earlier = append(claim.Earlier, strategy.Past{Number: earlier.Number, Fitness: earlier.Fitness, Safety: earlier.Safety})
	}
	var played []race.Episode
	for i, m := range told.Score(make([]evolve.Member, requests)) {
		played = append(played, race.Episode{Seed: told.Requests[i].Seed, Number: m.Number, Fitness: m.Fitness, Steps: told.Results[i].Steps, Safety: m.Safety})
	}
	e.Note(&st.Incumbent, played[:challengers], played[challengers:])
	verdict := e.Verdict(&st.Incumbent)
	if verdict == race.Undecided {
		return nil
	}
	// A claim rests on an episode of its own step.
	won := verdict == race.Won && evolve.ScoreOf(told.Results[:challengers]).Failures < challengers
	st.Incumbent.Settle(&e.Duel, won)
	if e.Lean && st.Lines[e.Line].Agent.Lean != nil {
		s.resizeLean(st.Lines[e.Line].Agent, won)
	}
	st.Exam, st.Wait = nil, int(float64(e.Steps)*(1-s.settings.Exams)/s.settings.Exams)
	if s.line().Mutants != nil {
		st.Wait *= s.mutantsWait
	}
	if !won {
		return nil
	}
	st.Holder = e.Line
	return claim
}

func linksOf(g *genome.Genome) int {
	_, links := g.Shape.Size()
	return links
}

func (s *Search) oversized(g *genome.Genome) bool { return linksOf(g) > s.settings.Links }

// barred says that a network may not become the incumbent. Of those that lines make, one that
// keeps to the limit on links always ranks above one that does not.
func (s *Search) barred(g *genome.Genome) bool {
	return s.state.Holder != noLine && s.oversized(g) && !s.oversized(s.state.Incumbent.Genome)
}

// span returns how much better than random actions the incumbent or the present line is.
func (s *Search) span() float64 {
	best := s.line().Returns.Level
	if score := s.state.Incumbent.Score(); score.Failures < score.Count {
		best = max(best, score.Fitness)
	}
	return math.Abs(best - s.state.Random.Level)
}
