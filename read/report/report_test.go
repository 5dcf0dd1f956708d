package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/reporttest"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

const small = "scale_inputs=false surrogate.warm_up=0 algorithm=mbeann,neat population=10 evaluations=40 trials=3 held_out=5 "

func finish(t testing.TB, task, set string) *results.Batch {
	return reporttest.Start(t, reporttest.NewMemory(), "a", task, small+set).Finish()
}

func build(t testing.TB, batches ...*results.Batch) *Report {
	t.Helper()
	s, err := study.Load(t.Context(), batches, nil)
	reporttest.Check(t, err)
	r, err := Build(t.Context(), s, Options{})
	reporttest.Check(t, err)
	return r
}

var (
	notANumber = regexp.MustCompile(`\bNaN\b|\bInf\b|%!|e\+300|<nil>|&lt;nil|ZgotmplZ`)
	link       = regexp.MustCompile(`href="([^#:"]+)"`)
)

// contents returns each file of a report, having checked what holds for all of them.
func contents(t *testing.T, r *Report) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, f := range append(slices.Clone(r.Files), File{PageName, r.Page}) {
		content, err := f.Content()
		reporttest.Check(t, err)
		if _, twice := files[f.Name]; twice {
			t.Errorf("two files are named %s", f.Name)
		}
		files[f.Name] = string(content)
		switch filepath.Ext(f.Name) {
		case ".py", ".c", ".onnx", ".json":
			continue
		case ".pdf":
			if !bytes.HasPrefix(content, []byte("%PDF-")) {
				t.Errorf("%s is no PDF", f.Name)
			}
			continue
		case ".svg":
			for decoder := xml.NewDecoder(bytes.NewReader(content)); err == nil; {
				_, err = decoder.Token()
			}
			if !errors.Is(err, io.EOF) {
				t.Errorf("%s: %v", f.Name, err)
			}
		case ".csv":
			rowsOf(t, string(content))
		case ".html":
			content = regexp.MustCompile(`base64,[^"]*|reward that is NaN`).ReplaceAll(content, nil)
		}
		if at := notANumber.FindIndex(content); at != nil {
			t.Errorf("%s has %s", f.Name, content[max(0, at[0]-80):at[1]])
		}
	}
	for name := range files {
		// A network may have no links.
		if figure, ok := strings.CutSuffix(name, ".svg"); ok && len(rowsOf(t, files[figure+".csv"])) == 0 && !strings.HasPrefix(name, "network-") {
			t.Errorf("%s has no data beside it", name)
		}
	}
	for _, match := range link.FindAllStringSubmatch(files[PageName], -1) {
		if files[match[1]] == "" {
			t.Errorf("the page links to %s, which is not there", match[1])
		}
	}
	return files
}

