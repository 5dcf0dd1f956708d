//go:build integration && linux

package cli

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
)

// The steps of docs/logs.md.
func TestIntegrationFromLogsToACFileAndOnToASimulator(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.copyIn("../examples/logs")
	u.copyIn("../examples/process")
	var s summary
	u.decode(&s, "run", "logs/heater.yaml", "--name", "heater")
	if v := s.Verdict; !strings.HasPrefix(v.Warning, "These scores are a model's") || *v.Rival(evolve.Baseline).Lead.Value <= 0 {
		t.Errorf("the verdict has the lead %v, and opens with %q", *v.Rival(evolve.Baseline).Lead.Value, v.Warning)
	}
	u.ok("export", "heater", "--out", "heater.c", "--precision", "float32")
	u.expect(u.startProgram("", "cc", "-Wall", "-Werror", "-c", "heater.c"), 0)

	u.ok("export", "heater", "--out", "heater.json")
	mean := func(more ...string) float64 {
		var scores []struct{ Mean float64 }
		u.decode(&scores, append([]string{"evaluate", "heater.json", "process/deadtime.yaml", "--allow-command", "--episodes", "20"}, more...)...)
		return scores[0].Mean
	}
	if own, pid := mean(), mean("--baseline"); own < 0.9*pid {
		t.Errorf("on the true plant it scores %v, and the PID %v", own, pid)
	}

	// Without a baseline the first episode would be at random.
	plant := []string{"run", "gym:plants:DeadTime-v0", "--set", "options.directory=process", "--evaluations", "1", "--set", "learner.effort=0.2", "--held-out", "5"}
	u.decode(&s, append(plant, "--name", "first", "--set", "experience={files: logs/heater.csv, reward: -abs(temperature - set_point)}")...)
	if score := *s.Verdict.HeldOut.Value; score < -400 {
		t.Errorf("after one episode it scores %v", score)
	}
	u.ok(append(plant, "--name", "second", "--set", "experience=batch:first", "--set", "learner.effort=0.01")...)
	u.ok("audit", "second", "--replay", "all", "--allow-command")
	u.fails(2, "holds no episode step by step", append(plant, "--set", "experience=batch:heater")...)
}

func TestIntegrationLogsAreHashedAndCopiedOnlyIfAsked(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.copyIn("../examples/logs")
	file := filepath.Join(u.dir, "logs", "heater.csv")
	logs, err := os.ReadFile(file)
	check(t, err)
	run := []string{"run", "logs/heater.yaml", "--set", "learner.effort=0.01"}
	u.ok(append(run, "--name", "whole", "--evaluations", "2")...)
	u.ok(append(run, "--name", "resumed", "--evaluations", "1")...)
	u.ok("resume", "resumed", "--evaluations", "2")
	if audit := u.ok("audit", "resumed", "--replay", "all", "--expect", u.digest("whole")); !strings.Contains(audit, string(artifacts.Sum(logs))) {
		t.Errorf("the audit lacks the logs' hash:\n%s", audit)
	}

	check(t, filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.Contains(filepath.Base(filepath.Dir(path))+entry.Name(), string(artifacts.Sum(logs))) {
			t.Errorf("%s is a copy of the logs", path)
		}
		return err
	}))
	u.expect(u.start("archive", "whole", "--out", "without.zip"), 0, "does not carry heater.csv")
	u.ok("archive", "whole", "--out", "with.zip", "--include", "heater.csv")

	check(t, os.WriteFile(file, bytes.Replace(logs, []byte("57.3672"), []byte("57.4"), 1), 0o600))
	u.fails(1, "What differs is heater.csv", "resume", "whole", "--evaluations", "3")
	check(t, os.Remove(file))
	u.ok("report", "whole", "--out", "report")
	u.ok("export", "whole", "--out", "heater.c", "--force")
	other := newUser(t)
	other.ok("import", filepath.Join(u.dir, "with.zip"))
	other.ok("audit", "whole", "--replay", "all", "--stored-files", "--allow-command")
}

func (l lab) workersReadTheLogs(t *testing.T) {
	path, err := filepath.Abs("../examples/logs/heater.yaml")
	check(t, err)
	args := []string{"run", path, "--name", "logs", "--trials", "2", "--evaluations", "2", "--set", "learner.effort=0.01"}
	first, second := l.member(t).worker(), l.member(t).worker()
	l.member(t).ok(detached(args)...)
	first.awaitDigest("logs", alone(t, args), second)
}
