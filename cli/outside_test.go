//go:build integration

package cli

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/examples/go/docking"
	"github.com/evolane/evolane/read/results"
)

func (u *user) copyIn(folder string) {
	u.t.Helper()
	if err := os.CopyFS(filepath.Join(u.dir, filepath.Base(folder)), os.DirFS(folder)); err != nil {
		u.t.Fatal(err)
	}
}

func TestIntegrationGymCartPoleIsSolvedWithOneDigest(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.ok("run", "gym:CartPole-v1", "--name", "whole", "--algorithm", "sa-mbeann-plus", "--evaluations", "600", "--workers", "1")
	u.ok("export", "whole", "--out", "champion.json")
	if score := u.evaluated("champion.json", "gym:CartPole-v1", "--episodes", "100", "--seed", "2"); score.Mean < 475 {
		t.Errorf("the champion scores %+v, and 475 solves the task", score)
	}

	killed := u.start("run", "gym:CartPole-v1", "--name", "killed", "--algorithm", "sa-mbeann-plus", "--evaluations", "600", "--workers", "3")
	u.awaitWork(killed, "killed")
	killed.kill()
	if u.status("killed").Digest != "" {
		t.Fatal("the batch finished before the kill")
	}
	u.ok("resume", "killed", "--workers", "2")
	if u.digest("whole") != u.digest("killed") {
		t.Error("workers or a kill changed the digest")
	}
	u.ok("audit", "killed", "--replay", "3")
}

// learned is a fair score on the examples' task, where doing nothing scores about −60.
const learned = -25

