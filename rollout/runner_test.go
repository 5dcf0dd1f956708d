package rollout

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// drift is a task of any width, whose episodes end after a number of steps that depends on the seed.
type drift struct {
	lanes int
	// onStep, if set, runs for each active lane after a step.
	onStep func(ctx context.Context, frame *envs.Frame, lane int, seed uint64) error
	open   *atomic.Int32
}

func newDrift(lanes int) drift { return drift{lanes: lanes, open: &atomic.Int32{}} }

func (drift) Spec() envs.Spec {
	actions := envs.ActionSpace{Low: []float64{-2}, High: []float64{1}, Choices: []envs.Choice{{Start: -1, Count: 3}}}
	return envs.Spec{Name: "drift", Observations: 2, Actions: actions, MaxSteps: 12, Rate: "rate"}
}

func (d drift) Open(context.Context) (envs.Simulator, error) {
	d.open.Add(1)
	frame := envs.NewFrame(d.Spec(), d.lanes)
	frame.Rate = make([]float64, d.lanes)
	return &drifting{d, frame, make([]uint64, d.lanes)}, nil
}

type drifting struct {
	drift
	frame *envs.Frame
	seeds []uint64
}

func (d *drifting) Frame() *envs.Frame { return d.frame }

func (d *drifting) Close() error {
	d.open.Add(-1)
	return nil
}

func (d *drifting) Reset(_ context.Context, lane int, episode envs.Episode) error {
	d.seeds[lane] = episode.Seed
	d.frame.Observation[lane], d.frame.Observation[d.lanes+lane] = float64(episode.Stage), float64(1+episode.Seed%16)
	d.frame.Rate[lane] = float64(episode.Seed % 2)
	return nil
}

func (d *drifting) Step(ctx context.Context) error {
	f := d.frame
	for lane, active := range f.Active {
		place, left := &f.Observation[lane], &f.Observation[d.lanes+lane]
		if !active {
			*place, f.Reward[lane], f.Terminated[lane] = math.NaN(), math.NaN(), true
			continue
		}
		*place, *left = *place+f.Action[lane]+f.Action[d.lanes+lane], *left-1
		f.Reward[lane], f.Terminated[lane] = *place, *left == 0
		if d.onStep != nil {
			if err := d.onStep(ctx, f, lane, d.seeds[lane]); err != nil {
				return err
			}
		}
	}
	return nil
}

func randomRequests(n int) []evolve.Request {
	requests := make([]evolve.Request, n)
	for i := range requests {
		g := genometest.Random(rng.Key(i), genometest.Wirings[i%3], 2, 4+i%2)
		requests[i] = evolve.Request{Genome: g, Seed: uint64(i), Episodes: 1 + i%4, Stage: i % 5, Observe: i%7 == 0}
	}
	return requests
}

// byHand plays a request on drift with a policy, and no runner or simulator.
func byHand(request evolve.Request) evolve.Result {
	var result evolve.Result
	observed := &evolve.Observed{Sum: make([]float64, 2), Squares: make([]float64, 2)}
	for n := range request.Episodes {
		policy := NewPolicy(control.Controller{Genome: request.Genome, Spec: drift{}.Spec()})
		seed := job{Request: &request}.episode(n).Seed
		place, left, sum := float64(request.Stage), float64(1+seed%16), 0.0
		for step := 0; step < 12 && left > 0; step, left = step+1, left-1 {
			observed.Count++
			for i, x := range []float64{place, left} {
				observed.Sum[i] += x
				observed.Squares[i] += float64(x * x)
			}
			action := policy.Act([]float64{place, left}, nil)
			place = place + action[0] + action[1]
			sum += place
			result.Steps++
		}
		result.Fitness += sum
		result.Rate += float64(seed % 2)
	}
	result.Fitness /= float64(request.Episodes)
	result.Rate /= float64(request.Episodes)
	if request.Observe {
		result.Observed = observed
	}
	return result
}

