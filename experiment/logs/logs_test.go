package logs_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/strategies/samodel"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/logs"
	"github.com/evolane/evolane/rollout"
)

const length, distance = 100, "-abs(y - wanted)"

// plant is a lag with a dead time of two steps and a hidden load, under a slow PI controller.
type plant struct {
	// steady keeps the set point at 0.
	steady                           bool
	random                           rng.Stream
	y, seen, wanted, load, integrals float64
	actions                          []float64
}

func (p *plant) Reset(_ context.Context, seed uint64) ([]float64, error) {
	*p = plant{steady: p.steady, random: rng.Key(seed).Stream(), actions: make([]float64, 2)}
	return p.observe(), nil
}

func (p *plant) observe() []float64 {
	if len(p.actions)%25 == 2 {
		if p.load = p.random.Uniform(-0.1, 0.1); !p.steady {
			p.wanted = p.random.Uniform(-0.5, 0.5)
		}
	}
	p.seen = math.FMA(0.01, p.random.Normal(), p.y)
	return []float64{p.seen, p.wanted}
}

func (p *plant) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	p.actions = append(p.actions, action[0])
	p.y = math.FMA(0.9, p.y, 0.2*(p.actions[len(p.actions)-3]+p.load))
	observation := p.observe()
	return envs.Outcome{Observation: observation, Reward: -math.Abs(p.seen - p.wanted)}, nil
}

func (p *plant) Advise(context.Context, int) ([]float64, error) {
	push := float64(0.5 * (p.wanted - p.seen))
	p.integrals += push / 10
	return []float64{push + p.integrals}, nil
}

func truth(baseline string) envs.Task {
	return envs.Single(envs.Spec{
		Name: "plant", Version: 1, Observations: 2, MaxSteps: length, Baseline: baseline,
		Actions: envs.ActionSpace{Low: []float64{-2}, High: []float64{2}}, Names: envs.Names{Observations: []string{"y", "wanted"}, Actions: []string{"u"}},
	}, func(context.Context) (envs.Environment, error) { return &plant{}, nil })
}

// record writes so many episodes of the PI controller, after any change to their rows. It returns the folder, and each one's score.
func record(t *testing.T, p *plant, episodes int, change func(episode int, row []float64)) (folder string, scores []float64) {
	text := "time,y,wanted,u,reward\n"
	for episode := range episodes {
		observation, _ := p.Reset(t.Context(), uint64(episode))
		score := 0.0
		for step := range length + 1 {
			action, _ := p.Advise(t.Context(), 0)
			outcome, _ := p.Step(t.Context(), action)
			row := append(observation, action[0], outcome.Reward)
			if change != nil {
				change(episode, row)
			}
			if observation = outcome.Observation; step < length {
				score += outcome.Reward
			}
			text += fmt.Sprintf("%d,%v,%v,%v,%v\n", 1000*episode+step, row[0], row[1], row[2], row[3])
		}
		scores = append(scores, score)
	}
	folder = t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "week.csv"), []byte(text), 0o600))
	return folder, scores
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var week = logs.Source{Files: []string{"week.csv"}}

func open(t *testing.T, folder, reward string) (*logs.Task, error) {
	return logs.Open(t.Context(), logs.Options{
		Source: week, Directory: folder, MaxSteps: length, Action: []byte(`{"u": [-2, 2]}`), Observation: []string{"y", "wanted"}, Reward: reward,
	})
}

func play(t *testing.T, task envs.Task, requests ...evolve.Request) []evolve.Result {
	runner := rollout.New(task, nil, rollout.Options{})
	defer runner.Close()
	results, err := runner.Results(t.Context(), requests)
	check(t, err)
	return results
}

func configOf(task envs.Task) trial.Config {
	p := rollout.Problem(task)
	c := trial.Config{Algorithm: "sa-model", Settings: trial.Defaults("sa-model", p), Problem: p, Seed: 1, Number: 1}
	registry.Section[sadneat.Settings](c.Settings, "learner").Effort = 0.1
	return c
}

// train returns a trial after its first evaluation, which must be of a network without noise.
func train(t *testing.T, task envs.Task, c trial.Config) *trial.Trial {
	search, err := trial.New(c, nil)
	check(t, err)
	for search.Progress().Evaluations == 0 {
		requests := search.Plan()
		if slices.ContainsFunc(requests, func(r evolve.Request) bool { return r.Explore != nil || r.Policy != "" }) {
			t.Fatalf("it plays %+v", requests)
		}
		search.Apply(play(t, task, requests...))
	}
	return search
}

