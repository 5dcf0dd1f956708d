package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/replay/monitor"
)

type auditOptions struct {
	// steps is −1 for no replay.
	steps  int
	expect string
	// storedFiles replays on the batch's copies of its simulator's files.
	storedFiles bool
}

// Sixteen digits are too many to match by trying.
var digestForm = regexp.MustCompile(`^[0-9a-f]{16,64}$`)

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit NAME",
		Short: "Verify a batch, print where it came from, and recompute it",
		Long: `Verify every record, object and hash chain of a batch, and print its provenance.
--replay also recomputes steps, each trial's best fitness and all held-out scores, and
compares bits. Only "--replay all" proves the whole result.

Exit 1 names what is damaged or does not reproduce. Exit 3 says that the batch is
intact, but that a replay needs another build, or the simulator as it was.`,
		Args: takes(aName),
	}
	format := formatFlag(cmd, table.Text, table.JSON)
	replay := cmd.Flags().String("replay", "", "recompute `N|all` steps, drawn at random")
	expect := cmd.Flags().String("expect", "", "fail unless the batch has this published `digest`, or one that starts so")
	storedFiles := cmd.Flags().Bool(strings.TrimLeft(storedFilesFlag, "-"), false, "replay on the batch's own copies of its simulator's files")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o := auditOptions{steps: -1, expect: strings.ToLower(strings.TrimSpace(*expect)), storedFiles: *storedFiles}
		var err error
		if *replay == "all" {
			o.steps = audit.All
		} else if cmd.Flags().Changed("replay") {
			if o.steps, err = settings.ParseCount(*replay); err != nil {
				return wrongInput(fmt.Errorf(`--replay: %q is not "all" or a number of steps`, *replay))
			}
		}
		if o.storedFiles && o.steps < 0 {
			return wrongInput(errors.New(storedFilesFlag + " needs --replay"))
		}
		if cmd.Flags().Changed("expect") && !digestForm.MatchString(o.expect) {
			return wrongInput(fmt.Errorf("--expect: %q is not a digest, or at least its first 16 hex digits", *expect))
		}
		b, report, err := a.audit(cmd.Context(), args[0], o)
		if report == nil {
			return err
		}
		if *format == table.JSON {
			err = errors.Join(err, a.printJSON(report))
		} else {
			err = errors.Join(err, a.printAudit(b, report))
		}
		if problem := report.Err(); problem != nil {
			return fmt.Errorf("batch %q fails its audit: %w", args[0], problem)
		}
		return err
	}
	return cmd
}

// audit returns a report also with the error that kept it from being replayed.
// The batch is nil if its manifest cannot be read.
func (a *app) audit(ctx context.Context, name string, o auditOptions) (*artifacts.Batch, *audit.Report, error) {
	s, err := a.openStore(ctx)
	if err != nil {
		return nil, nil, err
	}
	b, err := artifacts.Open(ctx, s, name)
	if errors.Is(err, artifacts.ErrNoBatch) {
		if lost := artifacts.FindLostManifest(ctx, s, name); lost != nil {
			err = lost
		}
	}
	if artifacts.IsDamage(err) {
		return nil, &audit.Report{Name: name, Problems: []string{err.Error()}}, nil
	} else if err != nil {
		return nil, nil, err
	}
	report, err := audit.Verify(ctx, b)
	if isMismatch(err) {
		return nil, nil, exitError{fmt.Errorf("batch %q cannot be audited here: %w", name, err), 3}
	} else if err != nil {
		return nil, nil, err
	}
	if report.Digest == "" {
		if now, err := results.Read(ctx, b); err == nil && now.Digest() == "" && now.State(a.data) != results.Running {
			report.CheckEnded()
		}
	}
	switch {
	case o.expect == "" || report.Err() != nil || strings.HasPrefix(string(report.Digest), o.expect):
	case report.Digest == "":
		report.Problems = append(report.Problems, strings.Join(append([]string{"it has not finished, so it has no digest to match " + o.expect}, report.Warnings...), ": "))
	default:
		report.Problems = append(report.Problems, fmt.Sprintf("its digest is %s, not the expected %s: its settings, trials or results are others", report.Digest, o.expect))
	}
	if o.steps < 0 || len(report.Problems) > 0 {
		return b, report, nil
	}

	err = a.recompute(ctx, b, report, o)
	if isMismatch(err) {
		err = fmt.Errorf("batch %q is intact, but cannot be replayed here: %w", name, err)
		if !o.storedFiles && len(copiesOf(b)) > 0 {
			err = fmt.Errorf("%w\nTo replay it on its own copies of the simulator's files: %s", err, a.trusting("audit", name, "--replay", "all", storedFilesFlag))
		}
		return b, report, exitError{err, 3}
	} else if err != nil {
		return b, report, fmt.Errorf("batch %q cannot be replayed: %w", name, err)
	}
	return b, report, nil
}

func isMismatch(err error) bool {
	_, mismatch := errors.AsType[*provenance.MismatchError](err)
	return mismatch
}

// recompute adds a replay to the report. With an error, the report has none.
func (a *app) recompute(ctx context.Context, b *artifacts.Batch, report *audit.Report, o auditOptions) (err error) {
	if o.storedFiles {
		if !a.access.AllowCommand {
			return fmt.Errorf("%s runs the simulator among files that the batch brings: %w", storedFilesFlag, catalogue.ErrNoConsent)
		}
		remove, err := useStoredFiles(ctx, b)
		if err != nil {
			return err
		}
		defer remove()
	}
	recorded := b.Noise()
	runner, err := monitor.OpenRunner(ctx, b, a.access, a.pool)
	if err != nil {
		return err
	}
	defer a.closeRunner(runner)
	err = report.Recompute(ctx, runner, a.pool, o.steps)
	// A user's simulator may be to blame for a result that does not reproduce.
	if err == nil && report.Err() != nil && b.HasOutsideSimulator() && b.Noise() == "" {
		if err = monitor.Explain(ctx, b, runner, report.Err()); err == nil && b.Noise() != "" {
			report.Problems = []string{}
			err = report.Recompute(ctx, runner, a.pool, o.steps)
		}
	}
	if err != nil {
		report.Problems, report.Replay = []string{}, nil
	}
	if b.Noise() != recorded {
		report.DescribeSimulator()
		report.Warnings = append(report.Warnings, "the simulator turns out not to repeat itself, which the batch did not record: "+b.Noise())
	}
	return err
}
