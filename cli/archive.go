package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/archive"
	"github.com/evolane/evolane/read/results"
)

func (a *app) archiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "archive NAME --out FILE.zip", Short: "Pack a batch into an RO-Crate, to go with a paper", Args: takes(aName),
	}
	out := cmd.Flags().String("out", "", "the zip `file` to write; it must not exist")
	licence := cmd.Flags().String("license", "", "`URL` or name of the licence that the archive states")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.archive(cmd.Context(), args[0], *out, *licence)
	}
	return cmd
}

func (a *app) archive(ctx context.Context, name, path, licence string) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return wrongInput(fmt.Errorf("--out %q exists, and an archive is never overwritten", path))
	} else if err != nil {
		return wrongInput(fmt.Errorf("--out %q: %w", path, err))
	}
	defer func() {
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(path) // The first error is the one that explains.
		}
	}()
	// It is read first, so that the store holds at least what the tables show.
	b, err := a.load(ctx, name)
	if err != nil {
		return err
	}
	stored, report, err := a.audit(ctx, name, auditOptions{steps: -1})
	if err != nil {
		return err
	} else if problem := report.Err(); problem != nil {
		return fmt.Errorf("batch %q fails its audit, so it is not archived: %w", name, problem)
	}
	if report.Digest == "" {
		a.warn(fmt.Sprintf("batch %q has not finished; the archive holds it as it stands", name))
	}
	for _, warning := range report.Warnings {
		a.warn(warning)
	}
	files, err := readersFiles(ctx, b)
	if err == nil {
		err = archive.Write(ctx, file, stored, report, files, licence)
	}
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		fmt.Fprintf(a.stderr, "Wrote %s.\n%s", path, describeCarried(stored))
	}
	return err
}

// readersFiles returns what can be read without evolane.
func readersFiles(ctx context.Context, b *results.Batch) ([]archive.File, error) {
	experiment, err := settings.File(b.Experiment)
	if err != nil {
		return nil, err
	}
	curves, err := curveTable(ctx, b, 0, table.CSV)
	if err != nil {
		return nil, err
	}
	trials, err := trialTable(ctx, b, b.Trials, table.CSV)
	if err != nil {
		return nil, err
	}
	var trialRows, curveRows bytes.Buffer
	if err := errors.Join(trials.Write(&trialRows, table.CSV), curves.Write(&curveRows, table.CSV)); err != nil {
		return nil, err
	}
	files := []archive.File{
		{Path: "README.md", Description: "How to check the batch", MediaType: "text/markdown", Content: archiveReadme(b)},
		{Path: "experiment.yaml", Description: "Every setting of the batch", MediaType: "application/yaml", Content: experiment, Input: true},
		{Path: "results.csv", Description: "A row for each trial", MediaType: "text/csv", Content: trialRows.Bytes()},
		{Path: "curves.csv", Description: "A row for each generation or round", MediaType: "text/csv", Content: curveRows.Bytes()},
	}
	for _, file := range copiesOf(b.Stored) {
		content, err := file.Copy.Get(ctx, b.Stored)
		if err != nil {
			return nil, err
		}
		files = append(files, archive.File{
			Path: simulatorFolder + "/" + file.Path, Description: "A file of the simulator", MediaType: "application/octet-stream",
			Content: content, Executable: file.Executable, Input: true,
		})
	}
	for variant := range b.Experiment.Variants {
		best, ok := results.Best(b.Of(variant))
		if !ok {
			continue
		}
		controller, err := controllerOf(ctx, b, best)
		if err != nil {
			return nil, err
		}
		var network bytes.Buffer
		if err := export.Write(&network, "json", controller); err != nil {
			return nil, err
		}
		files = append(files, archive.File{
			Path: fmt.Sprintf("champions/variant-%d.json", variant+1), Description: "The best champion of " + best.Variant.Label,
			MediaType: "application/json", Content: network.Bytes(),
		})
	}
	return files, nil
}

func archiveReadme(b *results.Batch) []byte {
	recompute := []string{"evolane", "audit", b.Name, "--data", "store", "--replay", "all"}
	anew := []string{"evolane", "run", "experiment.yaml"}
	if b.Digest() != "" {
		recompute = append(recompute, "--expect", string(b.Digest()))
	}
	if len(copiesOf(b.Stored)) > 0 {
		recompute, anew = append(recompute, storedFilesFlag), append(anew, "--set", "options.directory="+simulatorFolder)
	}
	how, needs := "bit for bit", describeCarried(b.Stored)
	if b.Stored.Noise() != "" {
		how = "as far as a noisy simulator allows"
	}
	if replayNeedsConsent(b.Stored) {
		recompute, anew = append(recompute, consentFlag), append(anew, consentFlag)
		needs += "Both commands run the simulator, so read it first.\n"
	}
	return fmt.Appendf(nil, `# evolane batch %s

results.csv and curves.csv hold the figures, and champions/ each variant's best network.
All of them follow from store/. To recompute it %s, in this folder:

    %s

To run the batch anew:

    %s

%s`, b.Name, how, shellescape.QuoteCommand(recompute), shellescape.QuoteCommand(anew), needs)
}
