package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evolane/evolane/export"
)

func (u *user) exported(name string, flags ...string) export.Controller {
	u.t.Helper()
	c, err := export.Read([]byte(u.ok(append([]string{"export", name}, flags...)...)))
	if err != nil {
		u.t.Fatal(err)
	}
	return c
}

type scoreRow struct {
	Episodes, Failures int
	Mean               float64
}

func (u *user) evaluated(args ...string) scoreRow {
	u.t.Helper()
	var rows []scoreRow
	u.decode(&rows, append([]string{"evaluate"}, args...)...)
	return rows[0]
}

func TestExportEvaluateAndStartAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("first", "--algorithm", "mbeann,neat")...)
	var trials []resultRow
	u.decode(&trials, "results", "first")
	best := trials[0]
	for _, row := range trials {
		if *row.HeldOut > *best.HeldOut {
			best = row
		}
		u.ok("export", "first", "--algorithm", row.Algorithm, "--trial", fmt.Sprint(row.Trial), "--out", "one.json")
		if got := u.evaluated("one.json", "cartpole-swingup", "--episodes", "5"); got != (scoreRow{5, 0, *row.HeldOut}) {
			t.Errorf("trial %d of %s: evaluate gives %+v, and held_out is %v", row.Trial, row.Algorithm, got, *row.HeldOut)
		}
	}
	champion := u.exported("first")
	if want := (export.Origin{Batch: "first", Algorithm: best.Algorithm, Trial: best.Trial, Fitness: best.Best}); *champion.Origin != want {
		t.Errorf("the best champion is %+v, want %+v", champion.Origin, want)
	}

	u.ok("export", "first", "--out", "best.json")
	for name, start := range map[string]string{"file": "best.json", "batch": "batch:first"} {
		u.ok(short(name, "--algorithm", best.Algorithm, "--trials", "1", "--evaluations", "20", "--set", "start="+start,
			"--set", "mutation.weight_rate=0", "--set", "mutation.add_node=0", "--set", "mutation.add_link=0")...)
		if got := u.exported(name); fmt.Sprint(got.Genome.Values) != fmt.Sprint(champion.Genome.Values) {
			t.Errorf("without mutation, a start from %s ends with %v, want %v", start, got.Genome.Values, champion.Genome.Values)
		}
	}

	p := u.expect(u.start("export", "first", "--champion"), 0, "the champion of")
	if strings.Contains(p.stderr.String(), "held_out") {
		t.Errorf("a champion is given the score of the final's winner: %s", &p.stderr)
	}

	u.ok("export", "first", "--out", "policy.py")
	if source, _ := os.ReadFile(filepath.Join(u.dir, "policy.py")); !strings.Contains(string(source), "class Policy") {
		t.Errorf("policy.py holds:\n%s", source)
	}
	u.fails(2, `"mbeann" "neat"`, "export", "first", "--algorithm", "dneat")
	u.fails(2, "2 trials", "export", "first", "--trial", "3")
	u.fails(2, "--out", "export", "first", "--format", "onnx")
	u.fails(2, "policy.py: line 1", "evaluate", "policy.py", "cartpole-swingup")
	u.fails(2, "the task gives 17", "evaluate", "best.json", "halfcheetah-v4")
	champion.Spec.Actions.Choices[0].Start = 69
	if shifted, err := champion.MarshalJSON(); err != nil || os.WriteFile(filepath.Join(u.dir, "shifted.json"), shifted, 0o600) != nil {
		t.Fatal("shifted.json was not written", err)
	}
	u.fails(2, "to 70 in the network", "evaluate", "shifted.json", "cartpole-swingup")
	u.fails(2, "--episodes", "evaluate", "best.json", "cartpole-swingup", "--episodes", "0")
	u.fails(2, "--stage", "evaluate", "best.json", "cartpole-swingup", "--stage", "5")
}

func TestExportInFloat32GivesItsScore(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("first", "--algorithm", "mbeann", "--trials", "1")...)
	p := u.expect(u.start("export", "first", "--format", "c", "--precision", "float32", "--prefix", "cart"), 0, " in 5 held-out episodes, against ")
	if source := p.stdout.String(); !strings.Contains(source, "cart_act(cart *p, const float *") || strings.Contains(source, "policy") {
		t.Errorf("the source is:\n%s", source)
	}
	u.fails(2, "c and onnx, not json", "export", "first", "--precision", "float32")
	u.fails(2, `"half"`, "export", "first", "--precision", "half")
	u.fails(2, `"a-b"`, "export", "first", "--format", "c", "--prefix", "a-b")

	u.ok("run", "cartpole-swingup", "--name", "untested", "--algorithm", "mbeann", "--trials", "1", "--evaluations", "20", "--set", "population=20", "--held-out", "0")
	u.fails(1, "no score in float32", "export", "untested", "--format", "c", "--precision", "float32")
	u.expect(u.start("export", "untested", "--format", "c", "--precision", "float32", "--force"), 0, "warning: the controller has no score in float32")
}

func TestExportWhileTheBatchRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	running := u.start(endless("live", "--workers", "1")...)
	u.awaitWork(running, "live")
	u.expect(u.start("export", "live", "--format", "c"), 0, "unfinished")
	if running.hasEnded() {
		t.Errorf("the batch has ended:\n%s", &running.stderr)
	}
}
