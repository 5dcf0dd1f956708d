// Package heldout tests a controller on fresh episodes beside its rivals, and says what
// follows from that. The rivals are the user's baseline, random actions and doing nothing.
package heldout

import (
	"errors"
	"maps"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/rollout"
)

// Rivals lists all that there can be.
var Rivals = []evolve.FixedPolicy{evolve.Baseline, evolve.Random, evolve.Idle}

// Test holds a controller's held-out episodes, and those of its rivals on the first of the same seeds.
type Test struct {
	Problem evolve.Problem
	Own     []evolve.Result
	Rivals  map[evolve.FixedPolicy][]evolve.Result
}

// Player plays the held-out episodes from one up to another. The controller has no policy.
type Player func(policy evolve.FixedPolicy, from, to int) ([]evolve.Result, error)

// Play tests a controller on so many episodes, after a search of so many evaluations.
func Play(e experiment.Experiment, episodes, evaluations int, play Player) (t Test, err error) {
	t.Problem = e.Problem
	if t.Own, err = play("", 0, episodes); err != nil {
		return t, err
	}
	t.Rivals = map[evolve.FixedPolicy][]evolve.Result{}
	for _, rival := range Rivals {
		var theirs []evolve.Result
		for to, most := e.RivalEpisodes(rival, episodes, evaluations); len(theirs) < to; to = min(2*to, most) {
			more, err := play(rival, len(theirs), to)
			if _, crashed := errors.AsType[*rollout.SimulatorError](err); crashed && rival != evolve.Baseline {
				break // A simulator that cannot stand such actions must not cost the trial its result.
			} else if err != nil {
				return t, err
			}
			theirs = append(theirs, more...)
			if t.Rivals[rival] = theirs; pair(t.Own, theirs).isClear() {
				break
			}
		}
	}
	return t, nil
}

// Requests returns held-out episodes for a rival, which are the same beside any controller.
// For the empty policy they stay the controller's, and ask for what it sees.
func Requests(p evolve.Problem, policy evolve.FixedPolicy, own []evolve.Request) []evolve.Request {
	requests := slices.Clone(own)
	if policy != "" {
		shape := genome.Dense(genome.Operons, p.Inputs, p.Outputs)
		blank := &genome.Genome{Shape: shape, Values: make([]float64, len(shape.Nodes)+len(shape.Links))}
		for i := range requests {
			requests[i].Policy, requests[i].Genome = policy, blank
		}
	}
	for i := range requests {
		requests[i].Watch = policy == "" && p.StepRewards
	}
	return requests
}

// Digest returns the hash of a controller's held-out results.
func Digest(own []evolve.Result) string {
	return logbook.Chain("", "held-out", make([]logbook.Evaluation, len(own)), own)
}

// Look returns what the test says about any target, after a trial's earlier looks.
func (t Test) Look(e experiment.Experiment, earlier experiment.Looks) experiment.Look {
	if !e.Stop.Strict || len(t.Own) == 0 {
		return experiment.Look{}
	}
	digest := Digest(t.Own)
	number := earlier.NumberOf(digest)
	return experiment.Look{Number: number, Digest: digest, Floor: t.floor(Risk(1, number))}
}

// Count returns a trial's usage with the test, of whose own episodes so many were new.
func (t Test) Count(u experiment.Usage, played int) experiment.Usage {
	rivals := map[evolve.FixedPolicy]int{}
	maps.Copy(rivals, u.Rivals)
	for rival, results := range t.Rivals {
		rivals[rival] = max(rivals[rival], len(results))
	}
	u.Rivals, u.HeldOut, u.Endings = rivals, u.HeldOut+played, u.Endings+1
	return u
}
