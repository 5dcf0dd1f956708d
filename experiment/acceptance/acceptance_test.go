package acceptance

import (
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/table"
)

// episode holds its level, which only info shows, at some error from the second step on.
func episode(fitness, miss float64) evolve.Result {
	const steps = 10
	series := func(name string, x float64) []evolve.Series {
		return []evolve.Series{{Name: name, Values: slices.Repeat([]float64{x}, steps)}}
	}
	trace := &evolve.Trace{Observations: series("wanted", 1), Actions: series("valve", 0), Info: series("level", 1+miss)}
	return evolve.Result{Fitness: fitness, Steps: steps, Trace: trace, Safety: &evolve.Safety{Excess: []float64{-1}}}
}

func TestWorstCasesAndFindings(t *testing.T) {
	spec := envs.Spec{
		Observations: 1, MaxSteps: 10, Actions: envs.ActionSpace{Low: []float64{0}, High: []float64{1}}, Limits: []envs.Limit{{Name: "spill"}},
		Names: envs.Names{Observations: []string{"wanted"}, Actions: []string{"valve"}},
	}
	test := Test{
		Grid:  experiment.Grid{Keys: []string{"options.parameters.mass"}, Points: []experiment.Point{{Values: []string{"-1"}}, {Values: []string{"=2"}}}},
		Gauge: NewGauge(spec, experiment.SetPoints{"info.level": "wanted"}, map[string]float64{"info.level": 0.3}),
	}
	spill, crash := episode(9, 0.25), evolve.Result{Fitness: evolve.FailedFitness, Failed: true}
	spill.Safety, spill.Steps, spill.BadInputs = &evolve.Safety{Violations: 1, Excess: []float64{2}}, 7, 3
	requests := []evolve.Request{{Seed: 11}, {Seed: 12}}
	for _, sides := range [][][]evolve.Result{
		{{episode(-5, 0.5), episode(1, 0)}, {episode(0, 0), episode(0, 0)}},
		{{episode(1, 0), spill}, {crash, crash}},
	} {
		if err := test.Add(evolve.ProblemOf(spec, true), requests, sides...); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	for _, rows := range []table.Table{test.Brief(), test.WorstCases(), test.Table()} {
		if err := rows.Write(&out, table.CSV); err != nil {
			t.Fatal(err)
		}
	}
	out.WriteString(strings.Join(test.Findings(), "\n"))
	for _, want := range []string{
		"mass,controller,failures,violations,early_ends,bad_inputs,score,outcome,offset,overshoot,settling,unsettled,travel\n-1,controller,0,0,0,0,-2,undecided,0.25,0,5,1,0\n",
		"'=2,baseline,2,0,0,0,,,,,,,\n",
		// A violation ranks below any score, and a failure below that.
		"score,controller,9,'=2,12\nscore,baseline,failed,'=2,11\noffset,controller,0.5,-1,11\n",
		"worst_offset.info.level,seed_offset.info.level",
		"passed a limit in 1 of 4 episodes at 1 point (mass==2), and the baseline in 0.",
		"failed in 0 of 4 episodes, and the baseline in 2.",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
	test.Gauge.Loops[0].Measurement = "info.levle"
	if _, err := test.Gauge.Measure(spill); err == nil || !strings.Contains(err.Error(), `did you mean "info.level"`) {
		t.Error(err)
	}
}
