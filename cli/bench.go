package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/run/bench"
)

type benchFlags struct {
	algorithms, backends []string
	population           int
	least                time.Duration
}

func (a *app) benchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench [TASK|FILE]...",
		Short: "Time tasks, back ends and algorithms on this machine",
		Long: `Time short trials on one core, in CPU time, and store nothing. By default this times every
algorithm on the back end in use and mbeann on the others, for each built-in task but the v5 robots.`,
		Example: "  evolane bench ant-v4 --algorithm mbeann,sa-mbeann",
	}
	var f benchFlags
	cmd.Flags().StringSliceVar(&f.algorithms, "algorithm", nil, "`names` of the algorithms to time")
	cmd.Flags().StringSliceVar(&f.backends, "backend", nil, "`names` of the back ends to time, from "+strings.Join(lanes.Available(), ", "))
	cmd.Flags().IntVar(&f.population, "population", 80, "`number` of genomes in a generation, or 0 for the task's preset")
	cmd.Flags().DurationVar(&f.least, "time", 500*time.Millisecond, "least CPU time of each figure")
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cases, err := a.benchCases(cmd.Context(), args, f)
		if err != nil {
			return wrongInput(err)
		}
		timings := table.Table{Columns: []string{"task", "algorithm", "backend", "steps_per_cpu_second", "evaluations_per_cpu_second"}}
		for i, c := range cases {
			name := c.Task.Spec().Name
			fmt.Fprintf(a.stderr, "%d/%d  %s, %s, %s\n", i+1, len(cases), name, c.Algorithm, c.Backend)
			t, err := c.Time(cmd.Context(), f.least)
			if err != nil {
				return err
			}
			timings.Add(name, c.Algorithm, c.Backend, int(float64(t.Steps)/t.CPU.Seconds()), float64(t.Evaluations)/t.CPU.Seconds())
		}
		return timings.Write(a.stdout, *format)
	}
	return cmd
}

func (a *app) benchCases(ctx context.Context, tasks []string, f benchFlags) ([]bench.Case, error) {
	if f.least <= 0 {
		return nil, fmt.Errorf("--time %v is not positive", f.least)
	}
	pairs, err := f.pairs()
	if err != nil {
		return nil, err
	}
	if len(tasks) == 0 {
		for _, kind := range catalogue.Tasks() {
			if kind.BuiltIn && !strings.HasSuffix(kind.Name, "-v5") {
				tasks = append(tasks, kind.Name)
			}
		}
	}
	var cases []bench.Case
	for _, name := range tasks {
		task, err := a.benchTask(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, c := range pairs {
			c.Task = task
			if err := c.Validate(); err != nil {
				return nil, err
			}
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// pairs returns the algorithms and back ends to time on each task.
func (f benchFlags) pairs() ([]bench.Case, error) {
	active, _ := lanes.Backend()
	backends := f.backends
	if len(backends) == 0 {
		backends = lanes.Available()
		slices.Reverse(backends)
	}
	var pairs []bench.Case
	for _, backend := range backends {
		if !slices.Contains(lanes.Available(), backend) {
			return nil, fmt.Errorf("--backend: %q is not one of this CPU's, which are %s", backend, strings.Join(lanes.Available(), ", "))
		}
		algorithms := f.algorithms
		for _, algorithm := range registry.Algorithms() {
			if len(f.algorithms) == 0 && (backend == active || len(f.backends) > 0 || algorithm.Name == "mbeann") {
				algorithms = append(algorithms, algorithm.Name)
			}
		}
		for _, algorithm := range algorithms {
			pairs = append(pairs, bench.Case{Algorithm: algorithm, Backend: backend, Population: f.population})
		}
	}
	return pairs, nil
}

func (a *app) benchTask(ctx context.Context, taskOrFile string) (envs.Task, error) {
	e, _, err := settings.Load(ctx, settings.Input{TaskOrFile: taskOrFile, Environ: os.Environ(), Access: a.access, Champion: a.bestController})
	if err != nil {
		return nil, err
	}
	if catalogue.StartsProgram(e) {
		return nil, fmt.Errorf("task %q runs in other processes, whose time is not counted here: time it with run --dry-run", e.Task.Name)
	}
	return catalogue.OpenTask(ctx, e.Task, a.access)
}
