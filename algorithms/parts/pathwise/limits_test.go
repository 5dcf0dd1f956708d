package pathwise

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
)

func TestTheGradientByAnExcessHasTheNextStepsCostToo(t *testing.T) {
	// The last step is outside the margin, but rises so fast that it is due at the limit.
	excess, weight := []float32{-0.7, -0.5, -3, -1.5}, []float32{1, 0.9, 0.8, 0.7}
	s := &shard{Round: Round{Horizon: len(excess), Fear: 3}, limits: []limit{{1, 2}}, gradient: &dynamics.Gradient{Excess: dense.NewMatrix(1, 16)}}
	for step, x := range excess {
		s.steps, s.weight = append(s.steps, imagined{Transition: &dynamics.Transition{Excess: dense.NewMatrix(1, 16)}}), append(s.weight, make([]float32, 16))
		s.steps[step].Excess.Data[0], s.weight[step][0] = x, weight[step]
	}
	objective := func() (sum float64) {
		for step := range excess {
			cost, _, _ := s.nearLimit(step, 0, 0)
			sum -= s.Fear * float64(weight[step]*cost)
		}
		return sum
	}
	for step := range excess {
		s.limitsBack(step)
		before := objective()
		s.steps[step].Excess.Data[0] += 1e-3
		if got, want := float64(s.gradient.Excess.Data[0]), (objective()-before)/1e-3; want == 0 || math.Abs(got/want-1) > 0.01 {
			t.Errorf("the gradient by step %d is %v, not %v", step, got, want)
		}
	}
}
