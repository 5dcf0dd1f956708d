package experience

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/scaling"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// counting returns an episode in which the observation counts the steps, and step i earns i+1.
func counting(steps int, origin, unit float64) *evolve.Transitions {
	t := &evolve.Transitions{Observations: evolve.Floats{origin}}
	for i := 1.0; i <= float64(steps); i++ {
		t.Observations, t.Outputs, t.Rewards = append(t.Observations, origin+i*unit), append(t.Outputs, 0.75), append(t.Rewards, i*unit)
	}
	return t
}

func draw(r *Buffer) (*Batch, *View, *Source) {
	v := &View{Discount: 0.5, Lookahead: 2, Inputs: make([]scaling.Moments, 1)}
	v.Absorb(r)
	b, source, random := NewBatch(1, r.Layout.Actions.Outputs()), v.Source(r), rng.Key(1).Stream()
	source.Transitions(b, &random)
	return b, v, source
}

func bufferOf(episodes ...*evolve.Transitions) *Buffer {
	r := &Buffer{Layout: Layout{Observations: 1, Actions: action.Space{Continuous: 1}}}
	r.Add(episodes)
	return r
}

func TestTransitionsStopAtTheEndOfAGameAndLookPastATimeLimit(t *testing.T) {
	for _, terminated := range []bool{false, true} {
		episode := counting(5, 0, 1)
		episode.Boundaries, episode.Terminated = []int{1}, terminated
		// For each first observation: the next one, the reward and the discount.
		want := map[float64][3]float64{0: {2, 2, 0}, 1: {2, 2, 0}, 2: {4, 5, 0.25}, 3: {5, 6.5, 0.25}, 4: {5, 5, 0.5}}
		if terminated {
			want[3], want[4] = [3]float64{5, 6.5, 0}, [3]float64{5, 5, 0}
		}
		r := bufferOf(episode)
		b, v, source := draw(r)
		scaling, seen := v.Scaling(r), map[float64]bool{}
		raw := func(x float32) float64 { return math.Abs(math.Round(float64(x)/scaling.Scale[0] + scaling.Shift[0])) }
		for j := range BatchSize {
			reward := math.Round(100*float64(b.Reward[j])/source.rewardScale*r.RewardUnit.Size) / 100
			from, got := raw(b.Now.Row(0)[j]), [3]float64{raw(b.Next.Row(0)[j]), reward, float64(b.Discount[j])}
			if seen[from] = true; got != want[from] || b.Action.Row(0)[j] != 0.5 {
				t.Fatalf("terminated %v: from %v the batch has %v, want %v", terminated, from, got, want[from])
			}
		}
		if len(seen) != len(want) {
			t.Errorf("only the steps from %v were drawn", seen)
		}
	}
}

func TestBatchesAreAlikeAtAnyScale(t *testing.T) {
	want, _, _ := draw(bufferOf(counting(9, 0, 1)))
	for _, c := range [][2]float64{{1e9, 1}, {0, 1e-60}, {-3e80, 1e80}} {
		got, _, _ := draw(bufferOf(counting(9, c[0], c[1])))
		near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }
		if !slices.EqualFunc(got.Now.Row(0), want.Now.Row(0), near) || !slices.EqualFunc(got.Reward, want.Reward, near) {
			t.Errorf("from %v in steps of %v, the batch differs", c[0], c[1])
		}
	}
}

func TestTheBestLegalOptionIsRecorded(t *testing.T) {
	actions := action.SpaceOf(envs.ActionSpace{Low: []float64{0}, High: []float64{9}, Choices: []envs.Choice{{Count: 3}, {Count: 2}}, Masked: true})
	legal := []bool{true, true, false, true, true, true}
	r := &Buffer{Layout: Layout{Observations: 1, Actions: actions}}
	r.Add([]*evolve.Transitions{{
		Observations: evolve.Floats{0, 1}, Outputs: evolve.Floats{0, 0.1, 0.9, 0.2, 0.5, 0.5}, Rewards: evolve.Floats{1}, Legal: slices.Concat(legal, legal),
	}})
	b, _, _ := draw(r)
	for i, want := range []float32{-1, -1, -1, 1, 1, -1} {
		if b.Action.Row(i)[0] != want || (b.Legal.Row(i)[0] == 1) != legal[i] {
			t.Errorf("output %d is %v with legality %v, want %v", i, b.Action.Row(i)[0], b.Legal.Row(i)[0], want)
		}
	}
}

func TestAFullBufferDropsItsOldestRows(t *testing.T) {
	r := bufferOf(counting(mostRows+3*chunkRows, 0, 1))
	b, v, _ := draw(r)
	scaling := v.Scaling(r)
	oldest := float64(slices.Min(b.Now.Row(0)))/scaling.Scale[0] + scaling.Shift[0]
	if r.Dropped != 3*chunkRows || len(r.Chunks) != mostRows/chunkRows || oldest < 3*chunkRows {
		t.Errorf("%d rows are dropped, %d chunks kept, and step %v was drawn", r.Dropped, len(r.Chunks), oldest)
	}
}
