package jit

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evolane/evolane/internal/cputime"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/ir"
)

type operator func(a, b, c lanes.Value) lanes.Value

// operators round explicitly, so that they give the same bits on constants.
var operators = []operator{
	func(a, b, _ lanes.Value) lanes.Value { return a.Add(b) },
	func(a, b, _ lanes.Value) lanes.Value { return a.Sub(b) },
	func(a, b, _ lanes.Value) lanes.Value { return a.Mul(b).Rounded().Clamp(-9, 9) },
	func(a, b, _ lanes.Value) lanes.Value { return a.Div(b.Abs().Plus(1)) },
	func(a, b, c lanes.Value) lanes.Value { return lanes.FMA(a, b, c).Clamp(-9, 9) },
	func(a, b, c lanes.Value) lanes.Value { return lanes.FMA(a.Neg(), b, c).Clamp(-9, 9) },
	func(a, b, _ lanes.Value) lanes.Value { return a.Neg().Min(b) },
	func(a, _, _ lanes.Value) lanes.Value { return a.Abs().Sqrt() },
	func(a, _, _ lanes.Value) lanes.Value { return lanes.Sigmoid(a) },
	func(a, _, _ lanes.Value) lanes.Value { return lanes.Log(a.Abs().Plus(0.5)) },
	func(a, b, c lanes.Value) lanes.Value { return a.Less(b).Xor(b.LessEq(c)).Select(a, c) },
	func(a, b, c lanes.Value) lanes.Value { return a.Less(b).Or(c.Less(b)).Not().Select(b, lanes.Value{}) },
	func(a, b, c lanes.Value) lanes.Value { return a.Less(c).And(b.Less(c)).AndNot(a.Less(b)).Select(c, b) },
}

const variables = 40

// recipe is a random program. It updates more variables than there are registers, in a loop and under a condition.
type recipe [][]int

var recipes = rapid.Map(rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, variables-1), 5, 5), 30, 90), func(picks [][]int) recipe { return picks })

func (r recipe) round(x []lanes.Value) (runs lanes.Mask, next []lanes.Value) {
	runs, next = x[0].Less(x[1]), slices.Clone(x)
	for _, p := range r {
		next[p[1]] = operators[p[0]%len(operators)](next[p[2]], next[p[3]], next[p[4]])
	}
	for i := range next {
		next[i] = runs.Select(next[i], x[i])
	}
	return runs, next
}

func (r recipe) record(rounds int) *ir.Program {
	return lanes.Record("random", func(k *lanes.Kernel) {
		rows := k.Array("rows")
		k.For(lanes.Index(0), lanes.Index(rounds), 1, func(lanes.Int) {
			x := make([]lanes.Value, variables)
			for i := range x {
				x[i] = rows.Load(lanes.Index(i * lanes.Width))
			}
			runs, next := r.round(x)
			k.IfAny(runs, func() {
				for i := range next {
					rows.Store(lanes.Index(i*lanes.Width), next[i])
				}
			})
		})
	})
}

func eachBackend(t interface{ Fatal(...any) }, test func(backend string)) {
	for _, backend := range lanes.Available() {
		restore, err := lanes.Use(backend)
		if err != nil {
			t.Fatal(err)
		}
		defer restore()
		test(backend)
	}
}

// Plain Go on constants says what a program must give.
func TestRandomProgramsOnEveryBackend(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const rounds = 3
		recipe := recipes.Draw(t, "recipe")
		start := rapid.SliceOfN(rapid.Float64Range(-3, 3), variables*lanes.Width, variables*lanes.Width).Draw(t, "start")

		want := make([]float64, len(start))
		for lane := range lanes.Width {
			x := make([]lanes.Value, variables)
			for i := range x {
				x[i] = lanes.Const(start[i*lanes.Width+lane])
			}
			for range rounds {
				_, x = recipe.round(x)
			}
			for i := range x {
				want[i*lanes.Width+lane], _ = x[i].Constant()
			}
		}

		program := New(recipe.record(rounds))
		eachBackend(t, func(backend string) {
			got := slices.Clone(start)
			program.NewMachine().Run(got)
			if backend != "portable" && program.native[lanes.Active()]() == nil {
				t.Fatalf("%s runs no machine code", backend)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s gives %v, not %v", backend, got, want)
			}
		})
	})
}

