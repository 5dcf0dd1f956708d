package activities_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/run/batchtest"
	"github.com/evolane/evolane/run/forecast"
)

// point is a user's task: a point to be brought to 0. It counts the episodes that it is asked to play.
type point struct {
	mutex sync.Mutex
	// played goes by an episode's seed and all of its actions.
	played map[string]int
	pause  time.Duration
}

const pointSteps = 20

var counted point

func init() {
	catalogue.Register(catalogue.Kind{Name: "point", Open: func(context.Context, string, any, catalogue.Access) (envs.Task, error) { return &counted, nil }})
}

func (*point) Spec() envs.Spec {
	return envs.Spec{Name: "point", Version: 1, Observations: 1, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}, MaxSteps: pointSteps, Baseline: "slow"}
}

func (p *point) Open(context.Context) (envs.Simulator, error) {
	return &pointSimulator{frame: envs.NewFrame(p.Spec(), 1)}, nil
}

type pointSimulator struct {
	frame   *envs.Frame
	seed    uint64
	actions []float64
}

func (s *pointSimulator) Frame() *envs.Frame { return s.frame }
func (*pointSimulator) Close() error         { return nil }

func (s *pointSimulator) Reset(_ context.Context, _ int, episode envs.Episode) error {
	random := rng.Key(episode.Seed).Stream()
	s.frame.Observation[0], s.seed, s.actions = random.Uniform(-1, 1), episode.Seed, nil
	return nil
}

func (s *pointSimulator) Step(context.Context) error {
	f := s.frame
	f.Observation[0] += f.Action[0] / 5
	f.Reward[0] = -math.Abs(f.Observation[0])
	if s.actions = append(s.actions, f.Action[0]); len(s.actions) == pointSteps {
		time.Sleep(counted.pause)
		counted.mutex.Lock()
		defer counted.mutex.Unlock()
		counted.played[fmt.Sprint(s.seed, s.actions)]++
	}
	return nil
}

func (s *pointSimulator) Advise(context.Context, int) ([]float64, error) {
	return []float64{-s.frame.Observation[0]}, nil
}

func (p *point) count() (all, repeated int) {
	for _, times := range p.played {
		all, repeated = all+times, repeated+times-1
	}
	return all, repeated
}

func loadPoint(t *testing.T, set string) (experiment.Experiment, error) {
	counted.played = map[string]int{}
	e, _, err := settings.Load(t.Context(), settings.Input{TaskOrFile: "point", Set: strings.Fields("learner.effort=0.01 " + set)})
	return e, err
}

// onPoint starts the count anew, and surveys the task.
func onPoint(t *testing.T, set string) batchtest.Run {
	e := must(loadPoint(t, set))
	return batchtest.Run{Experiment: e, Survey: must(monitor.Survey(t.Context(), &counted, e.Simulator)), Pacing: activities.LocalPacing(), Cores: 2}
}

func finish(t *testing.T, run batchtest.Run, s store.Store) *results.Batch {
	run.Finish(t, s)
	return must(results.Read(t.Context(), batchtest.Open(t, s)))
}

func checkAudit(t *testing.T, b *results.Batch) {
	t.Helper()
	if err := batchtest.Audit(t, b.Stored, audit.All).Err(); err != nil {
		t.Error(err)
	}
}

func TestABudgetOfEpisodesCapsAllThatIsSimulated(t *testing.T) {
	for _, set := range []string{
		"episode_budget=30", "episode_budget=150 algorithm=mbeann population=20 episodes=3",
		"episode_budget=140 algorithm=sa-mbeann-plus,cma-es population=10 trials=2", "episode_budget=400 algorithm=mbeann population=20 target=-1.5",
	} {
		run, s := onPoint(t, set), &storetest.Memory{}
		var b *results.Batch
		for range 2 {
			b = finish(t, run, s)
			simulated, _ := counted.count()
			budget := run.Experiment.Stop.Episodes
			for _, cost := range b.Costs(b.Trials) {
				// Here the first session opens the task as a later one does, with a check that a run has no need of.
				if cost.Total > budget+1 || cost.Total < budget*3/4 && b.Experiment.Stop.Target == nil {
					t.Errorf("%s: a trial takes %+v of %d", set, cost, budget)
				}
			}
			if simulated != b.Cost().Total {
				t.Errorf("%s: the task played %d episodes, and the batch says %+v", set, simulated, b.Cost())
			}
			run.Experiment.Stop.Episodes, run.Experiment.Stop.Evaluations = 2*budget, 2*budget
		}
		checkAudit(t, b)
	}
}

func TestOnlyChecksPlayAnEpisodeTwice(t *testing.T) {
	for _, seconds := range []float64{0, 1} {
		run, s := onPoint(t, "algorithm=mbeann population=10 evaluations=38 trials=3 seed=3"), &storetest.Memory{}
		run.Survey.EpisodeSeconds = seconds
		first := finish(t, run, s).Cost()
		run.Experiment.Stop.Evaluations, run.Experiment.Trials = 39, 4
		b := finish(t, run, s)
		cost := b.Cost()
		if _, repeated := counted.count(); repeated > cost.Checks || first.Rivals != 16 || cost.Rivals != 16 {
			t.Errorf("%d episodes were repeated, with the costs %+v and then %+v", repeated, first, cost)
		}
		checkAudit(t, b)
	}
}