func TestResultDependsOnlyOnItsRequest(t *testing.T) {
	requests := randomRequests(100)
	for _, lanes := range []int{1, 3, 8, 32} {
		task := newDrift(lanes)
		runner := New(task, cores.NewPool(1+lanes%3), DefaultOptions())
		for range 2 {
			slices.Reverse(requests)
			results, err := runner.Results(t.Context(), requests)
			if err != nil {
				t.Fatal(err)
			}
			for i, got := range results {
				if want := byHand(requests[i]); !reflect.DeepEqual(got, want) {
					t.Fatalf("%d lanes, request %d: got %+v, want %+v", lanes, i, got, want)
				}
			}
		}
		if err := runner.Close(); err != nil || task.open.Load() != 0 {
			t.Errorf("%d simulators are open after Close returned %v", task.open.Load(), err)
		}
	}
}

func TestActionsHonourBoundsOffsetsTiesAndMasks(t *testing.T) {
	space := envs.ActionSpace{Low: []float64{-2, 10}, High: []float64{2, 20}, Choices: []envs.Choice{{Start: -1, Count: 3}, {Start: 5, Count: 2}}}
	frame, outputs := envs.NewFrame(envs.Spec{Actions: space}, 1), []float64{0.25, 1, 0.1, 0.7, 0.7, 0, 0}
	if act(space, outputs, frame); !slices.Equal(frame.Action, []float64{-1, 20, 0, 5}) {
		t.Errorf("got %v", frame.Action)
	}
	frame.Legal = []bool{true, true, true, false, true, false, true}
	if act(space, outputs, frame); !slices.Equal(frame.Action, []float64{-1, 20, 1, 6}) {
		t.Errorf("with a mask: got %v", frame.Action)
	}
}

// checkOnlyFails checks that the request with seed 5 failed, and that no other noticed.
func checkOnlyFails(t *testing.T, task drift, options Options) {
	t.Helper()
	requests := randomRequests(30)
	results, err := New(task, nil, options).Results(t.Context(), requests)
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range results {
		want := byHand(requests[i])
		if i == 5 {
			want = evolve.Result{Fitness: evolve.FailedFitness, Failed: true, Steps: got.Steps}
		}
		if !reflect.DeepEqual(got, want) || i == 5 && got.Steps > 1 {
			t.Fatalf("request %d: got %+v, want %+v", i, got, want)
		}
	}
}

func TestNumberOutOfRangeFailsItsEvaluation(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1), -1e200} {
		for _, inReward := range []bool{false, true} {
			task := newDrift(8)
			task.onStep = func(_ context.Context, f *envs.Frame, lane int, seed uint64) error {
				if seed == 5 && inReward {
					f.Reward[lane] = x
				} else if seed == 5 {
					f.Observation[f.Lanes+lane] = x
				}
				return nil
			}
			checkOnlyFails(t, task, Options{})
		}
	}
}

func TestCrashIsBlamedOnItsController(t *testing.T) {
	for want, crash := range map[string]func(context.Context) error{
		"gearbox":               func(context.Context) error { return errors.New("gearbox") },
		"panic: gearbox":        func(context.Context) error { panic("gearbox") },
		"no answer within 50ms": func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
	} {
		for lanes, wantCrashes := range map[int]int{1: 2, 8: 3} {
			task, crashes := newDrift(lanes), 0
			task.onStep = func(ctx context.Context, _ *envs.Frame, _ int, seed uint64) error {
				if seed != 5 {
					return nil
				}
				crashes++
				return crash(ctx)
			}
			options := Options{OnFailure: Stop, Retries: 1, Timeout: 50 * time.Millisecond, MaxFailureRate: 0.5}
			_, err := New(task, nil, options).Results(t.Context(), randomRequests(30))
			if _, ok := errors.AsType[*SimulatorError](err); !ok || !strings.Contains(err.Error(), want) || crashes != wantCrashes {
				t.Errorf("%d lanes: got %v after %d crashes, want %q after %d", lanes, err, crashes, want, wantCrashes)
			}
			options.OnFailure = Worst
			checkOnlyFails(t, task, options)
		}
	}
}

func TestPassingFailureIsRetriedAndCounted(t *testing.T) {
	task, steps := newDrift(8), 0
	task.onStep = func(context.Context, *envs.Frame, int, uint64) error {
		if steps++; steps%150 == 0 {
			return errors.New("hiccup")
		}
		return nil
	}
	requests := randomRequests(40)
	runner := New(task, nil, DefaultOptions())
	results, err := runner.Results(t.Context(), requests)
	if retried := runner.Retried(); retried.Count < 2 || retried.Count > steps/150 || !strings.Contains(retried.String(), "hiccup") {
		t.Errorf("after %d hiccups: %v", steps/150, retried)
	}
	for i, got := range results {
		if want := byHand(requests[i]); err != nil || steps < 300 || !reflect.DeepEqual(got, want) {
			t.Fatalf("request %d: got %+v and %v, want %+v", i, got, err, want)
		}
	}
}

