package heldout

import (
	"maps"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/internal/numeric/stats"
)

// falseClaims is the share of batches in which luck alone may make a controller pass for solved, or for better than a rival.
const falseClaims = 0.025

// Risk returns the chance of a false claim that one test may run. All that could have been picked share
// [falseClaims]: the trials evenly, and the looks of each by ½, ⅙, 1⁄12 and so on. Look is 0 for a trial
// that had no target to stop at. The margin is for scores that are not normal, which matters more the smaller the risk.
func Risk(trials, look int) float64 {
	margin := 2 * math.Sqrt(math.Sqrt(float64(trials)))
	return falseClaims / margin / float64(trials) / float64(max(1, look*(look+1)))
}

func scoresOf(results []evolve.Result) (scores []float64) {
	for _, result := range results {
		if !evolve.Failed(result) {
			scores = append(scores, result.Fitness)
		}
	}
	return scores
}

// twoScores finds out whether episodes can only be won or lost: all scores are 0 or 1, or
// they have two values of which some player got both. A run of wins then shows no spread, and proves little.
func (t Test) twoScores() (lost, won float64, are bool) {
	var all []float64
	chance := false
	for _, results := range append(slices.Collect(maps.Values(t.Rivals)), t.Own) {
		values := slices.Compact(slices.Sorted(slices.Values(scoresOf(results))))
		all, chance = append(all, values...), chance || len(values) > 1
	}
	if !slices.ContainsFunc(all, func(x float64) bool { return x != 0 && x != 1 }) {
		return 0, 1, true
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	return all[0], all[len(all)-1], chance && len(all) == 2
}

// floor returns the highest mean score that the test confirms at a risk. One with a failure or a violation confirms none.
func (t Test) floor(risk float64) float64 {
	scores := scoresOf(t.Own)
	if len(scores) < 2 || len(scores) < len(t.Own) || evolve.ScoreOf(t.Own).Violations > 0 {
		return evolve.FailedFitness
	}
	if lost, won, are := t.twoScores(); are {
		wins := len(slices.DeleteFunc(scores, func(x float64) bool { return x != won }))
		return lost + float64((won-lost)*stats.RateFloor(wins, len(t.Own), risk))
	}
	if floor := stats.StudentFloor(scores, risk); floor > evolve.FailedFitness {
		return floor
	}
	return evolve.FailedFitness // The squares overflowed.
}

// Reaches says that the controller's mean score is at least a goal, beyond what luck explains at a risk.
func (t Test) Reaches(goal, risk float64) bool { return t.floor(risk) >= goal }

// pairing compares a controller with a rival, seed by seed.
type pairing struct {
	seeds int
	// safety is positive if the controller is the safer on all of them together.
	safety int
	// safer and riskier count the seeds on which it is so.
	safer, riskier int
	// leads holds its score less the rival's where neither failed. Wins and losses count their signs.
	leads        []float64
	wins, losses int
}

func pair(own, theirs []evolve.Result) pairing {
	n := min(len(own), len(theirs))
	p := pairing{seeds: n, safety: evolve.ScoreOf(own[:n]).CompareSafety(evolve.ScoreOf(theirs[:n]))}
	for i := range n {
		a, b := evolve.ScoreOf(own[i:i+1]), evolve.ScoreOf(theirs[i:i+1])
		if order := a.CompareSafety(b); order > 0 {
			p.safer++
		} else if order < 0 {
			p.riskier++
		}
		if a.Failures+b.Failures > 0 {
			continue
		}
		if p.leads = append(p.leads, a.Fitness-b.Fitness); a.Fitness > b.Fitness {
			p.wins++
		} else if a.Fitness < b.Fitness {
			p.losses++
		}
	}
	return p
}

// outnumber is the sign test.
func outnumber(wins, losses int, risk float64) bool {
	return stats.RateFloor(wins, wins+losses, risk) > 0.5
}

// better says that the controller ranks above the rival, beyond what luck explains at a risk.
func (p pairing) better(risk float64, twoScores bool) bool {
	if p.safer+p.riskier > 0 {
		risk /= 2 // There are two ways to win.
	}
	switch {
	case p.safety < 0:
		return false
	case outnumber(p.safer, p.riskier, risk):
		return true
	case twoScores:
		return outnumber(p.wins, p.losses, risk)
	}
	return len(p.leads) > 1 && stats.StudentFloor(p.leads, risk) > 0
}

// worse gives the controller no benefit of the doubt if it is the riskier, or lost on every seed.
func (p pairing) worse() bool {
	if p.safety != 0 {
		return p.safety < 0
	}
	deficits := make([]float64, len(p.leads))
	for i, lead := range p.leads {
		deficits[i] = -lead
	}
	return p.losses == p.seeds || len(deficits) > 1 && stats.StudentFloor(deficits, falseClaims) > 0
}

// isClear says that more seeds would hardly change whether the controller is worse.
func (p pairing) isClear() bool {
	return p.wins == p.seeds || p.wins+p.losses == 0 || p.worse() || p.better(falseClaims, false)
}
