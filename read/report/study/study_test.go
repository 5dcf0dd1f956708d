package study

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/report/reporttest"
	"github.com/evolane/evolane/read/results"
)

const small = "scale_inputs=false algorithm=mbeann population=10 evaluations=30 trials=3 "

func load(t *testing.T, batches ...*results.Batch) *Study {
	t.Helper()
	s, err := Load(t.Context(), batches, nil)
	reporttest.Check(t, err)
	return s
}

func describe(s *Study) string {
	var tasks []string
	for _, task := range s.Tasks {
		var groups []string
		for _, g := range task.Groups {
			groups = append(groups, fmt.Sprintf("%s: %d+%d", g.Label, len(g.Finished), len(g.Unfinished)))
		}
		tasks = append(tasks, fmt.Sprintf("%s; cut %d, %d repeats, varied %v", strings.Join(groups, ", "), task.Cut, task.Repeats, task.Varied))
	}
	return strings.Join(tasks, " | ")
}

func TestPoolsOnlyEqualSettingsAndCountsEachTrialOnce(t *testing.T) {
	memory := reporttest.NewMemory()
	first := reporttest.Start(t, memory, "a", "noise", small).Finish()
	for i, c := range []struct{ task, set, want string }{
		{"noise", "", "mbeann: 3+0; cut 30, 3 repeats, varied []"},
		{"noise", "trials=5", "mbeann: 5+0; cut 30, 3 repeats, varied []"},
		{"noise", "seed=2", "mbeann: 6+0; cut 30, 0 repeats, varied []"},
		{"noise", "evaluations=50", "mbeann: 3+0; cut 30, 3 repeats, varied []"},
		{"noise", "evaluations=50 trials=2", "mbeann: 3+0; cut 30, 2 repeats, varied []"},
		{"noise", "evaluations=20 seed=2", "mbeann: 6+0; cut 20, 0 repeats, varied []"},
		{"noise", "held_out=3", "mbeann: 3+0; cut 30, 3 repeats, varied []"},
		{"noise", "held_out=3 seed=2", "mbeann: 6+0; cut 30, 0 repeats, varied []"},
		{"noise", "mutation.add_link=0.9", "mbeann (a): 3+0, mbeann (b8): 3+0; cut 30, 0 repeats, varied [mutation.add_link]"},
		{"noise", "algorithm=neat,mbeann", "mbeann: 3+0, neat: 3+0; cut 30, 3 repeats, varied []"},
		{"noise", "surrogate.kappa=5 trials=2", "mbeann: 3+0; cut 30, 2 repeats, varied []"},
		{"noise", "final=0", "mbeann (a): 3+0, mbeann (b11): 3+0; cut 30, 0 repeats, varied [final]"},
		{"flat", "", "mbeann: 3+0; cut 30, 0 repeats, varied [] | mbeann: 3+0; cut 30, 0 repeats, varied []"},
	} {
		second := reporttest.Start(t, memory, fmt.Sprint("b", i), c.task, small+c.set).Finish()
		if got := describe(load(t, first, second)); got != c.want {
			t.Errorf("%s %s:\n got %s\nwant %s", c.task, c.set, got, c.want)
		}
	}
	longer := reporttest.Start(t, memory, "c", "noise", small+"evaluations=90 trials=4").Advance(func(artifacts.TrialID) int { return 60 })
	if got, want := describe(load(t, longer, first)), "mbeann: 4+0; cut 30, 3 repeats, varied []"; got != want {
		t.Errorf("beside an unfinished run:\n got %s\nwant %s", got, want)
	}
}

func TestSettingsThatFollowASweptPopulationAreNoColumns(t *testing.T) {
	b := reporttest.Start(t, reporttest.NewMemory(), "a", "noise", "algorithm=mbeann evaluations=1 population=4,8,50").Finish()
	if task := load(t, b).Tasks[0]; !slices.Equal(task.Varied, []string{"population"}) || task.Groups[0].Settings["mbeann.tournament"] != 2.0 {
		t.Errorf("varied %v, settings %v", task.Varied, task.Groups[0].Settings)
	}
}