func TestIntegrationOutsideExamples(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.copyIn("../examples/gymnasium")
	u.copyIn("../examples/program")
	scores := map[string]float64{}
	for name, file := range map[string]string{"gym": "gymnasium/experiment.yaml", "steps": "program/steps.yaml", "episodes": "program/episodes.yaml"} {
		u.fails(2, "--allow-command", "run", file)
		u.ok("run", file, "--name", name, "--allow-command")
		if scores[name] = *u.onlyTrial(name).HeldOut; scores[name] < learned {
			t.Errorf("%s scores %v", file, scores[name])
		}
		u.fails(2, "--allow-command", "audit", name, "--replay", "2")
		u.fails(2, "--allow-command", "resume", name, "--evaluations", "700")
		u.ok("audit", name, "--replay", "2", "--allow-command")
		u.ok("report", name, "--out", name+"-report")
	}
	u.ok("export", "steps", "--out", "steps.json")
	if got := u.evaluated("steps.json", "program/episodes.yaml", "--allow-command").Mean; math.Abs(got-scores["steps"]) > 1e-9 {
		t.Errorf("a network scores %v step by step, and %v where the program runs it", scores["steps"], got)
	}

	u.dir = filepath.Join(u.dir, "gymnasium")
	u.ok("run", "gym:docking:Docking-v0", "--name", "typed", "--algorithm", "dneat,sa-neat", "--evaluations", "50")
	source, _ := os.ReadFile(filepath.Join(u.dir, "docking.py"))
	if err := os.WriteFile(filepath.Join(u.dir, "docking.py"), []byte(strings.Replace(string(source), "=60)", `=60, kwargs={"mass": 3})`, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	u.expect(u.start("resume", "typed", "--evaluations", "200", "--allow-command"), 1, "software docking was", `argument mass was "" and is "3"`)
}

func TestIntegrationGoExamplesAgree(t *testing.T) {
	t.Parallel()
	want, err := evolane.Evolve(t.Context(), docking.Task(), evolane.Options{Evaluations: 15, Seed: 1})
	if err != nil || want.HeldOut < learned {
		t.Fatalf("the task scores %v: %v", want.HeldOut, err)
	}
	for _, args := range [][]string{{"../examples/go/library"}, {"../examples/go/command", "run", "docking", "--evaluations", "15", "--data", t.TempDir()}} {
		if printed, err := exec.Command("go", append([]string{"run"}, args...)...).CombinedOutput(); err != nil || !strings.Contains(string(printed), want.Digest[:12]) {
			t.Errorf("%s does not reach the digest %s (%v):\n%s", args[0], want.Digest, err, printed)
		}
	}
}

// moody returns the arguments of a batch on testdata/moody.py, which logs to the user's folder.
func moody(t *testing.T, name, arguments string, more ...string) []string {
	script, err := filepath.Abs("testdata/moody.py")
	if err != nil {
		t.Fatal(err)
	}
	return append([]string{
		"run", "program", "--name", name, "--algorithm", "sa-mbeann", "--evaluations", "200", "--workers", "2", "--set", "population=20",
		"--set", fmt.Sprintf("options.command=[python3, %q]", script), "--set", "options.arguments=" + arguments,
	}, more...)
}

// answers returns what moody.py has answered for each seed, in order.
func (u *user) answers() map[uint64][]float64 {
	log, _ := os.ReadFile(filepath.Join(u.dir, "answers.log"))
	answers := map[uint64][]float64{}
	for line := range strings.Lines(string(log)) {
		var seed uint64
		var fitness float64
		if _, err := fmt.Sscan(line, &seed, &fitness); err == nil {
			answers[seed] = append(answers[seed], fitness)
		}
	}
	return answers
}

// killInMidEpisode holds moody.py up, and kills evolane once it has stored all answers but the survey's.
func (u *user) killInMidEpisode(p *process, name string) {
	u.t.Helper()
	hold := filepath.Join(u.dir, "hold")
	if err := os.WriteFile(hold, nil, 0o600); err != nil {
		u.t.Fatal(err)
	}
	defer os.Remove(hold)
	u.eventually("each episode that has ended is stored", func() bool {
		stored := u.status(name).Trials[0].Evaluations
		_ = filepath.WalkDir(u.dir, func(path string, _ fs.DirEntry, _ error) error {
			if journalEntry.MatchString(filepath.ToSlash(path)) {
				stored++
			}
			return nil
		})
		return stored >= len(u.answers())-2
	})
	p.kill()
}

var journalEntry = regexp.MustCompile(`/episodes/.*/[0-9a-f]{64}$`)

func TestIntegrationNoisySimulatorSurvivesKills(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := u.start(moody(t, "noisy", "{noise: 1, seconds: 0.04}")...)
	kills := []int{12, 50, 95}
	for _, answered := range kills {
		u.eventually("episodes have run", func() bool { return len(u.answers()) >= answered || p.hasEnded() })
		u.killInMidEpisode(p, "noisy")
		if answered == kills[0] && !strings.Contains(p.stderr.String(), "does not repeat itself") {
			t.Fatalf("no warning of noise:\n%s", &p.stderr)
		}
		p = u.start("resume", "noisy", "--workers", "2", "--allow-command")
	}
	u.expect(p, 0)

	b, err := results.Load(t.Context(), store.Files(filepath.Join(u.dir, "evolane-data")), "noisy")
	if err != nil {
		t.Fatal(err)
	}
	steps, err := b.Log(t.Context(), b.Trials[0])
	answers, logged, repeated := u.answers(), 0, 0
	for _, step := range steps {
		for _, entry := range step.Entries {
			// An episode runs again only if its answer was not stored, so the last one is the first stored.
			given := answers[entry.Seed&math.MaxInt32]
			if logged, repeated = logged+1, repeated+len(given)-1; len(given) == 0 || given[len(given)-1] != entry.Fitness {
				t.Errorf("evaluation %d has %v, and the simulator gave %v", entry.Number, entry.Fitness, given)
			}
		}
	}
	if err != nil || logged < 200 || repeated > 2*len(kills) {
		t.Errorf("%d of %d episodes ran twice, though at most 2 were in flight at each kill (%v)", repeated, logged, err)
	}

	if report := u.ok("audit", "noisy", "--replay", "all", "--allow-command", "--workers", "8"); !strings.Contains(report, "spread") {
		t.Errorf("the audit gives no spread:\n%s", report)
	}
	upgraded := u.with("GEARS=2")
	upgraded.fails(3, `gears was "1" and is "2"`, "audit", "noisy", "--replay", "1", "--allow-command")
	upgraded.fails(1, `gears was "1" and is "2"`, "resume", "noisy", "--evaluations", "300", "--allow-command")
}

func TestIntegrationCrashingSimulator(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const fragile = "{breaks_above: 0.5}"
	u.expect(u.start(moody(t, "stops", fragile)...), 1, "RuntimeError: the gearbox broke", "failed 3 times")

	worst := []string{"--evaluations", "40", "--set", "simulator.on_failure=worst", "--set", "simulator.retries=0"}
	u.ok(moody(t, "goes-on", fragile, worst...)...)
	var rows []struct{ Failures, Best float64 }
	if u.decode(&rows, "results", "goes-on"); rows[0].Failures == 0 || rows[0].Best > 0.5 {
		t.Errorf("got %+v", rows[0])
	}
	u.ok("audit", "goes-on", "--replay", "all", "--allow-command")
	u.expect(u.start(moody(t, "hopeless", "{breaks_above: -99}", worst...)...), 1, "max_failure_rate", "the gearbox broke")
}
