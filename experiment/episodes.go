package experiment

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
)

// Usage counts the episodes that a trial has simulated, by what they were for.
type Usage struct {
	// Checks are episodes that were repeated, since the batch began, to see that the simulator is still the same.
	Checks  int `json:"checks,omitempty"`
	Search  int `json:"search"`
	Final   int `json:"final,omitempty"`
	HeldOut int `json:"held_out,omitempty"`
	// Rivals has the most that each played for one of its tests. Other trials may share those.
	Rivals map[evolve.FixedPolicy]int `json:"rivals,omitempty"`

	// Endings counts the times that the search stopped for a test.
	Endings int   `json:"endings,omitempty"`
	Looks   Looks `json:"looks,omitzero"`
}

const (
	// OpeningChecks are the episodes that try an outside simulator before a batch, and ResumingChecks those before it goes on.
	OpeningChecks, ResumingChecks = 4, 2
	// fewRivals episodes usually tell a controller from one that needs no skill.
	fewRivals = 3
)

// Quota is the most episodes that each part of a trial may take. The baseline plays as many as are held out.
type Quota struct{ Search, Final, HeldOut, Random, Idle, SpotChecks int }

// Quota shares out [Stop.Episodes]. Unless their number is given, the held-out episodes
// get up to a sixth, or a quarter together with the baseline's.
func (e Experiment) Quota() Quota {
	n := min(e.Stop.Episodes, math.MaxInt32)
	if n == 0 {
		return Quota{math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt}
	}
	q, players, part, opening := Quota{HeldOut: e.heldOutWanted(n * 3 / 4)}, 1, 6, 0
	if e.Problem.Baseline {
		players, part = 2, 8
	}
	if e.HeldOutShare > 0 {
		q.HeldOut = min(q.HeldOut, max(2, (n+part-1)/part))
	}
	if e.Problem.StepRewards {
		most := min(fewRivals, q.HeldOut)
		q.Random, q.Idle = min(n/40, most), min(max(1, n/15/players), most)
	}
	if final := int(e.Final * float64(n)); final > 1 {
		q.Final = final
	}
	if e.Outside {
		opening, q.SpotChecks = OpeningChecks, n/50
	}
	q.Search = n - opening - q.SpotChecks - q.Final - players*q.HeldOut - q.Random - q.Idle
	return q
}

// searchLeft returns what is left of the search's quota. Endings that the trial went on from come out of it.
func (e Experiment) searchLeft(u Usage) int {
	left := e.Quota().Search - u.Search - u.Final - u.HeldOut
	if e.Outside {
		left -= ResumingChecks * u.Endings
	}
	return left
}

func (e Experiment) heldOutWanted(evaluations int) int {
	const enough = 400 // to know a rate of success within ±0.05
	return max(e.HeldOut, int(min(e.HeldOutShare*float64(evaluations), enough)))
}

// HeldOutEpisodes returns how many score a controller after so many evaluations.
func (e Experiment) HeldOutEpisodes(evaluations int) int {
	return min(e.heldOutWanted(evaluations), e.Quota().HeldOut)
}

// HeldOutAfter returns how many test the controller of a trial whose final took some episodes and steps.
func (e Experiment) HeldOutAfter(p logbook.Progress, finalEpisodes, finalSteps int) int {
	if p.Champion == 0 {
		return 0
	}
	played := p.Evaluations
	if finalSteps > 0 {
		// A good controller's episodes may be much longer than the trial's were.
		played = min(played, int(float64(p.Steps)*float64(finalEpisodes)/float64(finalSteps)))
	}
	return e.HeldOutEpisodes(played)
}

// RivalEpisodes returns how many a rival plays at first beside so many held-out
// episodes, and the most that it plays while those leave the comparison open.
func (e Experiment) RivalEpisodes(rival evolve.FixedPolicy, heldOut, evaluations int) (first, most int) {
	most = min(heldOut, max(fewRivals, evaluations/50))
	switch {
	case rival == evolve.Baseline && e.Problem.Baseline:
		return heldOut, heldOut
	case rival == evolve.Baseline || !e.Problem.StepRewards:
		return 0, 0
	case rival == evolve.Random:
		most = min(most, e.Quota().Random)
	default:
		most = min(most, e.Quota().Idle)
	}
	return min(most, fewRivals), most
}

// SeedsOf returns the number of the trial whose held-out seeds a trial is tested on.
func (e Experiment) SeedsOf(number int) int {
	if e.CommonSeeds {
		return 1
	}
	return number
}

// HeldOutRequests returns the first so many episodes that test the controller of the trial with a number.
func (e Experiment) HeldOutRequests(number int, controller *genome.Genome, stage, episodes int) []evolve.Request {
	return e.Config(0, e.SeedsOf(number)).HeldOut(controller, stage, episodes)
}
