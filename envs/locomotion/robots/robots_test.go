package robots

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/exact/rng"
)

func each(t *testing.T, test func(t *testing.T, r Robot)) {
	for _, r := range All() {
		t.Run(r.Name, func(t *testing.T) { test(t, r) })
	}
}

// eachV4 covers the robots whose rows come from the hardest states too.
func eachV4(t *testing.T, test func(t *testing.T, r Robot)) {
	for _, r := range All() {
		if strings.HasSuffix(r.Name, "-v4") {
			t.Run(r.Name, func(t *testing.T) { test(t, r) })
		}
	}
}

func TestStepsMatchGymnasium(t *testing.T) {
	each(t, func(t *testing.T, r Robot) {
		envtest.MatchSteps(t, r.Task(), envtest.Read[envtest.Step](t, "testdata/"+r.Name+".steps.jsonl"), 1e-9)
	})
}

func TestHardStatesMatchGymnasium(t *testing.T) {
	eachV4(t, func(t *testing.T, r Robot) {
		envtest.MatchSteps(t, r.Task(), envtest.Read[envtest.Step](t, "testdata/"+r.Name+".hard.jsonl"), 1e-9)
	})
}

type opening struct {
	State            []float64
	FirstObservation []float64 `json:"first_observation"`
	Actions          [][]float64
	Rewards          []float64
	LastState        []float64 `json:"last_state"`
}

func TestOpeningsMatchGymnasium(t *testing.T) {
	each(t, func(t *testing.T, r Robot) {
		s := vectored.Of(r.Task()).NewSimulator()
		const lane = 5
		s.Frame().Active[lane] = true
		for i, want := range envtest.Read[opening](t, "testdata/"+r.Name+".episodes.jsonl") {
			s.Place(lane, want.State)
			first := s.Transition(lane).Observation
			var rewards []float64
			for _, action := range want.Actions {
				vectored.SetLane(s.Frame().Action, lane, action)
				if err := s.Step(t.Context()); err != nil {
					t.Fatal(err)
				}
				rewards = append(rewards, s.Frame().Reward[lane])
			}
			gap := max(envtest.Gap(first, want.FirstObservation), envtest.Gap(rewards, want.Rewards), envtest.Gap(s.Transition(lane).NextState, want.LastState))
			if !(gap <= 1e-8) {
				t.Errorf("episode %d is off by %g", i+1, gap)
			}
		}
	})
}

// Ten first states from Gymnasium and a thousand of ours must spread alike.
func TestStartsSpreadAsInGymnasium(t *testing.T) {
	eachV4(t, func(t *testing.T, r Robot) {
		task := vectored.Of(r.Task())
		random := rng.Key(1).Stream()
		var ours, theirs [][]float64
		mean := make([]float64, task.Public)
		for range 1000 {
			ours = append(ours, task.Start(&random))
			for i, x := range ours[len(ours)-1] {
				mean[i] += x / 1000
			}
		}
		for _, episode := range envtest.Read[opening](t, "testdata/"+r.Name+".episodes.jsonl") {
			theirs = append(theirs, episode.State)
		}
		spread := func(states [][]float64, from, to int) (sum float64) {
			for _, state := range states {
				for i := from; i < to; i++ {
					sum += (state[i] - mean[i]) * (state[i] - mean[i])
				}
			}
			return math.Sqrt(sum / float64(len(states)))
		}
		positions := (task.Public + 1) / 2
		for _, part := range [][2]int{{0, positions}, {positions, task.Public}} {
			if ratio := spread(ours, part[0], part[1]) / spread(theirs, part[0], part[1]); ratio < 0.8 || ratio > 1.25 {
				t.Errorf("the values %v spread %.2f times as far as Gymnasium's", part, ratio)
			}
		}
	})
}

var digests = envtest.Pins{
	{Task: "ant-v4", Version: 1}:         "6acfcedffa69288b",
	{Task: "halfcheetah-v4", Version: 1}: "1749df941dea307e",
	{Task: "walker2d-v4", Version: 1}:    "56ebb7882f3b1f23",

	{Task: "halfcheetah-v5", Version: 1}:            "1749df941dea307e",
	{Task: "invertedpendulum-v5", Version: 1}:       "e7613c2602ee92a0",
	{Task: "ant-v5", Version: 1}:                    "4ee5886a3ac001de",
	{Task: "hopper-v5", Version: 1}:                 "162676a4165d4693",
	{Task: "humanoid-v5", Version: 1}:               "94ecc93d699b1f24",
	{Task: "humanoidstandup-v5", Version: 1}:        "9c2a14ebe2099dd8",
	{Task: "inverteddoublependulum-v5", Version: 1}: "e3b41063627ae1a0",
	{Task: "reacher-v5", Version: 1}:                "20f3422d781e9d28",
	{Task: "swimmer-v5", Version: 1}:                "ebd90fa8fdc1cd86",
	{Task: "walker2d-v5", Version: 1}:               "f0f61804bfe8c601",
}

func TestBitsArePinned(t *testing.T) {
	each(t, func(t *testing.T, r Robot) {
		// The interpreter is slow on the larger robots.
		steps := map[string]int{"ant-v5": 15, "hopper-v5": 50, "humanoid-v5": 12, "humanoidstandup-v5": 3}
		digests.Check(t, r.Task(), cmp.Or(steps[r.Name], 150))
	})
}

func TestPicturesStandOnTheFloor(t *testing.T) {
	eachV4(t, func(t *testing.T, r Robot) {
		s := vectored.Of(r.Task()).NewSimulator()
		s.Frame().Active[0] = true
		if err := s.Reset(t.Context(), 0, envs.Episode{Seed: 1}); err != nil {
			t.Fatal(err)
		}
		for range 60 {
			if err := s.Step(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		parts, lowest := s.Draw(0), 1.0
		for _, part := range parts {
			lowest = min(lowest, part.From[2]-part.Radius, part.To[2]-part.Radius)
		}
		if parts[0].Role != envs.Body || lowest < -0.02 || lowest > 0.02 {
			t.Errorf("the first part has the role %d, and the lowest point is at %g", parts[0].Role, lowest)
		}
	})
}

func BenchmarkStep(b *testing.B) {
	for _, r := range All() {
		for _, vigour := range []float64{0.1, 1} {
			b.Run(fmt.Sprintf("%s/actions within %g", r.Name, vigour), func(b *testing.B) { envtest.Benchmark(b, r.Task(), vigour) })
		}
	}
}
