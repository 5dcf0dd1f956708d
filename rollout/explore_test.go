package rollout

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/tictactoe"
	"github.com/evolane/evolane/exact/rng"
)

func answers(t *testing.T, task envs.Task, requests ...evolve.Request) []evolve.Result {
	t.Helper()
	runner := New(task, nil, DefaultOptions())
	defer runner.Close()
	results, err := runner.Results(t.Context(), requests)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestNoiseHasItsDeviationAndCorrelation(t *testing.T) {
	const steps, sum = 100_000, 0.3
	for _, c := range []struct {
		evolve.Explore
		deviation float64
	}{
		{evolve.Explore{Scale: 2}, 2},
		{evolve.Explore{Scale: 0.5, Correlation: 0.9, Deviations: true}, 0.5 * math.Exp(-5+3.5*(math.Tanh(sum)+1))},
	} {
		e := newExplorer(c.Explore, 1, envs.Episode{Seed: 1})
		var squares, products, last float64
		for range steps {
			sums := []float64{1, sum}
			e.disturb(sums)
			x := sums[0] - 1
			squares, products, last = squares+x*x, products+x*last, x
		}
		if got := math.Sqrt(squares / steps); math.Abs(got/c.deviation-1) > 0.03 {
			t.Errorf("%+v: the deviation is %v", c, got)
		}
		if got := products / squares; math.Abs(got-c.Correlation) > 0.01 {
			t.Errorf("%+v: the correlation is %v", c, got)
		}
	}
}

func TestTransitionsRetraceAnExploredEpisode(t *testing.T) {
	var requests []evolve.Request
	for i := range 32 {
		explore := &evolve.Explore{Scale: 1, Correlation: 0.5, Deviations: i%2 == 0}
		requests = append(requests, evolve.Request{Genome: genometest.Layered(rng.Key(i), 2, 8, 6), Seed: uint64(i), Explore: explore, Record: true})
	}
	results := answers(t, newDrift(1), requests...)
	if mixed := answers(t, newDrift(11), append(randomRequests(5), requests...)...); !reflect.DeepEqual(mixed[5:], results) {
		t.Error("the results depend on the lanes")
	}
	for i, result := range results {
		got, request := result.Transitions, requests[i]
		if got.Steps() != result.Steps || len(got.Observations) != 2*(result.Steps+1) || got.Terminated != (i%16 < 12) {
			t.Fatalf("request %d took %d steps, and recorded %+v", i, result.Steps, got)
		}
		var tiled network.Tiled
		tiled.Load(request.Genome)
		e, frame := newExplorer(*request.Explore, 4, envs.Episode{Seed: request.Seed}), envs.NewFrame(drift{}.Spec(), 1)
		tiled.Disturb = e.disturb
		quiet := network.New(request.Genome)
		for step, reward := range got.Rewards {
			observation, applied := got.Observations[2*step:][:2], got.Outputs[4*step:][:4]
			if want := tiled.Step(observation)[:4]; !slices.Equal(applied, want) {
				t.Fatalf("request %d, step %d: applied %v, want %v", i, step, applied, want)
			}
			// The deviations have no noise, so they show what was fed back.
			outputs := quiet.Step(observation)
			if outputs[3] == applied[3] || !slices.Equal(outputs[4:], tiled.State()[6:10]) {
				t.Fatalf("request %d, step %d: %v without noise, and %v with it", i, step, outputs, tiled.State()[2:10])
			}
			copy(outputs, applied)
			act(drift{}.Spec().Actions, applied, frame)
			if place := observation[0] + frame.Action[0] + frame.Action[1]; reward != place || got.Observations[2*step+2] != place {
				t.Fatalf("request %d, step %d does not lead to %v", i, step, place)
			}
		}
	}
}

func TestTransitionsHoldMasksAndBoundaries(t *testing.T) {
	task := tictactoe.New()
	spec := task.Spec()
	n := spec.Actions.Outputs()
	g := genometest.Layered(1, spec.Observations, n, 4)
	got := answers(t, task, evolve.Request{Genome: g, Seed: 3, Record: true})[0].Transitions
	moments, err := Trace(t.Context(), task, g, envs.Episode{Seed: 3})
	if err != nil || len(moments) != got.Steps() || len(got.Legal) != n*(got.Steps()+1) || len(got.Boundaries) == 0 {
		t.Fatalf("%d moments, %v, %+v", len(moments), err, got)
	}
	for step, moment := range moments {
		if !slices.Equal(moment.Legal, got.Legal[step*n:][:n]) || moment.Boundary != slices.Contains(got.Boundaries, step) {
			t.Errorf("step %d differs from %+v", step, moment)
		}
	}
}

func TestAFailedEpisodeKeepsNoTransitions(t *testing.T) {
	task, sound, diverged := newDrift(1), genometest.Layered(1, 2, 4, 3), genometest.Layered(1, 2, 4, 3)
	diverged.Values[9] = math.NaN()
	task.onStep = func(_ context.Context, frame *envs.Frame, lane int, seed uint64) error {
		if seed == 5 {
			frame.Observation[lane] = math.NaN()
		}
		return nil
	}
	results := answers(t, task, evolve.Request{Genome: sound, Seed: 5, Record: true}, evolve.Request{Genome: diverged, Record: true})
	for i, steps := range []int{1, 0} {
		if want := (evolve.Result{Fitness: evolve.FailedFitness, Failed: true, Steps: steps}); !reflect.DeepEqual(results[i], want) {
			t.Errorf("got %+v, want %+v", results[i], want)
		}
	}
}

func TestAFailureIsRecordedOnRequestWhetherItIsANumberOrACrash(t *testing.T) {
	for _, crashes := range []bool{false, true} {
		task := newDrift(1)
		task.onStep = func(_ context.Context, frame *envs.Frame, lane int, _ uint64) error {
			if frame.Observation[lane], frame.Reward[lane] = math.NaN(), math.NaN(); crashes {
				panic("diverged")
			}
			return nil
		}
		runner := New(task, nil, Options{OnFailure: Worst, MaxFailureRate: 1})
		results, err := runner.Results(t.Context(), []evolve.Request{{Genome: genometest.Layered(1, 2, 4, 3), Record: true, RecordFailure: true}})
		if err = errors.Join(err, runner.Close()); err != nil {
			t.Fatal(err)
		}
		got := results[0].Transitions
		if !results[0].Failed || got == nil || !got.Failed || !slices.Equal(got.Rewards, []float64{0}) || !slices.Equal(got.Observations[:2], got.Observations[2:]) {
			t.Errorf("crashes %t: the transitions are %+v", crashes, got)
		}
	}
}

func TestOfSeveralEpisodesTheLastIsRecorded(t *testing.T) {
	g := genometest.Layered(1, 2, 4, 3)
	results := answers(t, newDrift(1), evolve.Request{Genome: g, Seed: 3, Episodes: 3, Record: true}, evolve.Request{Genome: g, Seed: uint64(rng.Key(3).At(2)), Record: true})
	if got, want := results[0].Transitions, results[1].Transitions; got.Steps() == 0 || !slices.Equal(got.Observations, want.Observations) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestImpossibleRequestsAreRefused(t *testing.T) {
	task, g := newDrift(1), genometest.Layered(1, 2, 4, 3)
	for want, request := range map[string]evolve.Request{
		"one episode":         {Genome: g, Trace: true, Episodes: 2},
		"rectified":           {Genome: genometest.Random(1, genome.Recurrent, 2, 4), Explore: &evolve.Explore{}},
		"needs 8 outputs":     {Genome: g, Explore: &evolve.Explore{Deviations: true}},
		"explore.scale":       {Genome: g, Explore: &evolve.Explore{Scale: math.NaN()}},
		"explore.correlation": {Genome: g, Explore: &evolve.Explore{Correlation: 1.5}},
		"or exploration":      {Genome: g, Explore: &evolve.Explore{}, Observe: true, Relay: &evolve.Relay{}},
	} {
		if err := checkRequest(task, task.Spec(), &request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}
