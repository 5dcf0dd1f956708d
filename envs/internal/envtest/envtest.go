// Package envtest holds the checks that the tests of all vectored tasks share.
package envtest

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/cputime"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Step is a step of another implementation.
type Step struct {
	State, Action []float64
	envs.Transition
}

// Read returns the rows of a file of JSON lines.
func Read[Row any](t testing.TB, path string) []Row {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return Parse[Row](t, text)
}

// Parse returns the rows of JSON lines, of which there must be some.
func Parse[Row any](t testing.TB, text []byte) []Row {
	t.Helper()
	var rows []Row
	for line := range bytes.Lines(text) {
		var row Row
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatal("no rows")
	}
	return rows
}

// Gap returns the largest difference between two vectors, which is NaN if either has one.
func Gap(got, want []float64) float64 {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	gap := 0.0
	for i := range got {
		gap = max(gap, math.Abs(got[i]-want[i]))
	}
	return gap
}

// MatchSteps holds a task against another implementation's steps.
func MatchSteps(t *testing.T, task envs.Task, steps []Step, tolerance float64) {
	t.Helper()
	worst := 0.0
	for i, want := range steps {
		got, err := task.(envs.Probe).StepFrom(want.State, want.Action)
		if err != nil {
			t.Fatal(err)
		}
		gap := max(Gap(got.NextState, want.NextState), Gap(got.Observation, want.Observation), math.Abs(got.Reward-want.Reward))
		if !(gap <= tolerance) || got.Terminated != want.Terminated {
			t.Errorf("row %d is off by %g, and terminated is %t for %t", i+1, gap, got.Terminated, want.Terminated)
		}
		worst = max(worst, gap)
	}
	t.Logf("%d steps are off by at most %.1e", len(steps), worst)
}

// Digest plays episodes of some steps under random actions, and returns a hash of
// all that they show. It fails if that depends on the back end, the lane or the neighbours.
func Digest(t *testing.T, task envs.Task, steps int) string {
	t.Helper()
	want := play(t, task, steps, 0, 1)
	for _, backend := range lanes.Available() {
		restore, err := lanes.Use(backend)
		if err != nil {
			t.Fatal(err)
		}
		for _, width := range []int{3, lanes.Width} {
			if got := play(t, task, steps, 5, width); got != want {
				t.Errorf("%d episodes at a time on %s give %s, and one gives %s", width, backend, got, want)
			}
		}
		restore()
	}
	return want
}

// play runs width episodes at a time, in the lanes from first on.
func play(t *testing.T, task envs.Task, steps, first, width int) string {
	const episodes = 2 * lanes.Width
	var shown [episodes][]byte
	s := vectored.Of(task).NewSimulator()
	frame := s.Frame()
	for start := 0; start < episodes; start += width {
		clear(frame.Active)
		each := func(visit func(episode, lane int)) {
			for episode := start; episode < min(start+width, episodes); episode++ {
				visit(episode, (first+episode-start)%lanes.Width)
			}
		}
		each(func(episode, lane int) {
			frame.Active[lane] = true
			if err := s.Reset(t.Context(), lane, envs.Episode{Seed: uint64(episode)}); err != nil {
				t.Fatal(err)
			}
		})
		for step := range steps {
			each(func(episode, lane int) {
				vectored.SetLane(frame.Action, lane, randomAction(task.Spec().Actions, rng.Key(episode).At(step/4)))
			})
			if err := s.Step(t.Context()); err != nil {
				t.Fatal(err)
			}
			each(func(episode, lane int) {
				outcome := s.Transition(lane)
				for _, x := range append(outcome.Observation, outcome.Reward) {
					shown[episode] = binary.LittleEndian.AppendUint64(shown[episode], math.Float64bits(x))
				}
			})
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(bytes.Join(shown[:], nil)))
}

func randomAction(space envs.ActionSpace, key rng.Key) []float64 {
	random := key.Stream()
	var action []float64
	for i, low := range space.Low {
		action = append(action, random.Uniform(low, space.High[i]))
	}
	for _, choice := range space.Choices {
		action = append(action, float64(choice.Start+random.Intn(choice.Count)))
	}
	return action
}

// Benchmark times the steps of full lanes, under random actions that are scaled by vigour.
func Benchmark(b *testing.B, task envs.Task, vigour float64) {
	s := vectored.Of(task).NewSimulator()
	frame, random := s.Frame(), rng.Key(1).Stream()
	var age [lanes.Width]int
	// A loaded model is compiled in its first step.
	if err := s.Step(b.Context()); err != nil {
		b.Fatal(err)
	}
	start := cputime.Used()
	for b.Loop() {
		for lane := range age {
			if age[lane]++; !frame.Active[lane] || frame.Terminated[lane] || age[lane] > task.Spec().MaxSteps {
				frame.Active[lane], age[lane] = true, 1
				if err := s.Reset(b.Context(), lane, envs.Episode{Seed: random.Uint64()}); err != nil {
					b.Fatal(err)
				}
			}
		}
		for i := range frame.Action {
			frame.Action[i] = random.Uniform(-vigour, vigour)
		}
		if err := s.Step(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*lanes.Width)/(cputime.Used()-start).Seconds(), "steps/CPU-s")
}