// ratio returns a controller's cost as a multiple of the baseline's.
func ratio(t *testing.T, task envs.Task, g *genome.Genome) float64 {
	r := play(t, task, evolve.Request{Genome: g, Seed: 77, Episodes: 30}, evolve.Request{Genome: g, Seed: 77, Episodes: 30, Policy: evolve.Baseline})
	return r[0].Fitness / r[1].Fitness
}

func TestAControllerFromLogsBeatsTheirsAsTheModelSays(t *testing.T) {
	t.Parallel()
	folder, scores := record(t, &plant{}, 8, nil)
	task, err := open(t, folder, distance)
	check(t, err)
	search := train(t, task, configOf(task))
	g := search.Champion().Genome
	if said, is := ratio(t, task, g), ratio(t, truth("PI"), g); is > 0.95 || math.Abs(said-is) > 0.05 {
		t.Errorf("it costs %v of the PI controller's, and the model says %v", is, said)
	}
	if digest := search.Progress().Digest; digest != "649768d5e43bb485a33061340a8eb320f2d3b6af1175c68372dc9669a9601a2a" {
		t.Errorf("the digest is %s", digest)
	}

	for seed := range uint64(5) {
		got := play(t, task, evolve.Request{Genome: g, Seed: seed, Episodes: 1, Policy: evolve.Baseline})[0].Fitness
		if !slices.ContainsFunc(scores, func(score float64) bool { return math.Abs(score-got) < 1e-9 }) {
			t.Errorf("the baseline scores %v, and the logs %v", got, scores)
		}
	}

	// The sensor's noise alone is 0.008 on average.
	var near, far, unchanged float64
	_, text, _ := strings.Cut(task.Spec().Modelled, "on average, ")
	_, err = fmt.Sscanf(text, "y by %g a step ahead and by %g at %d steps (expecting no change: %g", &near, &far, new(int), &unchanged)
	if err != nil || near < 0.008 || near > 0.016 || far < near || unchanged < 1.5*near {
		t.Error(task.Spec().Modelled, err)
	}
}

func TestLogsOfAnyWidthGetSAModelWithAMemory(t *testing.T) {
	t.Parallel()
	folder, _ := record(t, &plant{}, 8, nil)
	task, err := open(t, folder, distance)
	check(t, err)
	p := rollout.Problem(task)
	for _, p.Inputs = range []int{2, 40} {
		preset, err := catalogue.PresetFor(logs.Name, p)
		check(t, err)
		if name := preset.Default(experiment.Stop{}, func(string) bool { return true }); name != "sa-model" || !samodel.Defaults(p).Memory {
			t.Errorf("%d columns get %s, and %+v", p.Inputs, name, samodel.Defaults(p))
		}
	}
}

func TestTheSetPointIsFoundAmongManyColumns(t *testing.T) {
	t.Parallel()
	folder, _ := record(t, &plant{}, 6, nil)
	file, others, random := filepath.Join(folder, "week.csv"), strings.Split("abcdefghijk", ""), rng.Key(1).Stream()
	narrow, err := os.ReadFile(file)
	check(t, err)
	rows := strings.Fields(string(narrow))
	rows[0] += "," + strings.Join(others, ",")
	for range others {
		for i := range rows[1:] {
			rows[1+i] += fmt.Sprint(",", random.Normal())
		}
	}
	check(t, os.WriteFile(file, []byte(strings.Join(rows, "\n")), 0o600))
	task, err := logs.Open(t.Context(), logs.Options{
		Source: week, Directory: folder, MaxSteps: length, Action: []byte(`["u"]`), Observation: append(others, "y", "wanted"), Reward: distance,
	})
	check(t, err)
	if w := task.Logged().World; !strings.Contains(w.RewardFormula(), "|next y − next wanted|") || w.Formula.Unexplained > 1e-4 {
		t.Errorf("the reward is taken for %s", w.RewardFormula())
	}
}

