package race

import (
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/parts/margin"
	"github.com/evolane/evolane/exact/rng"
)

// Incumbent is the best controller so far, with its evidence. The zero value has none.
type Incumbent struct {
	Genome *genome.Genome
	// Episodes are those that a challenger must play, newest first.
	Episodes []Episode
	// Drawn counts all seeds so far, and Defences the challengers that this incumbent has beaten.
	Drawn, Defences int
	// Margins, if set, makes a near miss of a limit count as a violation.
	Margins *margin.Margins `cbor:",omitempty"`
}

// Episode is a seed, and how a controller did on it.
type Episode struct {
	Seed uint64
	// Number is that of the evaluation, and 0 until the controller has played it.
	Number  int
	Fitness float64
	Steps   int
	Safety  *evolve.Safety `cbor:",omitempty"`
}

func (in *Incumbent) scoreOf(episodes []Episode) evolve.Score {
	var results []evolve.Result
	for _, e := range episodes {
		if e.Number > 0 {
			results = append(results, evolve.Result{Fitness: e.Fitness, Failed: e.Fitness == evolve.FailedFitness, Safety: in.Margins.Strict(e.Safety)})
		}
	}
	return evolve.ScoreOf(results)
}

// Score returns that of its episodes.
func (in *Incumbent) Score() evolve.Score { return in.scoreOf(in.Episodes) }

// Vacate leaves the place to the next challenger that does not fail.
func (in *Incumbent) Vacate() { *in = Incumbent{Drawn: in.Drawn, Margins: in.Margins} }

// Length returns the mean number of steps in the incumbent's episodes.
func (in *Incumbent) Length() float64 {
	steps := 0
	for _, e := range in.Episodes {
		steps += e.Steps
	}
	return float64(steps) / float64(max(in.Score().Count, 1))
}

// Scatter returns the mean distance of the incumbent's returns from their mean.
func (in *Incumbent) Scatter() (sum float64) {
	score := in.Score()
	for _, e := range in.Episodes {
		if e.Number > 0 && e.Fitness != evolve.FailedFitness {
			sum += math.Abs(e.Fitness-score.Fitness) / float64(score.Count-score.Failures)
		}
	}
	return sum
}

// Draw makes the episodes n in number. An incumbent that has beaten a challenger plays new
// ones first, and after every second defence some replace old ones. So luck keeps no place.
func (in *Incumbent) Draw(n int, key rng.Key) {
	fresh := func(count int) (episodes []Episode) {
		for range count {
			in.Drawn++
			episodes = append(episodes, Episode{Seed: uint64(key.At(in.Drawn))})
		}
		return episodes
	}
	in.Episodes = slices.DeleteFunc(in.Episodes, func(e Episode) bool { return e.Number == 0 })
	if in.Defences > 0 && (in.Defences%2 == 0 || len(in.Episodes) < n) {
		in.Episodes = append(fresh((n+3)/4), in.Episodes...)
	}
	in.Episodes = append(in.Episodes, fresh(max(0, n-len(in.Episodes)))...)[:n]
}

// Duel is a challenger's way through the incumbent's episodes, in batches that double.
type Duel struct {
	Challenger *genome.Genome
	Done       []Episode
	// Noise is the deviation of a return, and Span the distance from random actions to the best.
	Noise, Span float64
	// Least is the number of episodes that a winner must have played.
	Least int
	// Size is −1 if the challenger is clearly smaller than the incumbent, 1 if it is clearly larger, and else 0.
	Size float64
	// Steps counts those that the duel has taken.
	Steps int
}

// Next returns the seeds of the challenger's next episodes, at least so many if there are, and those of them that the incumbent must play too.
func (d *Duel) Next(in *Incumbent, least int) (challenger, incumbent []uint64) {
	done := len(d.Done)
	batch := max(least, done/2, len(in.Episodes)/8)
	if len(in.Episodes)-done-batch < least {
		batch = len(in.Episodes) - done // Or the last would leave simulators idle.
	}
	for _, e := range in.Episodes[done:][:batch] {
		challenger = append(challenger, e.Seed)
		if e.Number == 0 && in.Genome != nil {
			incumbent = append(incumbent, e.Seed)
		}
	}
	return challenger, incumbent
}

// Note takes in the episodes that Next asked for.
func (d *Duel) Note(in *Incumbent, challenger, incumbent []Episode) {
	d.Done = append(d.Done, challenger...)
	for _, e := range incumbent {
		in.Episodes[slices.IndexFunc(in.Episodes, func(old Episode) bool { return old.Seed == e.Seed })] = e
	}
	for _, e := range slices.Concat(challenger, incumbent) {
		d.Steps += e.Steps
	}
}

// Settle ends a duel.
func (in *Incumbent) Settle(d *Duel, replaced bool) {
	if in.Defences++; replaced {
		*in = Incumbent{Genome: d.Challenger, Episodes: d.Done, Drawn: in.Drawn, Margins: in.Margins}
	}
}

// Verdict is how a duel stands for the challenger.
type Verdict int

// The verdicts.
const (
	Undecided Verdict = iota
	Won
	Lost
)

// Verdict ends a duel early if the challenger is further behind or ahead than luck explains.
// The safer one wins first. Between equals the smaller network wins, and then the incumbent.
func (d *Duel) Verdict(in *Incumbent) Verdict {
	mine, theirs := in.scoreOf(d.Done), in.scoreOf(in.Episodes[:len(d.Done)])
	n, all := float64(len(d.Done)), float64(len(in.Episodes))
	lead, luck := mine.Fitness-theirs.Fitness+d.allowance(in), d.Noise*math.Sqrt((all-n)/(all*n))
	switch safety := mine.CompareSafety(theirs); {
	case in.Genome != nil && safety < 0:
		return Lost
	case in.Genome != nil && safety == 0 && lead < -luck:
		return Lost
	case len(d.Done) >= d.Least && mine.Failures+mine.Violations == 0 && min(lead, mine.Fitness-in.Score().Fitness) > 2*luck:
		return Won
	case n < all:
		return Undecided
	case in.Genome == nil || safety > 0 || lead > 0 || d.Size < 0:
		return Won
	}
	return Lost
}

// allowance is what the smaller of two networks may lack: no more than the episodes cannot tell from nothing.
func (d *Duel) allowance(in *Incumbent) float64 {
	scatter, n := 0.0, len(d.Done)
	for i := 1; i < n; i++ {
		scatter += math.Abs((d.Done[i].Fitness-in.Episodes[i].Fitness)-(d.Done[i-1].Fitness-in.Episodes[i-1].Fitness)) / float64(n-1)
	}
	return float64(-d.Size * min(scatter/(2*math.Sqrt(float64(n))), d.Span/200))
}

// CompareSizes returns a [Duel.Size].
func CompareSizes(challenger, incumbent *genome.Genome) float64 {
	_, mine := challenger.Shape.Size()
	switch _, theirs := incumbent.Shape.Size(); {
	case 10*mine < 9*theirs:
		return -1
	case 10*theirs < 9*mine:
		return 1
	}
	return 0
}