func TestOtherWorkersPlayASlowBaselineOnceForAllTrials(t *testing.T) {
	const set = "algorithm=mbeann population=4 scale_inputs=false evaluations=4 held_out=4 final=0"
	want := finish(t, onPoint(t, set+" trials=2"), &storetest.Memory{}).Digest()
	counted.pause = 30 * time.Millisecond
	defer func() { counted.pause = 0 }()
	run, s := onPoint(t, set), &storetest.Memory{}
	run.Pacing.Cores = func(context.Context) int { return 4 }
	finish(t, run, s)
	run.Experiment.Trials = 2
	b := finish(t, run, s)
	// Beside the results of 4 + 3 + 3 episodes, the folder holds the requests that were sent out.
	shared := must(s.List(t.Context(), b.Stored.Folder()+"episodes/rivals/"))
	if simulated, _ := counted.count(); b.Digest() != want || simulated != b.Cost().Total || len(shared) != 11 {
		t.Errorf("the digest is %s, want %s, after %d episodes for %+v, with %d shared keys", b.Digest(), want, simulated, b.Cost(), len(shared))
	}
}

func TestATrialEndsNearItsStepsAndGoesOnAsIfItHadNot(t *testing.T) {
	const set = "algorithm=mbeann population=50 steps="
	want := finish(t, onPoint(t, set+"3000"), &storetest.Memory{}).Digest()
	run, s := onPoint(t, set+"1300"), &storetest.Memory{}
	if steps := finish(t, run, s).Trials[0].Head.Progress.Steps; steps < 1300 || steps > 1365 {
		t.Errorf("a budget of 1300 steps took %d", steps)
	}
	run.Experiment.Stop = must(loadPoint(t, set+"3000")).Stop
	b := finish(t, run, s)
	if checkAudit(t, b); b.Digest() != want {
		t.Errorf("the digest is %s, want %s", b.Digest(), want)
	}
}

func TestOnlyFreshEpisodesConfirmATarget(t *testing.T) {
	const set = "algorithm=mbeann population=10 target=-2 seed=1 evaluations="
	b := finish(t, onPoint(t, set+"3000"), &storetest.Memory{})
	head, verdict := b.Trials[0].Head, must(b.Verdict(t.Context()))
	if checkAudit(t, b); !*verdict.Solved || head.Usage.Endings < 2 || head.Progress.Evaluations >= 3000 {
		t.Errorf("after %d evaluations and %d tests the verdict is %+v", head.Progress.Evaluations, head.Usage.Endings, verdict)
	}
	lucky := finish(t, onPoint(t, "strict=false "+set+"3000"), &storetest.Memory{})
	if verdict := must(lucky.Verdict(t.Context())); *verdict.Solved {
		t.Errorf("the first y_max on target was no luck: %+v", verdict)
	}

	run, s := onPoint(t, set+"30"), &storetest.Memory{}
	finish(t, run, s)
	run.Experiment.Stop.Evaluations = 3000
	library := must(evolane.Evolve(t.Context(), &counted, evolane.Options{Algorithm: "mbeann", Population: 10, Target: new(-2.0), Evaluations: 3000, Seed: 1}))
	if resumed := finish(t, run, s); resumed.Digest() != b.Digest() || library.Progress != head.Progress {
		t.Errorf("a run ends at %+v, a resumed one at %+v, and the library at %+v", head.Progress, resumed.Trials[0].Head.Progress, library.Progress)
	}
}

func TestABudgetTooSmallToLearnFromNamesTheLeast(t *testing.T) {
	for set, setting := range map[string]string{"episode_budget=8": "episode_budget=", "evaluations=3": "evaluations=", "algorithm=mbeann episode_budget=30": "algorithm=mbeann episode_budget="} {
		_, err := loadPoint(t, set)
		if err == nil {
			t.Fatalf("%s is accepted", set)
		}
		words := strings.Fields(err.Error())
		if _, again := loadPoint(t, setting+words[len(words)-1]); again != nil {
			t.Errorf("%v, and then %v", err, again)
		}
	}
}

// Nothing shows in advance whether a short trial has two networks to race on six episodes.
func TestAForecastIsWithinATenthInEpisodes(t *testing.T) {
	for set, trying := range map[string]time.Duration{
		"algorithm=sa-dneat episode_budget=30": 0, "evaluations=6": time.Hour, "algorithm=sa-dneat steps=1500": 0,
		"algorithm=cma-es evaluations=300": 0, "algorithm=sa-mbeann-plus steps=4000": 0,
	} {
		for _, seconds := range []float64{0, 60} {
			run := onPoint(t, set)
			want := finish(t, run, &storetest.Memory{}).Cost().Total
			survey := artifacts.Survey{EpisodeSeconds: seconds, Probe: run.Survey.Probe}
			f, got := forecast.New(run.Experiment, &counted, &survey), 0
			for _, s := range must(f.Trial(t.Context(), 0, trying)) {
				if !s.Possible {
					got += s.Episodes
				}
			}
			if _ = f.Close(); math.Abs(float64(got-want)) > max(float64(want)/10, 6) {
				t.Errorf("%s at %v s an episode: the forecast is %d, and the run took %d", set, seconds, got, want)
			}
		}
	}
}
