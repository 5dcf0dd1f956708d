package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/acceptance"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report"
	"github.com/evolane/evolane/rollout"
)

// sweptEpisodes are played at each point by default.
const sweptEpisodes = 20

// sweep tests a controller and the baseline at each point of a grid.
func (a *app) sweep(ctx context.Context, s subject, o evaluateOptions, format table.Format) error {
	grid, err := settings.Grid(s.Experiment, o.sweep)
	if err == nil && o.report != "" {
		err = report.CheckFolder(o.report)
	}
	if err != nil {
		return wrongInput(err)
	}
	// Every point is opened before any is played, so that a wrong value costs no episode.
	points := make([]subject, len(grid.Points))
	for i := range points {
		if points[i], err = a.openPoint(ctx, s, grid, i, o); err != nil {
			return wrongInput(atPoint(grid, i, err))
		}
	}
	test := &acceptance.Test{Grid: grid, Gauge: acceptance.NewGauge(s.Spec, s.SetPoints, o.bands)}
	for i, point := range points {
		if len(points) > 1 {
			fmt.Fprintf(a.stderr, "Point %d of %d: %s\n", i+1, len(points), table.ForPeople(grid.Describe(i)))
		}
		if err := a.playPoint(ctx, point, o, test); err != nil {
			return atPoint(grid, i, err)
		}
	}
	if err := a.printTest(test, format); err != nil || o.report == "" {
		return err
	}
	return a.reportTest(ctx, s, test, o.report)
}

func atPoint(grid experiment.Grid, i int, err error) error {
	if len(grid.Keys) == 0 {
		return err
	}
	return fmt.Errorf("at %s: %w", table.ForPeople(grid.Describe(i)), err)
}

func (a *app) openPoint(ctx context.Context, s subject, grid experiment.Grid, i int, o evaluateOptions) (point subject, err error) {
	point = s
	if point.Task = grid.Points[i].Task; len(grid.Keys) > 0 {
		if err := a.reopen(ctx, &point); err != nil {
			return point, err
		}
	}
	if point.Problem.Baseline != s.Problem.Baseline {
		return point, errors.New("the task has a baseline at some points only: give it one with --set")
	}
	_, err = o.requests(point)
	return point, err
}

// playPoint counts a crash as a failed episode, since a grid is meant to reach where things break.
func (a *app) playPoint(ctx context.Context, s subject, o evaluateOptions, test *acceptance.Test) error {
	requests, err := o.requests(s)
	if err != nil {
		return err
	}
	s.Simulator.OnFailure, s.Simulator.MaxFailureRate = rollout.Worst, 1
	runner := rollout.New(s.opened, a.pool, s.Simulator)
	defer a.closeRunner(runner)
	sides := make([][]evolve.Result, 1)
	if sides[0], err = a.play(ctx, runner, requests); err == nil && s.Problem.Baseline {
		sides = append(sides, nil)
		sides[1], err = a.play(ctx, runner, heldout.Requests(s.Problem, evolve.Baseline, requests))
	}
	if err != nil {
		return err
	}
	if crash := runner.LastFailure(); crash != nil {
		a.warn("the simulator failed: " + crash.Error())
	}
	return wrongInput(test.Add(s.Problem, requests, sides...))
}

// printTest gives a program all figures, and a person the answer first.
func (a *app) printTest(test *acceptance.Test, format table.Format) error {
	for _, key := range test.IdleKeys() {
		a.warn(fmt.Sprintf("every value of %q gave the same scores. Is it misspelt, or does the simulator read it only when it is made?", key))
	}
	if format != table.Text {
		return test.Table().Write(a.stdout, format)
	}
	for _, finding := range test.Findings() {
		fmt.Fprintln(a.stdout, wrap(finding))
	}
	for _, t := range []table.Table{test.Brief(), test.WorstCases()} {
		fmt.Fprintln(a.stdout)
		if err := t.Write(a.stdout, format); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) reportTest(ctx context.Context, s subject, test *acceptance.Test, folder string) error {
	facts := []report.Fact{
		{Name: "Task", Value: s.Spec.Name},
		{Name: "Seed", Value: fmt.Sprint(s.Seed)},
		{Name: "Network's hash", Value: fmt.Sprintf("%x", s.controller.Genome.Hash())},
	}
	for _, limit := range s.Spec.Limits {
		facts = append(facts, report.Fact{Name: "Limit " + limit.Name, Value: limit.Condition})
	}
	for _, loop := range test.Gauge.Loops {
		facts = append(facts, report.Fact{Name: "Loop", Value: fmt.Sprintf("%s follows %s, and has settled within %s", loop.Measurement, loop.SetPoint, test.Gauge.Band(loop))})
	}
	r, err := report.Acceptance(s.title, s.controller, test, facts)
	if err == nil {
		err = r.Write(ctx, folder)
	}
	if errors.Is(err, report.ErrFolder) {
		return wrongInput(err)
	} else if err == nil {
		fmt.Fprintln(a.stderr, "Report:", filepath.Join(folder, report.PageName))
	}
	return err
}

// parseBands reads "measurement=width" pairs. With one loop, the width alone will do.
func parseBands(flags []string, setPoints experiment.SetPoints) (map[string]float64, error) {
	bands := map[string]float64{}
	for _, flag := range flags {
		at := strings.LastIndex(flag, "=")
		name := strings.TrimSpace(flag[:max(at, 0)])
		if at < 0 && len(setPoints) == 1 {
			name = setPoints.Loops()[0].Measurement
		}
		width, err := settings.ParseNumber(strings.TrimSpace(flag[at+1:]))
		if _, paired := setPoints[name]; !paired {
			return nil, fmt.Errorf("--band %q: write measurement=width, with a measurement that the setting set_points names", flag)
		} else if err != nil || width <= 0 {
			return nil, fmt.Errorf("--band %q: the width must be a number above 0, in the measurement's unit", flag)
		}
		bands[name] = width
	}
	return bands, nil
}

// cutSeeds shows each episode by the seed that its simulator gets.
func cutSeeds(task envs.Task, requests []evolve.Request) {
	if cutter, ok := envs.As[envs.SeedCutter](task); ok {
		for i := range requests {
			requests[i].Seed = cutter.CutSeed(requests[i].Seed)
		}
	}
}
