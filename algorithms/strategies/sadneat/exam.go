package sadneat

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/exact/rng"
)

// noLine is the line of the first champion, which no line made.
const noLine = -1

// title is the champion with its evidence.
type title struct {
	Genome *genome.Genome
	Line   int
	// Papers are the episodes that a challenger must sit, newest first.
	Papers []paper
	// Set counts all papers so far, and Defences the challengers that this champion has beaten.
	Set, Defences int
}

// paper is an episode's seed, and how a network did on it.
type paper struct {
	Seed uint64
	// Number is that of the evaluation, and 0 until the network has sat it.
	Number  int
	Fitness float64
	Steps   int
}

func scoreOf(papers []paper) evolve.Score {
	var results []evolve.Result
	for _, p := range papers {
		if p.Number > 0 {
			results = append(results, evolve.Result{Fitness: p.Fitness, Failed: p.Fitness == evolve.FailedFitness})
		}
	}
	return evolve.ScoreOf(results)
}

func (t *title) score() evolve.Score { return scoreOf(t.Papers) }

// vacate leaves the title to the next challenger that does not fail.
func (t *title) vacate() { *t = title{Line: noLine, Set: t.Set} }

// length returns the mean number of steps in the champion's episodes.
func (t *title) length() float64 {
	steps := 0
	for _, p := range t.Papers {
		steps += p.Steps
	}
	return float64(steps) / float64(max(t.score().Count, 1))
}

// scatter returns the mean distance of the champion's returns from their mean.
func (t *title) scatter() (sum float64) {
	score := t.score()
	for _, p := range t.Papers {
		if p.Number > 0 && p.Fitness != evolve.FailedFitness {
			sum += math.Abs(p.Fitness-score.Fitness) / float64(score.Count-score.Failures)
		}
	}
	return sum
}

// setPapers makes them n in number. A champion that has beaten a challenger sits new
// ones first, and after every second defence some replace old ones. So luck keeps no title.
func (t *title) setPapers(n int, key rng.Key) {
	fresh := func(count int) (papers []paper) {
		for range count {
			t.Set++
			papers = append(papers, paper{Seed: uint64(key.At(t.Set))})
		}
		return papers
	}
	t.Papers = slices.DeleteFunc(t.Papers, func(p paper) bool { return p.Number == 0 })
	if t.Defences > 0 && (t.Defences%2 == 0 || len(t.Papers) < n) {
		t.Papers = append(fresh((n+3)/4), t.Papers...)
	}
	t.Papers = append(t.Papers, fresh(max(0, n-len(t.Papers)))...)[:n]
}

// exam is a challenger's way through the champion's papers, in batches that double.
type exam struct {
	Challenger *genome.Genome
	Line       int
	Lean       bool
	Done       []paper
	// Noise is the deviation of a return, and Span the distance from random actions to the best.
	Noise, Span float64
	// Least is the number of papers that a winner must have sat.
	Least int
	// Steps counts those that the exam has taken.
	Steps int
}

// requests returns the challenger's next papers, and those of them that the champion must sit too.
func (e *exam) requests(t *title, least int) (challenger, champion []evolve.Request) {
	done := len(e.Done)
	batch := max(least, done/2, len(t.Papers)/8)
	if len(t.Papers)-done-batch < least {
		batch = len(t.Papers) - done // Or the last would leave simulators idle.
	}
	for _, p := range t.Papers[done:][:batch] {
		challenger = append(challenger, episode(e.Challenger, p.Seed))
		if p.Number == 0 && t.Genome != nil {
			champion = append(champion, episode(t.Genome, p.Seed))
		}
	}
	return challenger, champion
}

// markExam takes the results of a step's papers, the challenger's first. It returns the claim of a challenger that has won.
func (s *search) markExam(told strategy.Told, challenger, papers int) *strategy.Claim {
	e, t := s.state.Exam, &s.state.Title
	claim := &strategy.Claim{Exam: challenger}
	for _, p := range e.Done {
		claim.Earlier = append(claim.Earlier, strategy.Past{Number: p.Number, Fitness: p.Fitness})
	}
	for i, m := range told.Score(make([]evolve.Member, papers)) {
		p := paper{told.Requests[i].Seed, m.Number, m.Fitness, told.Results[i].Steps}
		if e.Steps += p.Steps; i < challenger {
			e.Done = append(e.Done, p)
		} else {
			t.Papers[slices.IndexFunc(t.Papers, func(old paper) bool { return old.Seed == p.Seed })] = p
		}
	}
	v := e.verdict(t)
	if v == undecided {
		return nil
	}
	// A claim rests on an episode of its own step.
	crowned := v == won && scoreOf(e.Done[len(claim.Earlier):]).Failures < challenger
	if s.endExam(crowned); !crowned {
		return nil
	}
	return claim
}

type verdict int

const (
	undecided verdict = iota
	won
	lost
)

