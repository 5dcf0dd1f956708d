package report

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/report/reporttest"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

func start(t *testing.T, name, set string) *reporttest.Batch {
	return reporttest.Start(t, reporttest.NewMemory(), name, "noise", small+set)
}

// expect checks a report's page for phrases. One that begins with "!" must be absent.
func expect(t *testing.T, files map[string]string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(html.UnescapeString(files[PageName]), phrase) == absent {
			t.Errorf("%q is on the page: %v", phrase, absent)
		}
	}
}

func TestAPartlyFinishedLongerRunChangesNoVerdict(t *testing.T) {
	short := start(t, "short", "trials=5").Finish()
	long := start(t, "long", "trials=5 evaluations=200").Advance(func(id artifacts.TrialID) int { return []int{999, 999, 100, 20, 0}[id.Number-1] })
	alone := contents(t, build(t, short))
	for _, both := range []map[string]string{contents(t, build(t, short, long)), contents(t, build(t, long, short))} {
		for _, name := range []string{"summary-best.csv", "tests-best.csv", "summary-held-out.csv", "tests-held-out.csv", "curves.csv"} {
			if both[name] != alone[name] {
				t.Errorf("%s is\n%s\nand was\n%s", name, both[name], alone[name])
			}
		}
		expect(t, both, "2 trials of mbeann ran to 200 true evaluations", "!mbeann (long)")
	}
}

func TestALongerRunShowsItsGain(t *testing.T) {
	short, long := start(t, "short", "").Finish(), start(t, "long", "evaluations=200").Finish()
	files := contents(t, build(t, short, long))
	for variant, row := range rowsOf(t, files["gain-held-out.csv"]) {
		want := 0.0
		for i, trial := range long.Of(variant) {
			want += (*trial.HeldOut() - *short.Of(variant)[i].HeldOut()) / 3
		}
		if got, _ := strconv.ParseFloat(row["gain_mean"], 64); !(got > want-1e-12 && got < want+1e-12) {
			t.Errorf("%v has not the gain %v", row, want)
		}
	}
	expect(t, files, "The mean y_max went from", "neat to 200 (n = 3)", "of long, after 200 true evaluations")
}

func TestSeedsArePooledAndNeverRivals(t *testing.T) {
	files := contents(t, build(t, start(t, "seed2", "algorithm=mbeann seed=2").Finish(), start(t, "long", "algorithm=mbeann evaluations=200").Finish()))
	expect(t, files, "6 finished trials of 1 variant", "the seeds 2, 1, and are pooled", "--at-evaluations 40", "!is better than", "!leads")
	if best, heldOut := rowsOf(t, files["summary-best.csv"]), rowsOf(t, files["summary-held-out.csv"]); best[0]["trials"] != "6" || heldOut[0]["trials"] != "3" {
		t.Errorf("a held-out score from a longer run counts at the common budget: %v", heldOut)
	}
}

func TestAMissIsNoArrival(t *testing.T) {
	const target = 10.6
	b := start(t, "a", fmt.Sprint("trials=8 target=", target)).Finish()
	files := contents(t, build(t, b))
	for variant, row := range rowsOf(t, files["target.csv"]) {
		missed := len(slices.DeleteFunc(slices.Clone(b.Of(variant)), func(t results.Trial) bool { return t.Head.Progress.Best >= target }))
		if missed == 0 || missed == 8 || row["reached"] != fmt.Sprint(8-missed) || row["max"] != "" {
			t.Errorf("%d trials missed, and the table has %v", missed, row)
		}
	}
	expect(t, files, "reached the target of 10.6", "There is no comparison of y_max")
}

// stoppedByTheClock returns a batch whose trials a time limit ended after 1, 2 and 3 generations.
func stoppedByTheClock(t *testing.T) *results.Batch {
	b := start(t, "a", "evaluations=1000").Advance(func(id artifacts.TrialID) int { return 10 * id.Number })
	for i := range b.Trials {
		b.Trials[i].Done, b.Trials[i].Head.HeldOut = true, &artifacts.HeldOut{Episodes: 5, Mean: float64(i)}
	}
	return b
}

func TestATimeLimitComparesWhereAllTrialsGot(t *testing.T) {
	b := stoppedByTheClock(t)
	files := contents(t, build(t, b))
	for i, row := range rowsOf(t, files["trials.csv"]) {
		curve, err := b.Curve(t.Context(), b.Trials[i])
		reporttest.Check(t, err)
		if row["best"] != fmt.Sprint(curve[0].Best) {
			t.Errorf("%v is not compared after its first generation", row)
		}
	}
	expect(t, files, "within 10 true evaluations, which is as far as all of them got", "3 trials of neat ran to 10–30 true evaluations", "!Pairwise tests of held-out")
}

