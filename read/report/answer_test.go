package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/read/report/reporttest"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

func TestTheAnswerNamesTheBatchThatIsBetterOnFreshEpisodes(t *testing.T) {
	lucky, good := start(t, "lucky", "algorithm=mbeann trials=5").Finish(), start(t, "good", "algorithm=neat trials=5 evaluations=40").Finish()
	for i := range 5 {
		lucky.Trials[i].Head.HeldOut.Mean, good.Trials[i].Head.HeldOut.Mean = float64(1+i), float64(11+i)
	}
	// Two of the 252 ways to split ten ranks are as extreme.
	const want = "On fresh episodes, neat (good) is better than mbeann (lucky) (held-out score 13.0 against 3.0), beyond what chance explains (p = 0.008 over 10 trials)."
	if got := build(t, lucky, good).Sections[0].Answer; got != want {
		t.Errorf("%s\nwant %s", got, want)
	}
	good.Trials[0].Head.HeldOut.Mean = 0
	if got := build(t, lucky, good).Sections[0].Answer; !strings.Contains(got, "neat (good) leads") || !strings.Contains(got, "chance could explain") {
		t.Errorf("with one poor trial: %s", got)
	}
}

func TestTheAnswerPutsViolationsBeforeTheScore(t *testing.T) {
	bold, safe := start(t, "bold", "algorithm=mbeann trials=5").Finish(), start(t, "safe", "algorithm=neat trials=5 evaluations=40").Finish()
	for i := range 5 {
		bold.Trials[i].Head.HeldOut.Mean, safe.Trials[i].Head.HeldOut.Mean = float64(11+i), float64(1+i)
		bold.Trials[i].Head.HeldOut.Violations = 1
	}
	if got := build(t, bold, safe).Sections[0].Answer; !strings.Contains(got, "neat (safe) is better than mbeann (bold) (held-out violations") {
		t.Error(got)
	}
}

func TestTheAnswerHoldsAControllerAgainstTheBaseline(t *testing.T) {
	s, err := study.Load(t.Context(), []*results.Batch{finish(t, "noise", "algorithm=mbeann trials=1")}, nil)
	reporttest.Check(t, err)
	b := newBuilder(s.Tasks[0], Options{})
	best, _ := b.pick(t.Context(), b.Groups...)
	scored := func(scores ...float64) (all []evolve.Result) {
		for _, score := range scores {
			all = append(all, evolve.Result{Fitness: score})
		}
		return all
	}
	test := heldout.Test{Own: scored(11, 12, 13), Rivals: map[evolve.FixedPolicy][]evolve.Result{evolve.Baseline: scored(2, 2, 2), evolve.Random: scored(9, 9, 9)}}
	// Student's interval is 10 ± 4.303/√3.
	const want = "On 3 fresh episodes, the controller of mbeann scores 12 and beats your baseline, with a lead of 10 (95% interval 7.516 to 12.48) on the same seeds."
	if got := b.controllerAnswer(best, test.Standing(0.025)); got != want {
		t.Errorf("%s\nwant %s", got, want)
	}
}

func TestEachTaskIsAnsweredAtTheTop(t *testing.T) {
	r := build(t, start(t, "a", "").Finish(), reporttest.Start(t, reporttest.NewMemory(), "b", "flat", small).Finish())
	top, _, _ := strings.Cut(contents(t, r)[PageName], "<section")
	if !strings.Contains(top, `<a href="#flat-task">flat</a>: On fresh episodes`) || r.Sections[1].ID != "flat-task" {
		t.Error("nothing at the top leads to the second task")
	}
}

func TestACurveHoldsOnlyScoresThatTheTrialHad(t *testing.T) {
	b := finish(t, "cartpole-swingup", "algorithm=mbeann trials=1 evaluations=9000 steps=9000")
	files := contents(t, build(t, b))
	curve, err := b.Curve(t.Context(), b.Trials[0])
	reporttest.Check(t, err)
	rows := rowsOf(t, files["curves.csv"])
	for i, row := range rows[:len(rows)-1] {
		if row["task_steps"] != fmt.Sprint(curve[i].Steps) || row["best_fitness_so_far_y_max"] != fmt.Sprint(curve[i].Best) {
			t.Errorf("%v is not %+v", row, curve[i].Progress)
		}
	}
	if len(rows) < 3 || files["held-out-against-best.svg"] != "" || files["trace-observation-pole-angle.svg"] == "" || files["trace-reward.svg"] == "" {
		t.Errorf("%d rows, or the wrong figures", len(rows))
	}
	expect(t, files, "The median held-out episode")
}

func TestAGaitIsCutToWhatCanBeRead(t *testing.T) {
	wave := func(period float64) (values []float64) {
		for step := range 1000 {
			values = append(values, math.Sin(2*math.Pi*float64(step)/period))
		}
		return values
	}
	if gait, slow := legibleSteps(wave(7)), legibleSteps(wave(200)); gait != 100 || slow != 1000 {
		t.Errorf("%d steps of a gait, and %d of a slow wave", gait, slow)
	}
}

func TestTheMedianOfAnEvenCountIsBetweenTwo(t *testing.T) {
	if got, never := median([]float64{10, 20, 40, math.Inf(1)}), median([]float64{10, math.Inf(1)}); got != 30 || !math.IsInf(never, 1) {
		t.Errorf("%v and %v", got, never)
	}
}

func TestLaTeXKeepsAPValueWithItsCorrection(t *testing.T) {
	for set, whole := range map[string]bool{"algorithm=mbeann,mbeann-adaptive,neat": true, "mutation.step=0.1,0.2": false} {
		tabulars := strings.Split(contents(t, build(t, finish(t, "noise", set)))["tests-best.tex"], `\begin{tabular}`)[1:]
		apart := slices.ContainsFunc(tabulars, func(s string) bool { return strings.Contains(s, "& p ") != strings.Contains(s, "Corrected") })
		if apart || whole != (len(tabulars) == 1) {
			t.Errorf("%s: %q", set, tabulars)
		}
	}
}
