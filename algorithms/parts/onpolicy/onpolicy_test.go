package onpolicy

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/exact/rng"
)

// Equation 16 of Schulman et al. is a discounted sum of the errors that follow a step in its episode.
func TestAdvantagesAreTheSumsOfThePaper(t *testing.T) {
	e := Estimate{Discount: 0.9, Lambda: 0.8, Failure: -7, Violation: 3}
	for seed := range 20 {
		random, s := rng.Key(seed).Stream(), &Steps{}
		s.Reset(1+random.Intn(9), 1, 1)
		for range Lanes {
			s.AddState()
		}
		for j := range s.Rewards {
			s.Rewards[j], s.Next[j] = random.Normal(), int32(j+Lanes)
			if fate := random.Intn(20); fate < 3 {
				s.Next[j] = []int32{Ended, Failed, int32(s.AddState())}[fate]
			} else if fate == 3 {
				s.Violations = append(s.Violations, int32(j))
			}
		}
		values, got := make([]float64, s.StateBlocks()*Lanes), make([]float64, len(s.Rewards))
		for i := range values {
			values[i] = random.Normal()
		}
		e.Advantages(got, s, values)
		for first := range got {
			want := 0.0
			for j, weight := first, 1.0; j < len(got); j, weight = j+Lanes, weight*e.Discount*e.Lambda {
				reward, after := s.Rewards[j], map[int32]float64{Failed: e.Failure}[s.Next[j]]
				if s.Next[j] >= 0 {
					after = values[s.Next[j]]
				}
				if slices.Contains(s.Violations, int32(j)) {
					reward -= e.Violation
				}
				if want += weight * (reward + e.Discount*after - values[j]); int(s.Next[j]) != j+Lanes {
					break
				}
			}
			if math.Abs(got[first]-want) > 1e-12 {
				t.Fatalf("seed %d: step %d has the advantage %v, want %v", seed, first, got[first], want)
			}
		}
	}
}

func TestResetLeavesNothingOfEarlierSteps(t *testing.T) {
	s := &Steps{}
	s.Reset(3, 2, 1)
	s.State(2).Row(1)[Lanes-1], s.Violations = 5, []int32{1}
	s.Reset(2, 2, 1)
	if state := s.AddState(); state != 2*Lanes || s.Blocks() != 2 || s.StateBlocks() != 3 || slices.Max(s.State(2).Data) != 0 || s.Violations != nil {
		t.Errorf("state %d is added to %+v", state, s)
	}
}
