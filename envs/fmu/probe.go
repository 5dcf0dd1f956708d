package fmu

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/exact/rng"
)

const (
	// A probe is an episode of at most probeSteps, whose random actions last probeHold steps on average.
	probeSteps, probeHold = 100, 5
	// rounding is the share of a value's size below which its motion means nothing.
	rounding = 1e-6
)

// trace holds the FMU's outputs after each step of a probe, up to any failure.
type trace struct {
	rows    [][]float64
	failure error
	// worn says that its process had played others.
	worn bool
}

var errNotANumber = errors.New("a variable is not a number")

// probe plays one. Its error is for what no other internal step or process would mend.
func (e *environment) probe(ctx context.Context, seed uint64) (t trace, err error) {
	t.worn = 0 < e.episodes && e.episodes < e.lifetime
	if _, t.failure = e.Reset(ctx, seed); t.failure == nil {
		t.failure = e.play(ctx, seed, &t)
	} else if !t.worn {
		return t, t.failure
	}
	if _, ours := errors.AsType[*expression.Error](t.failure); ours && t.rows == nil {
		return t, t.failure
	}
	return t, context.Cause(ctx)
}

func (e *environment) play(ctx context.Context, seed uint64, t *trace) error {
	random, action := rng.Key(seed).For("probe").Stream(), make([]float64, len(e.actions))
	for step := range min(e.MaxSteps, probeSteps) {
		for i, v := range e.actions {
			if step == 0 || random.Chance(1.0/probeHold) {
				if action[i] = random.Uniform(v.low, v.high); !v.isReal() {
					action[i] = min(max(math.Round(action[i]), math.Ceil(v.low)), math.Floor(v.high))
				}
			}
		}
		outcome, err := e.Step(ctx, action)
		if err != nil {
			return err
		}
		row := make([]float64, len(e.places))
		for i, place := range e.places {
			if row[i] = e.values[place]; math.IsNaN(row[i]) && slices.Contains(e.sheet.Reads(), place) {
				return errNotANumber
			}
		}
		if t.rows = append(t.rows, row); outcome.Terminated {
			break
		}
	}
	return nil
}

func (t trace) equals(other trace) bool {
	same := func(x, y float64) bool { return x == y || x != x && y != y }
	return (t.failure == nil) == (other.failure == nil) &&
		slices.EqualFunc(t.rows, other.rows, func(a, b []float64) bool { return slices.EqualFunc(a, b, same) })
}

// change is how far an output differs between two runs of the same probes.
type change struct {
	output string
	// share is the root mean square of the difference, over the output's range.
	share float64
}

// largestChange is infinite if one run fails where the other does not, or all probes fail at once.
func largestChange(outputs []variable, a, b []trace) (largest change) {
	var rowsA, rowsB [][]float64
	for i := range a {
		n := min(len(a[i].rows), len(b[i].rows))
		if (a[i].failure == nil) != (b[i].failure == nil) {
			return change{share: math.Inf(1)}
		}
		rowsA, rowsB = append(rowsA, a[i].rows[:n]...), append(rowsB, b[i].rows[:n]...)
	}
	if rowsA == nil {
		return change{share: math.Inf(1)}
	}
	for i, v := range outputs {
		squares := 0.0
		for row := range rowsA {
			if x, y := rowsA[row][i], rowsB[row][i]; x != y && (x == x || y == y) {
				squares = math.FMA(x-y, x-y, squares)
			}
		}
		// Whole numbers jump, however small the cause.
		if squares == 0 || !v.isReal() {
			continue
		}
		// The range of a run that blows up would hide any difference.
		share := math.Sqrt(squares/float64(len(rowsA))) / min(extent(rowsA, i), extent(rowsB, i))
		if math.IsNaN(share) {
			share = math.Inf(1)
		}
		if share > largest.share {
			largest = change{v.name, share}
		}
	}
	return largest
}

// extent is the range of a column, or more if that is lost in rounding.
func extent(rows [][]float64, column int) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		low, high = min(low, row[column]), max(high, row[column])
	}
	return max(high-low, rounding*max(-low, high, 1))
}
