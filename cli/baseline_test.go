//go:build integration

package cli

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
)

func TestIntegrationBaselineIsMatchedComparedAndShown(t *testing.T) {
	t.Parallel()
	u := newUser(t, "EVOLANE_ALLOW_COMMAND=true")
	u.copyIn("../examples/process")
	u.copyIn("../examples/program")
	for name, args := range map[string][]string{
		"gym":     {"process/pressure.yaml", "--steps", "1800", "--set", "options.baseline=pi:PressurePI"},
		"program": {"program/steps.yaml", "--steps", "900", "--set", "options.arguments.baseline=true"},
	} {
		var s summary
		u.decode(&s, append([]string{"run", "--name", name, "--algorithm", "sa-dneat", "--set", "episode_budget=0"}, args...)...)
		baseline := s.Verdict.Rival(evolve.Baseline)
		if baseline.Episodes != 10 || math.Abs(*baseline.Lead.Value / *baseline.Value) > 0.01 {
			t.Errorf("%s: the baseline scores %v, and the lead is %v", name, *baseline.Value, *baseline.Lead.Value)
		}
		u.ok("audit", name, "--replay", "all")
		u.with("EVOLANE_ALLOW_COMMAND=false").ok("report", name, "--out", name+"-report")
	}
	for _, file := range []string{"gym-report/trace-info-pressure.csv", "gym-report/trace-action-opening.svg", "gym-report/rivals.csv", "program-report/trace-info-fuel.csv"} {
		if _, err := os.Stat(filepath.Join(u.dir, file)); err != nil {
			t.Error(err)
		}
	}
	u.with("EVOLANE_ALLOW_COMMAND=false").fails(2, "--allow-command", "run", "gym:Pendulum-v1", "--set", "options.baseline=pi:PressurePI")
}