func TestLongRunsPauseAndKeepTheirRegisters(t *testing.T) {
	defer func(original func()) { pause = original }(pause)
	pauses, other := 0, New(recipes.Example(2).record(1)).NewMachine()
	pause = func() {
		pauses++
		runtime.GC()
		other.Run(slices.Repeat([]float64{1, -2, 3}, variables*lanes.Width))
	}
	const rounds, sums = 20_000, 30
	program := New(lanes.Record("long", func(k *lanes.Kernel) {
		rows := k.Array("rows")
		var totals [sums]lanes.Var
		for i := range totals {
			totals[i] = k.Var(rows.Load(lanes.Index(i * lanes.Width)))
		}
		k.For(lanes.Index(0), lanes.Index(rounds), 1, func(lanes.Int) {
			left := k.Var(lanes.Const(5))
			k.WhileAny(func() lanes.Mask {
				for i, total := range totals {
					total.Set(total.Get().Plus(float64(i)))
				}
				left.Set(left.Get().Plus(-1))
				return lanes.Const(0).Less(left.Get())
			})
		})
		for i, total := range totals {
			rows.Store(lanes.Index(i*lanes.Width), total.Get())
		}
	}))
	eachBackend(t, func(backend string) {
		rows := make([]float64, sums*lanes.Width)
		for i := range rows {
			rows[i] = float64(i)
		}
		pauses = 0
		program.NewMachine().Run(rows)
		for i, got := range rows {
			if want := float64(i + i/lanes.Width*5*rounds); got != want {
				t.Fatalf("on %s, value %d is %g, not %g", backend, i, got, want)
			}
		}
		if backend != "portable" && pauses < 3 {
			t.Errorf("%s paused %d times in ten million instructions", backend, pauses)
		}
	})
}

func TestCallsCheckTheirArrays(t *testing.T) {
	machine := New(recipes.Example(1).record(1)).NewMachine()
	whole := make([]float64, variables*lanes.Width)
	eachBackend(t, func(backend string) {
		for _, arrays := range [][][]float64{{}, {nil}, {whole[1:]}, {whole, whole}} {
			func() {
				defer func() {
					if message, _ := recover().(string); !strings.HasPrefix(message, "jit: ") {
						t.Errorf("%s took %d arrays that do not fit", backend, len(arrays))
					}
				}()
				machine.Run(arrays...)
			}()
		}
	})
}

func TestFarAddresses(t *testing.T) {
	const far = 20000 * lanes.Width
	rows := make([]float64, far+lanes.Width)
	rows[far+3] = math.Pi
	New(lanes.Record("far", func(k *lanes.Kernel) {
		array := k.Array("rows")
		array.Store(lanes.Index(far-lanes.Width), array.Load(lanes.Index(far)).Scale(2))
	})).NewMachine().Run(rows)
	if got := rows[far-lanes.Width+3]; got != 2*math.Pi {
		t.Errorf("got %g", got)
	}
}

// BenchmarkPeak measures the most arithmetic that a core can do: independent fused multiply-adds in registers.
func BenchmarkPeak(b *testing.B) {
	const sums, rounds = 12, 10_000
	machine := New(lanes.Record("peak", func(k *lanes.Kernel) {
		rows := k.Array("rows")
		x := rows.Load(lanes.Index(0))
		var variables [sums]lanes.Var
		for i := range variables {
			variables[i] = k.Var(x)
		}
		k.For(lanes.Index(0), lanes.Index(rounds), 1, func(lanes.Int) {
			for _, v := range variables {
				v.Set(lanes.FMA(x, x, v.Get()))
			}
		})
		for _, v := range variables {
			rows.Store(lanes.Index(lanes.Width), v.Get())
		}
	})).NewMachine()
	rows, start := make([]float64, 2*lanes.Width), cputime.Used()
	for b.Loop() {
		machine.Run(rows)
	}
	b.ReportMetric(2*sums*rounds*lanes.Width*float64(b.N)/float64(cputime.Used()-start), "GFLOP/s")
}
