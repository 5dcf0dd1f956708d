package dense

import (
	"fmt"
	"testing"

	"github.com/evolane/evolane/internal/cputime"
)

// perCPUSecond reports the operations for each second of CPU time, of which a call of work does so many.
func perCPUSecond(b *testing.B, operations int, work func()) {
	start := cputime.Used()
	for b.Loop() {
		work()
	}
	b.ReportMetric(float64(operations*b.N)/float64(cputime.Used()-start), "GFLOP/s")
}

func BenchmarkMultiply(b *testing.B) {
	for _, n := range []int{64, 128, 256} {
		w := Shape{Sizes: []int{n - 1, n}}
		weights, x, y := w.Layer(w.Random(1, 1), 0), NewMatrix(n, 128), NewMatrix(n, 128)
		b.Run(fmt.Sprint("forward/", n), func(b *testing.B) { perCPUSecond(b, 2*n*n*128, func() { MultiplyTransposed(y, weights, x) }) })
		b.Run(fmt.Sprint("backward/", n), func(b *testing.B) { perCPUSecond(b, 2*n*n*128, func() { Multiply(y, weights, x) }) })
	}
}

func BenchmarkTrain(b *testing.B) {
	s := Shape{Sizes: []int{23, 128, 128, 48}, Norm: true}
	weights, pass, x := s.Random(1, 1), NewPass(s, 128), NewMatrix(23, 128)
	optimiser := NewNetwork(s, weights)
	perCPUSecond(b, 2*128*(3*len(weights)-24*128), func() {
		pass.Forward(weights, x)
		optimiser.Step(pass.Back(weights).ByWeights(), 1e-3)
	})
}
