package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
)

var formatOfExtension = map[string]table.Format{".c": "c", ".h": "c", ".go": "go", ".py": "python", ".onnx": "onnx", ".dot": "dot", ".gv": "dot"}

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export NAME",
		Short: "Write a batch's controller as data, source code or a picture",
		Long: `Write a batch's best controller, also while the batch runs. The best is of a finished trial
if there is one, and has the fewest failures and then the highest held_out score. One that has
no links, or is worse than your baseline or than doing nothing, is refused.`,
		Example: `  evolane export first --out policy.py
  evolane export first --format c --algorithm neat --trial 3 --out policy.c
  evolane export first --precision float32 --prefix heater --out heater.c`,
		Args: takes(aName),
	}
	format, flags := formatFlag(cmd, "json", "c", "go", "python", "onnx", "dot"), cmd.Flags()
	flags.Lookup("format").Usage = "format of the output, unless the name of --out shows it"
	out := flags.String("out", "", "`file` to write (default the standard output)")
	var options export.Options
	precision := flags.String("precision", "float64", "`type` of the numbers in c and onnx: float64, or float32, which is refused if it scores clearly worse")
	flags.StringVar(&options.Prefix, "prefix", "", "`name` that starts each of the names in c (default policy)")
	margin := marginFlag(cmd)
	var wanted selection
	flags.BoolVar(&wanted.champion, "champion", false, "write the trial's network with the best fitness, not the winner of its final")
	flags.StringVar(&wanted.algorithm, "algorithm", "", "choose among the trials of this `algorithm`, or of the variant with this label")
	force := flags.Bool("force", false, "write the controller even if it is of no use, or worse or unchecked in float32")
	trialText := flags.String("trial", "", "choose among the trials with this `number`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		wanted.number, err = settings.ParseCount(*trialText)
		if flags.Changed("trial") && (err != nil || wanted.number < 1) {
			return wrongInput(fmt.Errorf("--trial: %q is not a whole number from 1", *trialText))
		}
		if shown, ok := formatOfExtension[strings.ToLower(filepath.Ext(*out))]; ok && !flags.Changed("format") {
			*format = shown
		}
		if *format == "onnx" && *out == "" {
			return wrongInput(errors.New("the format onnx is binary, so it needs --out FILE"))
		}
		if options.Float32 = *precision == "float32"; !options.Float32 && *precision != "float64" {
			return wrongInput(fmt.Errorf("--precision: %q is neither float32 nor float64", *precision))
		}
		if err := options.Check(string(*format)); err != nil {
			return wrongInput(err)
		}
		c, err := a.choose(cmd.Context(), args[0], wanted)
		if err == nil {
			err = margin(&c.Controller)
		}
		if err != nil {
			return err
		}
		if !*force {
			if err := c.checkUseful(cmd.Context()); err != nil {
				return err
			}
		}
		if options.Float32 {
			switch err := a.checkFloat32(cmd.Context(), c); {
			case cmd.Context().Err() != nil:
				return context.Cause(cmd.Context())
			case err != nil && !*force:
				return fmt.Errorf("%w. Nothing was written: --precision float64 or --force would export it", err)
			case err != nil:
				a.warn(err.Error())
			}
		}
		if err := a.writeExport(c.Controller, string(*format), options, *out); err != nil {
			return err
		}
		if a.announce(c, wanted); c.Trained == nil && !flags.Changed("margin") && c.batch.Stored.HasOutsideSimulator() && c.batch.Experiment.Problem.StepRewards {
			a.warn(noRanges + ". So the export counts only inputs that are not finite as bad")
		}
		return nil
	}
	return cmd
}

// marginFlag returns what gives a controller the flag's margin, if there is one.
func marginFlag(cmd *cobra.Command) func(*export.Controller) error {
	usage := fmt.Sprintf("how far outside its range in training an input is still read, in `widths` of that range, or off (default %d)", control.DefaultMargin)
	text := cmd.Flags().String("margin", "", usage)
	return func(c *export.Controller) error {
		margin, err := settings.ParseNumber(*text)
		switch {
		case !cmd.Flags().Changed("margin"):
		case *text == "off":
			c.Trained = nil
		case err != nil || margin < 0 || margin > network.Limit:
			return wrongInput(fmt.Errorf("--margin: %q is neither a number from 0 nor off", *text))
		case c.Trained == nil:
			return wrongInput(errors.New("--margin: " + noRanges))
		default:
			c.Trained.Margin = margin
		}
		return nil
	}
}

const noRanges = "the ranges of this controller's inputs are not known. A trial takes them from the steps of its held-out episodes, if it has enough"

// writeExport writes to the standard output if path is empty.
func (a *app) writeExport(c export.Controller, format string, options export.Options, path string) error {
	var content bytes.Buffer
	if err := options.Write(&content, format, c); err != nil {
		return err
	}
	if path != "" {
		return wrongInput(os.WriteFile(path, content.Bytes(), 0o666))
	}
	_, err := content.WriteTo(a.stdout)
	return err
}