// verdict ends an exam early if the challenger is further behind or ahead than luck explains.
// Fewer failures win first. Between equals the smaller network wins, and then the champion.
func (e *exam) verdict(t *title) verdict {
	mine, theirs := scoreOf(e.Done), scoreOf(t.Papers[:len(e.Done)])
	n, all := float64(len(e.Done)), float64(len(t.Papers))
	lead, luck := mine.Fitness-theirs.Fitness+e.allowance(t), e.Noise*math.Sqrt((all-n)/(all*n))
	switch {
	case t.Genome != nil && mine.Failures > theirs.Failures:
		return lost
	case t.Genome != nil && mine.Failures == theirs.Failures && lead < -luck:
		return lost
	case len(e.Done) >= e.Least && mine.Failures == 0 && min(lead, mine.Fitness-t.score().Fitness) > 2*luck:
		return won
	case n < all:
		return undecided
	case t.Genome == nil || mine.Failures < theirs.Failures || lead > 0 || e.size(t) < 0:
		return won
	}
	return lost
}

// size is −1 if the challenger is clearly smaller than the champion, 1 if it is clearly larger, and else 0.
func (e *exam) size(t *title) float64 {
	if t.Line == noLine {
		return 0
	}
	switch mine, theirs := linksOf(e.Challenger), linksOf(t.Genome); {
	case 10*mine < 9*theirs:
		return -1
	case 10*theirs < 9*mine:
		return 1
	}
	return 0
}

// allowance is what the smaller of two networks may lack: no more than the papers cannot tell from nothing.
func (e *exam) allowance(t *title) float64 {
	scatter, n := 0.0, len(e.Done)
	for i := 1; i < n; i++ {
		scatter += math.Abs((e.Done[i].Fitness-t.Papers[i].Fitness)-(e.Done[i-1].Fitness-t.Papers[i-1].Fitness)) / float64(n-1)
	}
	return float64(-e.size(t) * min(scatter/(2*math.Sqrt(float64(n))), e.Span/200))
}

func linksOf(g *genome.Genome) int {
	_, links := g.Shape.Size()
	return links
}

func (s *search) oversized(g *genome.Genome) bool { return linksOf(g) > s.settings.Links }

// barred says that a network may not take the title. Of those that lines make, one that
// keeps to the limit on links always ranks above one that does not.
func (s *search) barred(g *genome.Genome) bool {
	t := s.state.Title
	return t.Line != noLine && s.oversized(g) && !s.oversized(t.Genome)
}

// beginExam enters the present line's newest network, or now and then its lean one.
func (s *search) beginExam(newest *genome.Genome, steps int) {
	st, l := &s.state, s.line()
	e := &exam{Challenger: newest, Line: st.Turns.Line, Noise: max(l.Form.Noise, st.Title.scatter()), Span: s.span()}
	if f := l.Family; f != nil && st.Title.Line == e.Line && st.Title.Defences%3 == 2 && f.leanIsReady() {
		e.Challenger, e.Lean = f.controller(&st.Replay, f.Lean), true
	}
	if s.barred(e.Challenger) {
		return
	} else if st.Title.Line != noLine && !s.oversized(e.Challenger) && s.oversized(st.Title.Genome) {
		st.Title.vacate()
	}
	// Enough papers to tell a fiftieth of the span, within what the trial's age can afford.
	// That grows more slowly in a long trial, or its champions would be out of date.
	affordable := min(float64(steps), math.Sqrt(float64(steps)*100_000)) / max(l.Form.Length, st.Title.length(), 1)
	ratio := 0.0
	if e.Span > 0 {
		ratio = 50 * e.Noise / e.Span
	}
	e.Least = max(min(int(affordable/100), 100), s.setup.Episodes, 1)
	if large(s.setup.Problem) {
		// A fast gait may fall in every second episode, which the line's own noise does not show.
		e.Least = max(e.Least, min(steps/75_000, 8))
	}
	if s.guided() {
		e.Least = max(e.Least, leastPapers)
	}
	if l.Mutants != nil {
		e.Least = max(e.Least, s.settings.Parallel) // They have no practice to fill a step with.
	}
	n := min(ratio*ratio, max(2, affordable*0.06), 1000)
	st.Title.setPapers(max(int(n), e.Least), s.setup.Key.For("papers"))
	st.Exam = e
}

// endExam settles the title.
func (s *search) endExam(crowned bool) {
	st, e := &s.state, s.state.Exam
	st.Title.Defences++
	if crowned {
		st.Title = title{Genome: e.Challenger, Line: e.Line, Papers: e.Done, Set: st.Title.Set}
	}
	if e.Lean && st.Lines[e.Line].Family.Lean != nil {
		st.Lines[e.Line].Family.resizeLean(crowned)
	}
	st.Exam, st.Wait = nil, int(float64(e.Steps)*(1-s.settings.Exams)/s.settings.Exams)
	if s.line().Mutants != nil {
		st.Wait *= 3 // They learn nothing from an exam.
	}
}

// span returns how much better than random actions the champion or the present line is.
func (s *search) span() float64 {
	best := s.line().Form.Level
	if score := s.state.Title.score(); score.Failures < score.Count {
		best = max(best, score.Fitness)
	}
	return math.Abs(best - s.state.Random.Level)
}
