package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/text/table"
)

func (a *app) taskCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List the tasks", Args: takes()}
	format := formatFlag(list)
	list.RunE = func(*cobra.Command, []string) error {
		tasks := table.Table{Columns: []string{"name", "summary"}}
		for _, kind := range catalogue.Tasks() {
			tasks.Add(kind.Name, kind.Summary)
		}
		return tasks.Write(a.stdout, *format)
	}
	step := &cobra.Command{
		Use:   "step TASK|FILE",
		Short: "Take single steps of a task, to hold it against another implementation",
		Long: `Read JSON lines {"state": […], "action": […]} from standard input, and for each write
{"next_state", "observation", "reward", "terminated"}.`,
		Args: takes("a task or an experiment file"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.step(cmd.Context(), args[0]) },
	}
	cmd := &cobra.Command{
		Use: "task", Short: "List the tasks, or step one", Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(list, step)
	return cmd
}

const longestStepLine = 1 << 20

func (a *app) step(ctx context.Context, taskOrFile string) error {
	a.trustTyped(taskOrFile)
	loaded, err := settings.Open(ctx, settings.Input{TaskOrFile: taskOrFile, Environ: os.Environ(), Access: a.access, Champion: a.bestController})
	if err != nil {
		return wrongInput(err)
	}
	probe, ok := envs.As[envs.Probe](loaded.Task)
	if !ok {
		return wrongInput(fmt.Errorf("the state of task %q is not a plain vector, so it cannot be stepped from one", loaded.Experiment.Task.Name))
	}
	// Reading cannot be cancelled, so it happens where Ctrl-C need not wait for it.
	ended := make(chan error, 1)
	go func() { ended <- a.stepLines(probe) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *app) stepLines(probe envs.Probe) error {
	lines := bufio.NewScanner(transform.NewReader(a.stdin, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestStepLine)
	out := json.NewEncoder(a.stdout)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		transition, err := stepLine(probe, lines.Bytes())
		if err != nil {
			return wrongInput(fmt.Errorf("line %d: %w", number, err))
		}
		if err := out.Encode(transition); err != nil {
			return fmt.Errorf("the step of line %d: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return wrongInput(fmt.Errorf("line %d: %w (a line has at most %d bytes)", number, err, longestStepLine))
	}
	return nil
}

func stepLine(probe envs.Probe, line []byte) (envs.Transition, error) {
	// A null would otherwise be read as 0.
	var in struct{ State, Action []*float64 }
	if err := json.Unmarshal(line, &in); err != nil {
		return envs.Transition{}, fmt.Errorf(`not of the form {"state": [numbers], "action": [numbers]}: %w`, err)
	}
	var numbers []float64
	for _, number := range slices.Concat(in.State, in.Action) {
		if number == nil {
			return envs.Transition{}, errors.New("null is not a number")
		}
		numbers = append(numbers, *number)
	}
	return probe.StepFrom(numbers[:len(in.State):len(in.State)], numbers[len(in.State):])
}
