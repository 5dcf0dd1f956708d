package cli

import (
	"encoding/csv"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/evolane/evolane/read/results"
)

// stored returns every file of the user's folder with its content.
func (u *user) stored() map[string]string {
	u.t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(u.dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		u.t.Fatal(err)
	}
	return files
}

type resultRow struct {
	Algorithm, Digest, Phase  string
	Trial, Evaluations, Steps int
	Done                      bool
	Best                      float64
	HeldOut                   *float64 `json:"held_out"`
}

func TestRunThenRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	summary := u.ok(short("first")...)
	if !strings.Contains(summary, u.digest("first")) || !strings.Contains(u.ok("list"), "finished") {
		t.Errorf("the summary lacks the digest, or the list the state:\n%s", summary)
	}

	var trials, curves []resultRow
	u.decode(&trials, "results", "first")
	if len(trials) != 2 || trials[0].Digest == trials[1].Digest {
		t.Fatalf("want two different trials, got %+v", trials)
	}
	for i, row := range trials {
		if row.Algorithm != "sa-mbeann" || row.Trial != i+1 || !row.Done || row.Evaluations < 400 || row.Evaluations >= 420 || row.HeldOut == nil {
			t.Errorf("trial %d is %+v", i+1, row)
		}
	}
	u.decode(&curves, "results", "first", "--curves")
	for i, row := range curves[1:] {
		if before := curves[i]; row.Trial == before.Trial && (row.Evaluations <= before.Evaluations || row.Best < before.Best) {
			t.Errorf("row %+v follows %+v", row, before)
		}
	}
	if lines, err := csv.NewReader(strings.NewReader(u.ok("results", "first", "--curves", "--format", "csv"))).ReadAll(); err != nil || len(lines) != len(curves)+1 {
		t.Errorf("the CSV has %d lines for %d rows: %v", len(lines), len(curves), err)
	}
	if spent := u.status("first").Trials[0].Spent; len(spent) != 5 {
		t.Errorf("the trial's phases are %v, want all five", spent)
	}

	before := u.stored()
	u.expect(u.start("resume", "first"), 0, "has finished")
	if !maps.Equal(before, u.stored()) {
		t.Error("resuming a finished batch changed the store")
	}
}

func TestOneSeedGivesOneDigest(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("plain", "--seed", "0", "--workers", "1")...)
	u.with("EVOLANE_SIMD=portable", "EVOLANE_WORKERS=3").ok(short("other", "--seed", "0")...)
	if u.digest("plain") != u.digest("other") {
		t.Error("workers or the back end changed the digest")
	}

	u.ok(short("grown", "--seed", "0", "--trials", "1", "--evaluations", "150")...)
	small := u.ok("results", "grown", "--format", "json")
	u.expect(u.start("resume", "grown", "--trials", "2", "--evaluations", "4e2"), 0, "Changed trials from 1 to 2", "Changed evaluations from 150 to 400")
	if u.digest("grown") != u.digest("plain") {
		t.Error("a batch that was extended differs from one that was run so")
	}
	firstRow, _, _ := strings.Cut(small, "}")
	if earlier := u.ok("results", "plain", "--at-evaluations", "150", "--format", "json"); !strings.HasPrefix(earlier, firstRow) {
		t.Errorf("at an earlier budget the batch shows\n%s\nand a run to that budget\n%s", earlier, small)
	}
	u.ok("audit", "grown", "--replay", "all", "--expect", u.digest("plain"))
}

func TestStoppingRules(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var trials []resultRow
	u.ok(endless("b", "--target", "5", "--trials", "1")...)
	if u.decode(&trials, "results", "b"); trials[0].Best < 5 || !trials[0].Done {
		t.Fatalf("with a target of 5: %+v", trials[0])
	}
	onTarget := trials[0].Evaluations
	u.ok("resume", "b", "--target", "none", "--steps", "1e5")
	if u.decode(&trials, "results", "b"); trials[0].Evaluations <= onTarget || !trials[0].Done {
		t.Fatalf("with a budget of steps: %+v", trials[0])
	}
	u.ok("resume", "b", "--steps", "none", "--until", "1s", "--trials", "2")
	if u.decode(&trials, "results", "b"); !trials[0].Done || !trials[1].Done || trials[1].HeldOut == nil {
		t.Fatalf("with a time limit: %+v", trials)
	}
	u.ok("audit", "b", "--replay", "3")
}

func TestBadInputChangesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok(short("taken", "--evaluations", "60")...)
	if err := os.WriteFile(filepath.Join(u.dir, "file"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	before := u.stored()
	for culprit, args := range map[string][]string{
		`"halfcheeta"`:     {"run", "halfcheeta"},
		`"populaton"`:      short("new", "--set", "populaton=5"),
		`"0.5"`:            short("new", "--trials", "0.5"),
		`"nope"`:           short("new", "--algorithm", "nope"),
		`"taken"`:          short("taken"),
		`"../up"`:          short("../up"),
		`"<b>=1+1"`:        short("<b>=1+1"),
		`name ""`:          short(""),
		`"file"`:           short("new", "--data", "file"),
		`file/below`:       short("new", "--data", "file/below"),
		`"30"`:             short("new", "--until", "30"),
		`--temporal`:       short("new", "--detach"),
		`"nowhere"`:        short("new", "--temporal", "nowhere"),
		`"bucket"`:         short("new", "--store", "bucket"),
		`--workers: "0"`:   short("new", "--workers", "0"),
		`--bogus`:          short("new", "--bogus"),
		`"rnu"`:            {"rnu"},
		`"lst"`:            {"task", "lst"},
		`needs`:            {"status"},
		`"absent"`:         {"resume", "absent"},
		`"gone"`:           {"audit", "gone"},
		`"xml"`:            {"results", "taken", "--format", "xml"},
		`"some"`:           {"audit", "taken", "--replay", "some"},
		`--trials 1`:       {"resume", "taken", "--trials", "1"},
		`--evaluations 10`: {"resume", "taken", "--evaluations", "10"},
		`"out"`:            {"archive", "taken"},
		`import "file"`:    {"import", "file"},
	} {
		p := u.fails(2, culprit, args...)
		if strings.Contains(p.stderr.String(), "Usage:") || p.stdout.String() != "" {
			t.Errorf("evolane %q says more than what is wrong:\n%s%s", args, &p.stdout, &p.stderr)
		}
	}
	u.with("EVOLANE_SIMD=sse").fails(2, `"sse"`, short("new")...)
	u.with("EVOLANE_ALLOW_COMMAND=maybe").fails(2, `"maybe"`, short("new")...)
	u.ok(short("new", "--dry-run")...)
	if !maps.Equal(before, u.stored()) {
		t.Error("something was stored")
	}
}

func TestOfTwoRunsWithOneNameOneStarts(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	first, second := u.start(short("same", "--seed", "1")...), u.start(short("same", "--seed", "2")...)
	<-first.ended
	if first.ProcessState.ExitCode() != 0 {
		first, second = second, first
	}
	u.expect(first, 0)
	u.expect(second, 2, `"same"`)
	if folders, _ := filepath.Glob(filepath.Join(u.dir, "evolane-data", "batches", "*")); len(folders) != 1 {
		t.Errorf("the store has the batches %v", folders)
	}
}

func TestInterruptCancelAndDelete(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot send Ctrl-C there")
	}
	// Temporal puts the folder's name into a URI, and the shell would split it.
	const folder = "my data?#%41"
	u := newUser(t, "EVOLANE_DATA="+folder)
	u.ok(short("bystander", "--evaluations", "60")...)
	wantState := func(want results.State) {
		t.Helper()
		if s := u.status("b"); s.State != want {
			t.Fatalf("the batch is %s, want %s", s.State, want)
		}
	}

	p := u.start(endless("b", "--data", folder)...)
	u.awaitWork(p, "b")
	wantState(results.Running)
	u.fails(1, "is running", "resume", "b")
	u.fails(1, "is running", "delete", "b", "--yes")
	u.ok("audit", "b")
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	u.expect(p, 1, "resume b --data 'my data?#%41'")
	wantState(results.Interrupted)

	p = u.start("resume", "b")
	u.eventually("it runs again", func() bool { return strings.Contains(p.stderr.String(), "Workflow histories") })
	u.ok("cancel", "b")
	wantState("cancelled")
	u.expect(p, 1, "was cancelled")

	p = u.start("resume", "b")
	u.eventually("it runs again", func() bool { return strings.Contains(p.stderr.String(), "Workflow histories") })
	p.kill()
	wantState(results.Interrupted)

	u.expect(u.startWith("n\n", "delete", "b"), 1, "nothing was deleted")
	u.expect(u.startWith("yes\n", "delete", "b"), 0)
	u.fails(2, `"b"`, "status", "b")
	u.ok("audit", "bystander")
	for _, part := range []string{"batches", "temporal"} {
		if left, err := os.ReadDir(filepath.Join(u.dir, folder, part)); err != nil || len(left) != 1 {
			t.Errorf("%s holds %v, want the bystander's alone (%v)", part, left, err)
		}
	}
}

func TestInitGivesAFileThatRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if err := os.WriteFile(filepath.Join(u.dir, "study.yaml"), []byte(u.ok("init", "cartpole-swingup")), 0o666); err != nil {
		t.Fatal(err)
	}
	fromFile := short("file", "--evaluations", "100")
	fromFile[1] = "study.yaml"
	u.ok(fromFile...)
	u.ok(short("preset", "--evaluations", "100")...)
	if u.digest("file") != u.digest("preset") {
		t.Error("the file that init writes is not the preset")
	}
}

func TestTaskStep(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const line = `{"state": [0, 0, 3, 0], "action": [1]}`
	clean := u.expect(u.startWith(line+"\n"+line, "task", "step", "cartpole-swingup"), 0).stdout.String()
	saved := u.expect(u.startWith("\ufeff"+line+"\r\n\r\n"+line+"\r\n", "task", "step", "cartpole-swingup"), 0).stdout.String()
	if strings.Count(clean, `"next_state"`) != 2 || saved != clean {
		t.Errorf("a clean file gives\n%sand one with a byte-order mark and CRLF\n%s", clean, saved)
	}
	for _, wrong := range []string{`{"state": [0], "action": [0]}`, `{"state": [0, 0, null, 0], "action": [0]}`, `[`} {
		u.expect(u.startWith(line+"\n"+wrong, "task", "step", "cartpole-swingup"), 2, "line 2")
	}
}
