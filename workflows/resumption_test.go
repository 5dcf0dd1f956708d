package workflows_test

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/run/batchtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// curves returns those of all trials. Each row holds the trial's digest so far.
func curves(t *testing.T, s store.Store) (all [][]logbook.Row) {
	b := must(results.Load(t.Context(), s, batchtest.Name))
	for _, each := range b.Trials {
		all = append(all, must(b.Curve(t.Context(), each)))
	}
	return all
}

func TestEveryStoreCallMayFail(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]batchtest.Run{
		"five phases": {Experiment: batchtest.Experiment(t, "cartpole-swingup")},
		"slow episodes spread over workers": {
			Experiment: batchtest.Experiment(t, batchtest.OwnTask, "algorithm=mbeann", "population=4", "evaluations=8"),
			Survey:     &artifacts.Survey{EpisodeSeconds: 0.1}, Pacing: activities.Pacing{Cores: func(context.Context) int { return 4 }},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			unbroken := &storetest.Memory{}
			want := run.Finish(t, unbroken)
			wantCurves := curves(t, unbroken)
			if spent := batchtest.Audit(t, batchtest.Open(t, unbroken), 0).Trials[0].Spent; run.Survey == nil && len(spent) != 5 {
				t.Fatalf("the trial visits only %v", spent)
			}
			for n := int64(1); ; n++ {
				for _, late := range []bool{false, true} {
					s := &storetest.Memory{}
					faulty := &storetest.Faulty{Store: s, FailAt: n, Late: late}
					if _, err := run.Try(t.Context(), faulty); !faulty.Failed() {
						if n <= int64(len(unbroken.Keys())) {
							t.Errorf("only %d calls failed, in a run that writes %d keys", n-1, len(unbroken.Keys()))
						}
						t.Logf("each of %d calls failed before and after it took effect", n-1)
						return
					} else if err == nil || !strings.Contains(err.Error(), storetest.ErrInjected.Error()) {
						t.Fatalf("the failure of call %d is reported as %v", n, err)
					}
					if got := run.Finish(t, s); got != want || !reflect.DeepEqual(curves(t, s), wantCurves) {
						t.Fatalf("after call %d failed (late: %t) the batch ends differently", n, late)
					}
				}
			}
		})
	}
}

func TestInvariantsOfEveryAlgorithm(t *testing.T) {
	t.Parallel()
	cases := [][]string{
		{"robot-light", "algorithm=dneat-c", "evaluations=60", "episodes=1", "curriculum.every=2", "curriculum.episodes=2", "curriculum.promote=0"},
		{"robot-light", "algorithm=sa-neat", "evaluations=60", "episodes=1", "curriculum.every=3", "curriculum.episodes=2", "curriculum.promote=0"},
		{"tictactoe", "algorithm=mbeann", "episodes=1"},
	}
	for _, a := range registry.Algorithms() {
		c := []string{"cartpole-swingup", "algorithm=" + a.Name}
		if a.Name == "ppo" {
			c = append(c, "evaluations=40", "ppo.lanes=64", "ppo.round=256", "ppo.width=16")
		} else if a.Budget != nil {
			c = append(c, "evaluations=8", "learner.effort=0.01")
		}
		cases = append(cases, c)
	}
	for _, c := range cases {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			t.Parallel()
			e := batchtest.Experiment(t, c[0], append(c[1:], "trials=2")...)
			unbroken := &storetest.Memory{}
			want := batchtest.Run{Experiment: e, Pacing: activities.LocalPacing()}.Finish(t, unbroken)
			wantCurves := curves(t, unbroken)
			stepwise := batchtest.Run{Experiment: e, Cores: 3}
			for name, prepare := range map[string]func(*storetest.Memory){
				"more workers and shorter activities": func(*storetest.Memory) {},
				"kills": func(s *storetest.Memory) {
					random := rand.New(rand.NewPCG(1, 2))
					counted := &storetest.Faulty{Store: &storetest.Memory{}, FailAt: math.MaxInt64}
					stepwise.Finish(t, counted)
					// Three quarters of the calls cannot finish the batch, so every kill must come.
					calls := counted.Calls()
					for kill := range 3 {
						faulty := &storetest.Faulty{Store: s, FailAt: 1 + random.Int64N(calls/4), Late: random.IntN(2) == 0}
						b, start, err := stepwise.Start(t.Context(), s)
						if err == nil {
							b = must(artifacts.Attach(faulty, b.Manifest))
							_, err = stepwise.Work(t.Context(), b, start)
						}
						if err == nil || !faulty.Failed() {
							t.Errorf("kill %d, at call %d of about %d, never came: %v", kill, faulty.FailAt, calls, err)
						}
					}
				},
				"a larger budget and more trials": func(s *storetest.Memory) {
					smaller := stepwise
					smaller.Experiment.Trials, smaller.Experiment.Stop.Evaluations = 1, e.Stop.Evaluations/2-1
					smaller.Finish(t, s)
				},
				"every activity twice at once": func(s *storetest.Memory) {
					b, start, err := stepwise.Start(t.Context(), s)
					if err != nil {
						t.Fatal(err)
					}
					// The twins meet at the first head, so that one of them must lose it.
					race := &racingStore{Store: s, key: b.Heads(artifacts.TrialID{Number: 1}).Key(1), met: make(chan struct{})}
					b = must(artifacts.Attach(race, b.Manifest))
					var twins sync.WaitGroup
					for range 2 {
						twins.Go(func() {
							if got, err := stepwise.Work(t.Context(), b, start); got != want {
								t.Errorf("a twin ends with %s, %v", got, err)
							}
						})
					}
					if twins.Wait(); race.arrived.Load() != 2 {
						t.Errorf("%d twins wrote the first head", race.arrived.Load())
					}
				},
			} {
				s := &storetest.Memory{}
				prepare(s)
				if got := stepwise.Finish(t, s); got != want || !reflect.DeepEqual(curves(t, s), wantCurves) {
					t.Errorf("with %s the batch ends differently", name)
				}
				if err := batchtest.Audit(t, batchtest.Open(t, s), audit.All).Err(); err != nil {
					t.Errorf("with %s: %v", name, err)
				}
			}
		})
	}
}