// selection says which controller of a batch is wanted. An empty algorithm and the number 0 stand for any.
type selection struct {
	algorithm string
	number    int
	// champion asks for the network with the best fitness, whether or not it won the final.
	champion bool
}

// chosen is a controller with the trial that it comes from.
type chosen struct {
	export.Controller
	batch *results.Batch
	trial results.Trial
	// heldOut is nil unless this very network has had its held-out episodes.
	heldOut *artifacts.HeldOut
}

func (a *app) choose(ctx context.Context, name string, wanted selection) (c chosen, err error) {
	if c.batch, err = a.load(ctx, name); err != nil {
		return c, err
	}
	trials, err := chooseTrials(c.batch, wanted.algorithm, wanted.number)
	if err != nil {
		return c, wrongInput(err)
	}
	var found bool
	if c.trial, found = results.Best(trials); !found {
		return c, fmt.Errorf("batch %q has no such controller yet", name)
	}
	if c.Controller, err = controllerOf(ctx, c.batch, c.trial); err != nil {
		return c, err
	}
	if h := c.trial.Head.HeldOut; h != nil && h.Episodes > 0 {
		c.heldOut = h
	}
	if wanted.champion {
		champion, err := c.batch.Champion(ctx, c.trial)
		if err != nil {
			return c, err
		}
		c.heldOut = nil
		c.Controller, err = c.batch.Exportable(ctx, c.trial, champion.Genome)
		return c, err
	}
	return c, nil
}

func (c chosen) checkUseful(ctx context.Context) (err error) {
	var standing heldout.Standing
	if c.heldOut != nil {
		if standing, err = c.batch.Standing(ctx, c.trial); err != nil {
			return err
		}
	}
	if _, links := c.Genome.Shape.Size(); standing.Flaw(links) != "" {
		return fmt.Errorf("the controller is of no use, since %s. Resume the batch with a larger budget, or export it anyway with --force", standing.Flaw(links))
	}
	return nil
}

// announce says what was exported, and how good it is.
func (a *app) announce(c chosen, wanted selection) {
	t, what := c.trial, "controller"
	if wanted.champion {
		what = "champion"
	}
	about := fmt.Sprintf("trial %d of %q after %s: best %s", t.ID.Number, t.Variant.Label, plural.Count(t.Head.Progress.Evaluations, "evaluation"), table.ForPeople(c.Origin.Fitness))
	if c.heldOut != nil && t.HeldOut() != nil {
		about += ", held_out " + table.ForPeople(c.heldOut.Mean)
	} else if !t.Done {
		about += ", unfinished"
	}
	fmt.Fprintf(a.stderr, "Exported the %s of %s\n", what, about)
	a.warnOfModel(c.batch.Experiment.Spec)
	if h := c.heldOut; h != nil && h.Failures > 0 {
		a.warn(fmt.Sprintf("this controller failed in %d of %d held-out episodes", h.Failures, h.Episodes))
	}
	if h := c.heldOut; h != nil && h.Violations > 0 {
		a.warn(fmt.Sprintf("this controller passed a limit in %d of %d held-out episodes", h.Violations, h.Episodes))
	}
}

// controllerOf returns the controller of a trial that has one.
func controllerOf(ctx context.Context, b *results.Batch, t results.Trial) (export.Controller, error) {
	g, err := b.Controller(ctx, t)
	if err != nil {
		return export.Controller{}, err
	}
	return b.Exportable(ctx, t, g)
}

// chooseTrials takes algorithm for a label if a variant has that one.
func chooseTrials(b *results.Batch, algorithm string, number int) ([]results.Trial, error) {
	if number > b.Experiment.Trials {
		return nil, fmt.Errorf("--trial %d: batch %q has %s of each variant", number, b.Name, plural.Count(b.Experiment.Trials, "trial"))
	}
	var labels []string
	for _, v := range b.Experiment.Variants {
		labels = append(labels, v.Label)
	}
	isLabel := slices.Contains(labels, algorithm)
	wanted := func(v experiment.Variant) bool {
		return algorithm == "" || v.Label == algorithm || !isLabel && v.Algorithm == algorithm
	}
	if !slices.ContainsFunc(b.Experiment.Variants, wanted) {
		return nil, fmt.Errorf("--algorithm %q: batch %q has only %q", algorithm, b.Name, labels)
	}
	return slices.DeleteFunc(slices.Clone(b.Trials), func(t results.Trial) bool {
		return !wanted(t.Variant) || number != 0 && t.ID.Number != number
	}), nil
}

// bestController returns the best controller of a stored batch.
func (a *app) bestController(ctx context.Context, name string) (export.Controller, error) {
	c, err := a.choose(ctx, name, selection{})
	return c.Controller, err
}
