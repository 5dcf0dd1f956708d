package sac

import (
	"fmt"
	"testing"

	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact/rng"
)

// BenchmarkRound has the widths of HalfCheetah's networks.
func BenchmarkRound(b *testing.B) {
	actions := action.Space{Continuous: 6}
	sampler := bandit(actions, nil, func(x float64, outputs []float64) float64 { return x * outputs[0] })
	for _, size := range []int{1, 2} {
		b.Run(fmt.Sprint(size, " cores"), func(b *testing.B) {
			pool := cores.NewPool(size)
			trainer := NewTrainer(New(1, 1, actions, 128, 128), pool)
			_ = pool.Hold(b.Context(), func() error {
				for i := 0; b.Loop(); i++ {
					trainer.Train(Round{Sampler: sampler, Key: rng.Key(i), Rate: 1e-3, Beside: func() {}})
				}
				return nil
			})
		})
	}
}