func TestASettingWithNoEffectIsTestedOnce(t *testing.T) {
	task := load(t, reporttest.Start(t, reporttest.NewMemory(), "a", "noise", small+"algorithm=mbeann,neat mutation.max_step=7,8").Finish()).Tasks[0]
	c := task.Compare(task.Measures()[0], task.Baseline(""))
	if len(c.Samples) != 4 || len(c.Pairs) != 1 || task.Groups[1].Twin != task.Groups[0] {
		t.Errorf("%d samples, %d pairs, twin %v", len(c.Samples), len(c.Pairs), task.Groups[1].Twin)
	}
}

func TestBestCountsNoEvaluationPastTheBudget(t *testing.T) {
	overshoots := 0
	for _, budget := range []int{3, 10, 12, 21} {
		b := reporttest.Start(t, reporttest.NewMemory(), "a", "noise", fmt.Sprint(small, "trials=8 evaluations=", budget)).Finish()
		for _, got := range load(t, b).Tasks[0].Trials() {
			steps, err := b.Log(t.Context(), got.Trial)
			reporttest.Check(t, err)
			want := math.Inf(-1)
			for _, step := range steps {
				for _, e := range step.Entries {
					if e.Number <= budget {
						want = max(want, e.Fitness)
					}
				}
			}
			if last := got.Curve[len(got.Curve)-1]; *got.Best != want || last.Best != want || last.Evaluations != budget {
				t.Errorf("budget %d: best %v, curve ends with %v at %d, want %v", budget, *got.Best, last.Best, last.Evaluations, want)
			}
			if got.Head.Progress.Best > want {
				overshoots++
			}
		}
	}
	if overshoots == 0 {
		t.Error("no trial improved after its budget, so nothing was cut")
	}
}

func TestBestCountsNoStepPastTheBudget(t *testing.T) {
	const budget = 2500
	b := reporttest.Start(t, reporttest.NewMemory(), "a", "cartpole-swingup", fmt.Sprint(small, "scale_inputs=true trials=6 evaluations=99999 steps=", 3*budget)).Finish()
	task, cut := load(t, b).Tasks[0], 0
	if task.Unit != Steps || task.Cut != 3*budget {
		t.Fatalf("compared at %d %ss", task.Cut, task.Unit)
	}
	for _, got := range task.Trials() {
		steps, err := b.Log(t.Context(), got.Trial)
		reporttest.Check(t, err)
		for limit := budget / 10; limit < got.Head.Progress.Steps; limit += budget / 10 {
			want, spent := math.Inf(-1), 0
			for _, step := range steps {
				for _, e := range step.Entries {
					if spent += e.Steps; spent <= limit && step.Phase != logbook.Measurement {
						want = max(want, e.Fitness)
					}
				}
			}
			rows, err := got.within(t.Context(), Steps, limit)
			reporttest.Check(t, err)
			best := math.Inf(-1)
			if len(rows) > 0 {
				best, cut = rows[len(rows)-1].Best, cut+1
			}
			if best != want {
				t.Errorf("within %d steps: best %v, want %v", limit, best, want)
			}
		}
	}
	if cut == 0 {
		t.Error("no trial had a champion to cut")
	}
}

func TestAnExamThatEndsPastTheBudgetCrownsNobody(t *testing.T) {
	const plus = "algorithm=sa-mbeann-plus trials=4 evaluations=600"
	cut := 0
	for _, whole := range load(t, reporttest.Start(t, reporttest.NewMemory(), "a", "noise", plus).Finish()).Tasks[0].Trials() {
		for i, row := range whole.Rows[1:] {
			if before := whole.Rows[i]; row.Champion != before.Champion {
				rows, err := whole.within(t.Context(), Evaluations, row.Evaluations-1)
				reporttest.Check(t, err)
				if cut++; rows[len(rows)-1].Best != before.Best {
					t.Errorf("best %v before the exam's end, want %v", rows[len(rows)-1].Best, before.Best)
				}
			}
		}
	}
	if cut == 0 {
		t.Error("no exam crowned a champion, so nothing was cut")
	}
}

