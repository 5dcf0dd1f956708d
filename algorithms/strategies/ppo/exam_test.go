package ppo

import (
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
)

func TestSafetyRanksBeforeSizeAndSizeBeforeTheScore(t *testing.T) {
	unpruned := exams{Champion: evolve.Score{Count: 4, Fitness: 10}}
	if !unpruned.beaten(evolve.Score{Count: 4, Fitness: 5}, true) {
		t.Error("a network that is too large stays the champion")
	}
	if unpruned.beaten(evolve.Score{Count: 4, Fitness: 20, Violations: 1, Beyond: 1}, true) {
		t.Error("a pruned network that passes a limit beats a safe one")
	}
}
