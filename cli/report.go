package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/report"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report NAME...",
		Short: "Write a page with figures, tables and tests",
		Long: `Write index.html, which needs no network, with each figure beside it as SVG and PDF and
each table as CSV and LaTeX. Batches may be unfinished. Trials of several batches are
pooled only where their settings agree, and are compared at a budget that all have reached.`,
		Example: "  evolane report first --out first-report\n  evolane report first second --out both --baseline neat",
		Args: func(cmd *cobra.Command, names []string) error {
			return takes(aName)(cmd, names[:min(1, len(names))])
		},
	}
	out := cmd.Flags().String("out", "", "`folder` to write to (default NAME-report); an earlier report in it is replaced")
	baseline := cmd.Flags().String("baseline", "", "`label` of the variant that others are held against (default the first)")
	at := atEvaluationsFlag(cmd, "compare the trials as they stood at this `budget`, and test their controllers of that time")
	include := includeFlag(cmd, "a setting's text")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if *out == "" {
			*out = names[0] + "-report"
		}
		budget, err := at()
		if err != nil {
			return err
		}
		return a.writeReport(cmd.Context(), names, report.Options{Baseline: *baseline, Folder: *out, Include: *include}, budget)
	}
	return cmd
}

func (a *app) writeReport(ctx context.Context, names []string, options report.Options, budget int) error {
	folder := options.Folder
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return wrongInput(fmt.Errorf("--out %q is not a folder", folder))
	}
	var batches []*results.Batch
	var stored []*artifacts.Batch
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		b, err := a.load(ctx, name)
		if err != nil {
			return err
		}
		batches, stored = append(batches, b), append(stored, b.Stored)
	}
	if err := checkIncluded(options.Include, nil, stored...); err != nil {
		return err
	}
	s, err := a.study(ctx, batches, budget)
	if err != nil {
		return err
	}
	if err := s.CheckBaseline(options.Baseline); err != nil {
		return wrongInput(fmt.Errorf("--baseline: %w", err))
	}
	options.Data, options.Shell = a.data, withoutHosts(a.shell())
	r, err := report.Build(ctx, s, options)
	if err != nil {
		return err
	}
	if err := r.Write(ctx, folder); errors.Is(err, report.ErrFolder) {
		return wrongInput(err)
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.stdout, filepath.Join(folder, report.PageName))
	return err
}

// study compares batches at a budget of evaluations, or at their common one if that is 0.
func (a *app) study(ctx context.Context, batches []*results.Batch, budget int) (*study.Study, error) {
	if budget == 0 {
		return study.Load(ctx, batches, nil)
	}
	s, err := study.LoadAt(ctx, batches, budget, func(b *results.Batch, trials []results.Trial) ([]results.Trial, error) {
		some := *b
		some.Trials = trials
		return a.trialsAt(ctx, &some, resultsOptions{budget: budget})
	})
	if errors.Is(err, study.ErrNotReached) {
		err = wrongInput(fmt.Errorf("--at-evaluations %d: %w", budget, err))
	}
	return s, err
}

// shell spells the commands on a page, which is read in another terminal than this one.
func (a *app) shell() report.Shell {
	directory, _ := os.Getwd() // Without it, the commands still work from here.
	return report.Shell{Directory: directory, Command: func(runs *results.Batch, args ...string) string {
		args = slices.Concat(args, a.placesFromVariables())
		if runs != nil {
			return a.commandOn(runs.Stored, args...)
		}
		return a.command(args...)
	}}
}

// withoutHosts leaves the servers' addresses to the reader's variables.
func withoutHosts(shell report.Shell) report.Shell {
	spell := shell.Command
	shell.Command = func(runs *results.Batch, args ...string) string {
		return hostFlag.ReplaceAllString(spell(runs, args...), "")
	}
	return shell
}

var hostFlag = regexp.MustCompile(` --(s3-endpoint|temporal|temporal-ui|temporal-namespace) \S+`)

// placesFromVariables returns flags for the variables that say where the batches are.
func (a *app) placesFromVariables() (flags []string) {
	for _, name := range []string{"data", "store", "s3-endpoint", "temporal"} {
		if value := os.Getenv(variableOf(name)); value != "" && !slices.Contains(a.given, "--"+name) {
			flags = append(flags, "--"+name, value)
		}
	}
	return flags
}