func TestAControllerStaysWhereTheLogsHaveBeen(t *testing.T) {
	t.Parallel()
	highest := 0.0
	folder, _ := record(t, &plant{}, 8, func(_ int, row []float64) { highest = max(highest, row[0]) })
	task, err := open(t, folder, "-abs(y - wanted - 3)") // The plant could reach that.
	check(t, err)
	g := train(t, task, configOf(task)).Champion().Genome
	seen := play(t, truth(""), evolve.Request{Genome: g, Seed: 77, Episodes: 1, Trace: true})[0].Trace.Observations[0].Values
	if last := seen[len(seen)-1]; last < highest/2 || slices.Max(seen) > 1.5*highest {
		t.Errorf("it reaches %v and ends at %v, and the logs reach %v", slices.Max(seen), last, highest)
	}
}

func TestAControllerKeepsALimitThatTheLogsPass(t *testing.T) {
	t.Parallel()
	folder, _ := record(t, &plant{}, 8, nil)
	task, err := open(t, folder, distance)
	check(t, err)
	limited, err := task.WithLimits([]envs.Limit{{Name: "high", Condition: "y > 0.3"}})
	check(t, err)
	own := evolve.Request{Genome: train(t, limited, configOf(limited)).Champion().Genome, Seed: 77, Episodes: 20}
	logged := own
	logged.Policy = evolve.Baseline
	if r := play(t, limited, own, logged); r[0].Safety.Violations > 0 || r[1].Safety.Violations < 5 {
		t.Errorf("the controller has %+v, and the logs %+v", r[0].Safety, r[1].Safety)
	}
}

func TestLogsThatShowTooLittleAreRefused(t *testing.T) {
	t.Parallel()
	random := rng.Key(1).Stream()
	for _, c := range []struct {
		plant        plant
		episodes     int
		change       func(episode int, row []float64)
		reward, want string
	}{
		{plant{}, 4, nil, distance, "too short"},
		{plant{}, 6, nil, "-abs(y - element)", `unknown name "element"`},
		{plant{}, 6, nil, "log(y)", "no finite number"},
		{plant{}, 6, func(_ int, row []float64) { row[2] = 1 }, distance, "what u does: it is always 1"},
		{plant{steady: true}, 6, nil, distance, "what u does: its moves follow from the observation"},
		{plant{}, 6, func(_ int, row []float64) { row[2] = random.Uniform(-1, 1) }, distance, "what u does: nothing in the observation clearly answers"},
		{plant{}, 8, func(episode int, row []float64) {
			if episode >= 6 {
				row[2] = -row[2]
			}
		}, distance, "does not hold in their last 200 steps"},
	} {
		folder, _ := record(t, &c.plant, c.episodes, c.change)
		if _, err := open(t, folder, c.reward); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v, and not %s", err, c.want)
		}
	}
}

func TestWithExperienceTheFirstEpisodeIsOfAGoodController(t *testing.T) {
	t.Parallel()
	folder, scores := record(t, &plant{}, 8, nil)
	task := truth("")
	stored, err := logs.Experience{Source: week}.Load(folder, task.Spec(), nil)
	check(t, err)
	c := configOf(task)
	c.Experience = stored.Episodes
	if cost := ratio(t, truth("PI"), train(t, task, c).Champion().Genome); cost > 0.8 {
		t.Errorf("it costs %v of the PI controller's", cost)
	}

	// The same episodes come from a batch, for a task with a limit and twice the reward.
	spec := task.Spec()
	spec.Limits = []envs.Limit{{Name: "high", Condition: "y > 0.3"}}
	earlier := func(string) (envs.Spec, []*evolve.Transitions, error) { return task.Spec(), stored.Episodes, nil }
	again, err := logs.Experience{Batches: []string{"first"}, Reward: "2*" + distance}.Load("", spec, earlier)
	check(t, err)
	for i, episode := range again.Episodes {
		sum := 0.0
		for _, reward := range episode.Rewards {
			sum += reward
		}
		if math.Abs(sum-2*scores[i]) > 1e-9 || math.Abs(episode.Excess[9]-(episode.Observations[20]-0.3)) > 1e-9 {
			t.Errorf("episode %d earns %v for %v, and has the excess %v at %v", i, sum, scores[i], episode.Excess[9], episode.Observations[20])
		}
	}
	spec.Actions.High = []float64{3}
	if _, err := (logs.Experience{Batches: []string{"first"}}).Load("", spec, earlier); err == nil || !strings.Contains(err.Error(), "it has other actions") {
		t.Error(err)
	}
}