func TestBudgetsOfStepsAndOfEvaluationsMeetInSteps(t *testing.T) {
	run := func(name, set string) *results.Batch {
		return reporttest.Start(t, reporttest.NewMemory(), name, "cartpole-swingup", small+set).Finish()
	}
	files := contents(t, build(t, run("steps", "algorithm=neat evaluations=2000 steps=2000"), run("evaluations", "algorithm=mbeann evaluations=100")))
	expect(t, files, "within 2,000 task steps", "Pairwise tests of y_max", "Trials of mbeann did not end at 2,000 task steps", "!against true evaluations", "!--at-evaluations")
}

func TestALearnerIsComparedInStepsAndOnFreshEpisodes(t *testing.T) {
	b := reporttest.Start(t, reporttest.NewMemory(), "a", "noise", "algorithm=sa-dneat,mbeann population=10 steps=420 trials=2 held_out=5").Finish()
	files := contents(t, build(t, b))
	expect(t, files, "within 420 task steps", "Phases of sa-dneat", "The champion's links against task steps", "Measurement")
	s, err := study.Load(t.Context(), []*results.Batch{b}, nil)
	reporttest.Check(t, err)
	if title := Compare(s.Tasks[0]).Tables[0].Title; !strings.HasPrefix(title, "Held-out score") {
		t.Errorf("an exam's mean is ranked beside a lucky episode, in %q", title)
	}
}

func TestCaptionsDescribeOnlyWhatIsDrawn(t *testing.T) {
	expect(t, contents(t, build(t, start(t, "a", "").Advance(func(artifacts.TrialID) int { return 20 }))),
		"y_max so far", "A thin line", "A hollow dot", "!with a band", "!A box has", "!y_max after")
	expect(t, contents(t, build(t, start(t, "a", "trials=1").Finish())), "A bold line is one finished trial", "!with a band", "!A box has", "!hollow", "!thin line")
}

func TestASweepThatWasStoredForAnAlgorithmThatIgnoresItNamesNoValue(t *testing.T) {
	b := reporttest.Start(t, reporttest.NewMemory(), "a", experimentFile(t, `task: noise
variants:
  - {label: mbeann surrogate.kappa=0, algorithm: mbeann, surrogate.kappa: 0}
  - {label: mbeann surrogate.kappa=2, algorithm: mbeann, surrogate.kappa: 2}
  - {label: sa-mbeann surrogate.kappa=0, algorithm: sa-mbeann, surrogate.kappa: 0}
`), "population=10 evaluations=20 trials=2").Finish()
	rows := rowsOf(t, contents(t, build(t, b))["summary-best.csv"])
	if len(rows) != 2 || rows[0]["variant"] != "mbeann" || rows[0]["surrogate.kappa"] != "" || rows[1]["variant"] != "sa-mbeann surrogate.kappa=0" {
		t.Errorf("%v", rows)
	}
}

func TestAnAlgorithmThatThisProgramLacksIsReported(t *testing.T) {
	b := finish(t, "cartpole-swingup", "algorithm=mbeann mbeann.tournament=2,3")
	for i := range b.Experiment.Variants {
		b.Experiment.Variants[i].Algorithm = "theirs"
	}
	b.Stored.Manifest.Behaviour["algorithm theirs"] = "1"
	files := contents(t, build(t, b))
	expect(t, files, "of 2 variants", "This program lacks the algorithm", "One episode", "!evolane run")
}

func TestASweepNamesEveryValueAndItsBestLine(t *testing.T) {
	values := strings.Fields("0.011 0.022 0.033 0.044 0.055 0.066 0.075 0.088 0.099 0.125")
	files := contents(t, build(t, start(t, "a", "algorithm=mbeann trials=1 mutation.add_node=0.03,0.3 mutation.add_link=0.1,0.3 mutation.step="+strings.Join(values, ",")).Finish()))
	for _, value := range values {
		if !strings.Contains(files["sweep-mutation-step-best.svg"], ">"+value+"<") {
			t.Errorf("the axis lacks %s", value)
		}
	}
	iqm := func(row map[string]string) float64 { x, _ := strconv.ParseFloat(row["iqm"], 64); return x }
	top := func(name string) float64 {
		return iqm(slices.MaxFunc(rowsOf(t, files[name]), func(a, b map[string]string) int { return cmp.Compare(iqm(a), iqm(b)) }))
	}
	if drawn, best := top("sweep-mutation-add-node-best.csv"), top("summary-best.csv"); drawn != best {
		t.Errorf("the best mark is %v, and the best variant has %v", drawn, best)
	}
	expect(t, files, "!…")
}
