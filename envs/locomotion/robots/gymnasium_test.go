//go:build integration

package robots

import (
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/envs/locomotion"
	"github.com/evolane/evolane/exact/rng"
)

func gymnasium[Row any](t *testing.T, kind string, r Robot, count int) []Row {
	t.Helper()
	command := exec.CommandContext(t.Context(), os.Getenv("EVOLANE_PYTHON"), "testdata/rows.py", kind, r.Name, strconv.Itoa(count))
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("EVOLANE_PYTHON must name a Python with gymnasium and MuJoCo 3.3.2: %v", err)
	}
	return envtest.Parse[Row](t, output)
}

func eachV5(t *testing.T, test func(t *testing.T, r Robot)) {
	for _, r := range All() {
		if strings.HasSuffix(r.Name, "-v5") {
			t.Run(r.Name, func(t *testing.T) { test(t, r) })
		}
	}
}

func TestIntegrationStepsMatchGymnasiumOnBothEngines(t *testing.T) {
	eachV5(t, func(t *testing.T, r Robot) {
		steps := gymnasium[envtest.Step](t, "steps", r, 100)
		envtest.MatchSteps(t, r.Task(), steps, 1e-8)
		converged := strings.Replace(r.XML, "<option", `<option tolerance="0"`, 1)
		task, err := locomotion.OnMuJoCo(t.Context(), r.Name, os.Getenv("EVOLANE_PYTHON"), locomotion.Source{XML: converged}, r.Rules)
		if err != nil {
			t.Fatal(err)
		}
		envtest.MatchSteps(t, task, steps, 1e-8)
	})
}

func TestIntegrationStartsAndBoundsAreGymnasiums(t *testing.T) {
	type start struct {
		State, Low, High []float64
		Steps            int
	}
	eachV5(t, func(t *testing.T, r Robot) {
		const count = 2000
		task, random, theirs := vectored.Of(r.Task()), rng.Key(1).Stream(), gymnasium[start](t, "starts", r, count)
		spec, want := task.Spec(), theirs[0]
		if gap := max(envtest.Gap(spec.Actions.Low, want.Low), envtest.Gap(spec.Actions.High, want.High)); gap > 1e-7 || spec.MaxSteps != want.Steps {
			t.Errorf("the task is %+v, and Gymnasium's %+v", spec, want)
		}
		moments := func(i int, state func(n int) []float64) (mean, sd float64) {
			for n := range count {
				x := state(n)[i]
				mean, sd = mean+x/count, sd+x*x/count
			}
			return mean, math.Sqrt(max(0, sd-mean*mean))
		}
		for i := range task.Public {
			mean, sd := moments(i, func(int) []float64 { return task.Start(&random) })
			wantMean, wantSD := moments(i, func(n int) []float64 { return theirs[n].State })
			// Both bounds are about five standard errors.
			if math.Abs(mean-wantMean) > 0.15*wantSD || math.Abs(sd-wantSD) > 0.1*wantSD {
				t.Errorf("value %d starts at %g ± %g, and in Gymnasium at %g ± %g", i, mean, sd, wantMean, wantSD)
			}
		}
	})
}