func TestALaterStudyReadsOnlyNewHeads(t *testing.T) {
	memory := reporttest.NewMemory()
	run := reporttest.Start(t, memory, "a", "noise", small+"evaluations=500")
	earlier := load(t, run.Advance(func(artifacts.TrialID) int { return 400 }))
	now := run.Advance(func(artifacts.TrialID) int { return 410 })
	memory.Reads()
	later, err := Load(t.Context(), []*results.Batch{now}, earlier)
	reporttest.Check(t, err)
	if reads := memory.Reads(); reads != 3*2 {
		t.Errorf("%d reads for a head and a curve of each of 3 trials", reads)
	}
	for i, fresh := range load(t, now).Tasks[0].Trials() {
		if !slices.Equal(later.Tasks[0].Trials()[i].Curve, fresh.Curve) || len(earlier.Tasks[0].Trials()[i].Curve) != 40 {
			t.Errorf("trial %d has another curve than when it is read whole", i)
		}
	}
}

// made returns a task whose groups have trials with the given y_max after each evaluation.
func made(groups ...[][]float64) *Task {
	task := &Task{Cut: len(groups[0][0]), Unit: Evaluations}
	for i, curves := range groups {
		g := &Group{Label: fmt.Sprint(i)}
		for _, curve := range curves {
			t := &Trial{Best: &curve[len(curve)-1]}
			for k, best := range curve {
				t.Head.Progress = logbook.Progress{Evaluations: k + 1, Best: best}
				t.Curve = append(t.Curve, logbook.Row{Progress: t.Head.Progress})
			}
			g.Trials = append(g.Trials, t)
		}
		g.Finished = g.Trials
		task.Groups = append(task.Groups, g)
	}
	return task
}

func withScores(groups ...[]float64) *Task {
	curves := make([][][]float64, len(groups))
	for i, scores := range groups {
		curves[i] = slices.Collect(slices.Chunk(scores, 1))
	}
	return made(curves...)
}

var best = Measure{Of: func(t *Trial) *float64 { return t.Best }}

func TestReach(t *testing.T) {
	task := made(
		[][]float64{{0, 1, 2, 3}, {0, 1, 4, 5}},
		[][]float64{{1, 3, 3, 9}, {1, 5, 9, 9}},
		[][]float64{{0, 0, 0, 1}, {0, 0, 0, 2}},
	)
	goal, all := task.Reach(task.Groups[0])
	if got, want := fmt.Sprint(goal, all[0].Spent, all[1].Spent, all[2].Spent), "4 {4 4 4} {2 2 4} {+Inf +Inf +Inf}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhereLessIsBetterTheLowerGroupWins(t *testing.T) {
	task, lower := withScores([]float64{6, 7, 8, 9, 10}, []float64{1, 2, 3, 4, 5}), best
	lower.Lower = true
	for winner, m := range []Measure{best, lower} {
		c := task.Compare(m, task.Groups[0])
		if p := c.Pairs[0]; p.A.Group != task.Groups[winner] || c.Ranked()[0].Group != p.A.Group || p.Beats.Value != 1 || p.U != 25 || !p.Differ {
			t.Errorf("lower %v: %+v", m.Lower, p)
		}
	}
}

func TestManyGroupsAreTestedAgainstTheBaseline(t *testing.T) {
	task := withScores(slices.Repeat([][]float64{{1, 2}}, MostPaired+1)...)
	baseline := task.Baseline("4")
	pairs := task.Compare(best, baseline).Pairs
	if len(pairs) != MostPaired || slices.ContainsFunc(pairs, func(p Pair) bool { return p.A.Group != baseline && p.B.Group != baseline }) {
		t.Errorf("%+v", pairs)
	}
}

func TestPairsAreCorrectedForTheirNumber(t *testing.T) {
	// Two groups of 4 that do not overlap have the exact p 2/70, which three tests take above 5%.
	task := withScores([]float64{1, 2, 3, 4}, []float64{5, 6, 7, 8}, []float64{9, 10, 11, 12})
	c := task.Compare(best, task.Groups[0])
	for _, p := range c.Pairs {
		if math.Abs(p.Corrected-6.0/70) > 1e-12 || p.Differ || c.P >= Level || len(c.Pairs) != 3 {
			t.Errorf("Kruskal-Wallis p %v, %+v", c.P, p)
		}
	}
}