func TestFailureRateStopsTheRun(t *testing.T) {
	task := newDrift(1)
	task.onStep = func(context.Context, *envs.Frame, int, uint64) error { return errors.New("broken") }
	_, err := New(task, nil, Options{OnFailure: Worst, MaxFailureRate: 0.25}).Results(t.Context(), randomRequests(100))
	if err == nil || !strings.Contains(err.Error(), "6 of 6") || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v", err)
	}
}

func TestSimulatorThatDoesNotStartIsNeverAFitness(t *testing.T) {
	task := envs.Single(drift{}.Spec(), func(context.Context) (envs.Environment, error) { return nil, errors.New("no licence") })
	_, err := New(task, nil, Options{OnFailure: Worst, MaxFailureRate: 1}).Results(t.Context(), randomRequests(3))
	if err == nil || !strings.Contains(err.Error(), "did not start: no licence") {
		t.Errorf("got %v", err)
	}
}

func TestCancellationIsNoFailure(t *testing.T) {
	stopped := errors.New("stopped")
	for _, byContext := range []bool{false, true} {
		ctx, cancel := context.WithCancelCause(t.Context())
		answered := 0
		err := New(newDrift(1), nil, Options{OnFailure: Worst, MaxFailureRate: 1}).Evaluate(ctx, randomRequests(50), func(int, evolve.Result) error {
			if answered++; byContext {
				cancel(stopped)
				return nil
			}
			return stopped
		})
		if cancel(nil); !errors.Is(err, stopped) || answered != 1 {
			t.Errorf("got %v after %d results", err, answered)
		}
	}
}

func TestGenomeMustFitTheTask(t *testing.T) {
	g := &genome.Genome{Shape: genome.Dense(genome.Operons, 3, 4)}
	if _, err := New(newDrift(1), nil, Options{}).Results(t.Context(), []evolve.Request{{Genome: g}}); err == nil || !strings.Contains(err.Error(), "3 inputs") {
		t.Errorf("got %v", err)
	}
}

func TestTraceAddsUpToTheEvaluation(t *testing.T) {
	request := randomRequests(9)[8]
	moments, err := Trace(t.Context(), newDrift(8), request.Genome, envs.Episode{Seed: request.Seed, Stage: request.Stage})
	sum, policy := 0.0, NewPolicy(control.Controller{Genome: request.Genome, Spec: drift{}.Spec()})
	for step, moment := range moments {
		sum += moment.Reward
		if want := policy.Act(moment.Observation, moment.Legal); !slices.Equal(moment.Action, want) {
			t.Errorf("step %d: action %v, want %v", step, moment.Action, want)
		}
	}
	if want := byHand(request); err != nil || sum != want.Fitness || len(moments) != want.Steps {
		t.Errorf("got %v in %d steps and %v, want %+v", sum, len(moments), err, want)
	}
}

func TestBusyTimeCountsOnlyTheCoresThatItGot(t *testing.T) {
	const size, nap = 4, 20 * time.Millisecond
	pool := cores.NewPool(size)
	runner := New(newDrift(1), pool, Options{})
	defer runner.Close()
	evaluate := func() (busy, wall time.Duration) {
		began := time.Now()
		busy, err := runner.EvaluateTimed(t.Context(), randomRequests(size), func(int, evolve.Result) error { time.Sleep(nap); return nil })
		if err != nil {
			t.Error(err)
		}
		return busy, time.Since(began)
	}
	if busy, _ := evaluate(); busy < size*nap {
		t.Errorf("on idle cores, %d naps of %v took %v", size, nap, busy)
	}
	var hold func(n int) error
	hold = func(n int) error {
		if n > 0 {
			return pool.Hold(t.Context(), func() error { return hold(n - 1) })
		}
		if busy, wall := evaluate(); busy > wall {
			t.Errorf("one core was busy for %v in %v", busy, wall)
		}
		return nil
	}
	if err := hold(size); err != nil {
		t.Fatal(err)
	}
}