// racingStore holds back the first write of a key until the second comes.
type racingStore struct {
	store.Store
	key     string
	arrived atomic.Int64
	met     chan struct{}
}

func (r *racingStore) Create(ctx context.Context, key string, data []byte) error {
	if key == r.key {
		if r.arrived.Add(1) == 2 {
			close(r.met)
		}
		select {
		case <-r.met:
		case <-time.After(time.Minute):
		}
	}
	return r.Store.Create(ctx, key, data)
}

func TestATrialIgnoresItsBatch(t *testing.T) {
	t.Parallel()
	alone, among := &storetest.Memory{}, &storetest.Memory{}
	batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup")}.Finish(t, alone)
	batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", "algorithm=[neat,sa-mbeann]", "trials=2")}.Finish(t, among)
	if !reflect.DeepEqual(curves(t, alone)[0], curves(t, among)[2]) {
		t.Error("the trial differs inside a larger batch")
	}
}

func TestDigestCoversTheSettingsThatAreRead(t *testing.T) {
	t.Parallel()
	digest := func(set ...string) artifacts.Hash {
		e := batchtest.Experiment(t, "cartpole-swingup", append(set, "algorithm=mbeann", "evaluations=10")...)
		return batchtest.Run{Experiment: e}.Finish(t, &storetest.Memory{})
	}
	if plain := digest(); digest("learning.rate=0.5", "simulator.retries=9") != plain || digest("mbeann.tournament=3") == plain {
		t.Error("a setting that mbeann ignores changed the digest, or one that it reads did not")
	}
}

func TestResumingPastDamage(t *testing.T) {
	t.Parallel()
	whole := batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", "algorithm=mbeann")}
	want := whole.Finish(t, &storetest.Memory{})
	half, s := whole, &storetest.Memory{}
	half.Experiment.Stop.Evaluations = 60
	half.Finish(t, s)
	b := batchtest.Open(t, s)
	heads := must(b.Heads(artifacts.TrialID{Number: 1}).All(t.Context()))
	last := heads[len(heads)-3].Value

	var warnings []string
	whole.Warn = func(message string) { warnings = append(warnings, message) }
	s.Overwrite(last.Snapshot.Key(b), []byte("cut"))
	if got := whole.Finish(t, s.Clone()); got != want || len(warnings) != 1 || !strings.Contains(warnings[0], last.Snapshot.Key(b)) {
		t.Errorf("past a damaged snapshot the digest is %s, want %s, with the warnings %q", got, want, warnings)
	}
	s.Overwrite(last.Log.Key(b), []byte("cut"))
	if _, err := whole.Try(t.Context(), s); err == nil || !strings.Contains(err.Error(), last.Log.Key(b)) {
		t.Errorf("with its log damaged too, resuming gives %v", err)
	}
}