func rowsOf(t *testing.T, content string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	reporttest.Check(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, key := range records[0] {
			if _, twice := row[key]; twice {
				t.Errorf("two columns are named %s", key)
			}
			row[key] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// situation is a batch, with what its report must have: files by name, and phrases of the page.
type situation struct {
	name    string
	batch   func(t *testing.T) *results.Batch
	files   string
	phrases []string
}

func finishing(task, set string) func(*testing.T) *results.Batch {
	return func(t *testing.T) *results.Batch { return finish(t, task, set) }
}

func advancing(until func(artifacts.TrialID) int) func(*testing.T) *results.Batch {
	return func(t *testing.T) *results.Batch {
		return reporttest.Start(t, reporttest.NewMemory(), "a", "noise", small).Advance(until)
	}
}

var situations = []situation{
	{"Komura", finishing("cartpole-swingup", "algorithm=mbeann,sa-mbeann evaluations=100 surrogate.training_set=20 surrogate.stagnation=10 mutation.add_node=0.5"),
		"curves.svg curves.pdf box-best.svg nodes.svg links.svg network-sa-mbeann.svg step.svg phases-sa-mbeann.svg predictions-sa-mbeann.svg " +
			"rank-correlation.svg held-out-against-best.svg champion.svg summary-best.csv tests-best.tex tests-held-out.csv reach.csv phases.csv cost.csv a.settings.yaml " +
			"controller.py controller.c controller.onnx controller.json",
		[]string{"6 finished trials of 2 variants", "operon 1", "evolane run a-report/a.settings.yaml --name a-again", "evolane audit a-again --expect ",
			"evolane export a --algorithm ", "Its mean over 5 held-out episodes is", "evolane audit a --expect ", "no pairwise test can reach"}},
	{"sa-mbeann-plus", finishing("cartpole-swingup", "algorithm=mbeann,sa-mbeann-plus evaluations=200"), "curves.svg step.svg network-sa-mbeann-plus.svg",
		[]string{"For sa-mbeann-plus, y_max is a mean over an exam"}},
	{"tic-tac-toe", finishing("tictactoe", "algorithm=neat,dneat-c"), "akaike.csv akaike.tex champion.pdf tests-loss-rate.csv", []string{"Sample games", "forkable"}},
	{"robot", finishing("robot-light", "algorithm=neat,dneat-c episodes=1 curriculum.every=1 curriculum.episodes=2"),
		"akaike.csv stages.svg champion.svg tests-progress.csv by-stage.csv",
		[]string{" cm, stage ", " of 8. None reached 40 cm, the last stage.", "Trials at 40 cm", "different stages of the curriculum are not comparable"}},
	{"ant", finishing("ant-v4", "algorithm=mbeann trials=1 population=4 evaluations=4 held_out=1"), "champion.svg", []string{"in its one trial", "One trial says nothing"}},
	{"sweep", finishing("noise", "episodes=1,2,3 mutation.step=0.1,0.2,0.3"), "sweep-episodes-best.svg sweep-mutation-step-held-out.svg curves-2.svg",
		[]string{"against the baseline only", "Tables and box plots have all 18"}},
	{"a setting of one algorithm", finishing("noise", "mbeann.tournament=2,3"), "sweep-mbeann-tournament-best.svg", []string{"of 3 variants", "neat (n = 3)"}},
	{"one trial each", finishing("noise", "trials=1 held_out=0"), "curves.svg tests-best.csv controller.py", []string{"The best controller", "Fresh episodes cannot rank mbeann and neat", "in its one trial", "no held-out episodes"}},
	{"all ties", finishing("flat", ""), "curves.svg box-best.svg reach.csv", []string{"y_max: all trials tie at 1.00", "mbeann ties with neat"}},
	{"target", finishing("noise", "target=9 strict=false"), "tests-to-target.csv target.csv arrivals.svg", []string{"reached the target of 9", "The target ended"}},
	{"a target in a sweep", finishing("noise", "target=10.5 mutation.step=0.1,0.2"), "target.csv", []string{"never"}},
	{"steps", finishing("cartpole-swingup", "evaluations=9000 steps=9000 scale_inputs=true"), "curves.svg tests-held-out.csv reach.csv phases.csv",
		[]string{"within 9,000 task steps", "y_max against task steps", "Measurement"}},
	{"three swept keys", finishing("noise", "algorithm=mbeann trials=2 evaluations=10 mutation.step=0.011,0.022,0.033,0.044,0.055,0.066,0.075,0.088,0.099,0.125 mutation.add_node=0.03,0.3 mutation.add_link=0.1,0.3"),
		"sweep-mutation-step-best.svg sweep-mutation-add-node-best-2.svg", []string{"the 14 with the best marks"}},
	{"failures", finishing("broken", ""), "trials.csv", []string{"Batch a failed", "6 trials had no champion", "nothing to compare"}},
	{"not begun", advancing(func(artifacts.TrialID) int { return 0 }), "trials.csv", []string{"Unfinished trials: 6 of 6", "none until all trials"}},
	{"none finished", advancing(func(artifacts.TrialID) int { return 20 }), "curves.svg network-neat.svg", []string{"neat (n = 0, 3 unfinished)"}},
	{"some finished", advancing(func(id artifacts.TrialID) int { return []int{99, 99, 10, 99, 20, 0}[3*id.Variant+id.Number-1] }), "tests-best.csv",
		[]string{"3 finished trials", "mbeann (n = 2, 1 unfinished)", "1 (+2 unfinished)"}},
	{"1,000 trials", finishing("noise", "trials=500 population=4 evaluations=8 held_out=1"), "box-best.svg", []string{"1,000 finished trials"}},
	{"an algorithm's own report", reportingBatch, "reported-late.svg plot-reporter-level-b.pdf", []string{"What the algorithm reports", "reporter, trial "}},
	{"hostile labels", hostileBatch, "curves.svg", hostileLabels},
}

func TestEverySituationGivesAReadableReport(t *testing.T) {
	for _, s := range situations {
		t.Run(s.name, func(t *testing.T) {
			files := contents(t, build(t, s.batch(t)))
			for name := range strings.FieldsSeq(s.files) {
				if files[name] == "" {
					t.Errorf("%s is missing", name)
				}
			}
			text := html.UnescapeString(files[PageName])
			for _, phrase := range s.phrases {
				if !strings.Contains(text, phrase) {
					t.Errorf("the page lacks %q", phrase)
				}
			}
			if len(files[PageName]) > 2<<20 {
				t.Errorf("the page has %d bytes", len(files[PageName]))
			}
		})
	}
}

var hostileLabels = []string{`<b>=1+1`, `=cmd|"x",y`, `</svg><script>alert(1)</script>`, `[1]\input{x}$&%#_^~--`, `../../up`, `日本語`, `é`, "σ=0.1 Ωð", strings.Repeat("W", 200)}

func hostileBatch(t *testing.T) *results.Batch {
	file := "task: noise\nvariants:\n"
	for i, label := range hostileLabels {
		file += fmt.Sprintf("  - {label: %q, episodes: %d}\n", label, i+1)
	}
	return finish(t, experimentFile(t, file), "algorithm=mbeann")
}

func experimentFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "e.yaml")
	reporttest.Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestLabelsStayText(t *testing.T) {
	files := contents(t, build(t, hostileBatch(t)))
	for name, content := range files {
		markup := strings.HasSuffix(name, ".svg") || name == PageName
		if markup && (strings.Contains(content, "<b>") || strings.Contains(content, "<script")) || !filepath.IsLocal(name) || strings.Contains(name, "/") {
			t.Errorf("%s lets a label through", name)
		}
	}
	rows := rowsOf(t, files["summary-best.csv"])
	if rows[0]["variant"] != `<b>=1+1` || rows[1]["variant"] != `'=cmd|"x",y` || rows[6]["episodes"] != "7" {
		t.Errorf("CSV: %v", rows)
	}
	for _, want := range []string{`\textless{}b\textgreater{}=1+1 &`, `{[}1{]}\textbackslash{}input\{x\}\$\&\%\#\_\textasciicircum{}\textasciitilde{}{-} &`, `$\sigma$=0.1`} {
		if !strings.Contains(files["summary-best.tex"], "\n"+want) {
			t.Errorf("LaTeX lacks %s:\n%s", want, files["summary-best.tex"])
		}
	}
}

func TestTablesHoldTheStoredFigures(t *testing.T) {
	b := finish(t, "noise", "")
	files := contents(t, build(t, b))
	for i, row := range rowsOf(t, files["trials.csv"]) {
		stored := b.Trials[i]
		if row["best"] != fmt.Sprint(stored.Head.Progress.Best) || row["held_out"] != fmt.Sprint(*stored.HeldOut()) || row["digest"] != stored.Head.Progress.Digest {
			t.Errorf("%v is not %+v", row, stored.Head)
		}
	}
	for variant, row := range rowsOf(t, files["summary-held-out.csv"]) {
		want := 0.0
		for _, trial := range b.Of(variant) {
			want += *trial.HeldOut() / 3
		}
		if got, _ := strconv.ParseFloat(row["held_out_mean"], 64); !(got > want-1e-12 && got < want+1e-12) {
			t.Errorf("%v has not the mean %v", row, want)
		}
	}
}

func TestTheSettingsFileRepeatsTheBatch(t *testing.T) {
	b, folder := finish(t, "cartpole-swingup", "seed=7 mutation.step=0.1,0.2"), t.TempDir()
	reporttest.Check(t, build(t, b).Write(t.Context(), folder))
	again := reporttest.Start(t, reporttest.NewMemory(), "again", filepath.Join(folder, "a.settings.yaml"), "").Finish()
	if again.Digest() != b.Digest() || b.Digest() == "" {
		t.Errorf("digest %q, want %q", again.Digest(), b.Digest())
	}
}

func TestTheAnimationIsTheMedianHeldOutEpisode(t *testing.T) {
	b := finish(t, "halfcheetah-v4", "algorithm=mbeann trials=1 population=4 evaluations=4")
	episodes, err := b.Trials[0].Head.HeldOut.Results.Get(t.Context(), b.Stored)
	reporttest.Check(t, err)
	var scores []float64
	for _, e := range episodes {
		scores = append(scores, e.Fitness)
	}
	slices.Sort(scores)
	if want := "It scores " + chart.Number(scores[2], 4) + " in 1,000 steps"; !strings.Contains(contents(t, build(t, b))[PageName], want) {
		t.Errorf("the page lacks %q", want)
	}
}

func TestAStoredCommandIsNeverRun(t *testing.T) {
	b, marker := finish(t, "cartpole-swingup", ""), filepath.Join(t.TempDir(), "ran")
	b.Experiment.Task.Name, b.Experiment.Task.Options = "program", fmt.Appendf(nil, `{"command": ["touch", %q]}`, marker)
	files := contents(t, build(t, b))
	if _, err := os.Stat(marker); err == nil || files["champion.svg"] != "" {
		t.Error("the report opened the task")
	}
}

func TestAnotherBuildsChampionIsNotReplayed(t *testing.T) {
	b := finish(t, "cartpole-swingup", "")
	b.Stored.Manifest.Behaviour["numerics"] = "other"
	if files := contents(t, build(t, b)); files["champion.svg"] != "" || !strings.Contains(files[PageName], "would give other results") {
		t.Error("the report shows an episode that the batch never had")
	}
}

func TestWriteReplacesOnlyAnEarlierReport(t *testing.T) {
	folder := t.TempDir()
	both, one := build(t, finish(t, "noise", "")), build(t, finish(t, "noise", "algorithm=mbeann"))
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	}
	for _, name := range []string{PageName, "curves.svg"} {
		path := filepath.Join(folder, name)
		reporttest.Check(t, os.WriteFile(path, []byte("mine"), 0o600))
		if err := both.Write(t.Context(), folder); !errors.Is(err, ErrFolder) || exists("trials.csv") {
			t.Errorf("over a user's %s: %v", name, err)
		}
		reporttest.Check(t, os.Rename(path, path+".kept"))
	}
	reporttest.Check(t, both.Write(t.Context(), folder))
	had := exists("network-neat.svg")
	reporttest.Check(t, one.Write(t.Context(), folder))
	if !had || exists("network-neat.svg") || !exists("network-mbeann.svg") || !exists("curves.svg.kept") {
		t.Error("the second report left a stale figure, or removed a user's file")
	}
}
