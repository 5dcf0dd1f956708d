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

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/archive"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/read/results"
)

func (a *app) archiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "archive NAME --out FILE.zip", Short: "Pack a batch into an RO-Crate, to go with a paper", Args: takes(aName),
	}
	out := cmd.Flags().String("out", "", "the zip `file` to write; it must not exist")
	licence := cmd.Flags().String("license", "", "`URL` or name of the licence that the archive states")
	include := includeFlag(cmd, "a simulator's file or a setting's text")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.archive(cmd.Context(), args[0], *out, *licence, *include)
	}
	return cmd
}

func (a *app) archive(ctx context.Context, name, path, licence string, include []string) (err error) {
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
	if _, err := a.load(ctx, name); err != nil {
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
	var paths []string
	for _, file := range stored.Note().Files {
		paths = append(paths, file.Path)
	}
	if err := checkIncluded(include, paths, stored); err != nil {
		return err
	}
	public, withheld, err := archive.Public(ctx, stored, include)
	if err != nil {
		return err
	}
	digest, err := writeArchive(ctx, file, public, licence)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Wrote %s.\n%s", path, describeCarried(public))
	if withheld != nil || len(copiesOf(public)) < len(paths) {
		fmt.Fprintf(a.stderr, "To publish a file or setting that is left out, add --include NAME. To see the settings: %s\n", a.command("audit", name))
	}
	if report.Digest != "" && digest != report.Digest {
		a.warn(fmt.Sprintf("the archive has the digest %s, since this batch's own covers the text in %q", digest, withheld))
	}
	return nil
}

func writeArchive(ctx context.Context, file *os.File, public *artifacts.Batch, licence string) (artifacts.Hash, error) {
	report, err := audit.Verify(ctx, public)
	if err != nil {
		return "", err
	}
	b, err := results.Read(ctx, public)
	if err = errors.Join(err, report.Err()); err != nil {
		return "", err
	}
	files, err := readersFiles(ctx, b)
	if err != nil {
		return "", err
	}
	return report.Digest, errors.Join(archive.Write(ctx, file, public, report, files, licence), file.Sync())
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
	check, replay := []string{"evolane", "audit", b.Name, "--data", "store"}, []string{"--replay", "all"}
	anew := []string{"evolane", "run", "experiment.yaml"}
	if b.Digest() != "" {
		check = append(check, "--expect", string(b.Digest()))
	}
	if len(copiesOf(b.Stored)) > 0 {
		replay, anew = append(replay, storedFilesFlag), append(anew, "--set", "options.directory="+simulatorFolder)
	}
	how, needs := "recompute it bit for bit", describeCarried(b.Stored)
	if b.Stored.Noise() != "" {
		how = "recompute it as far as a noisy simulator allows"
	}
	if replayNeedsConsent(b.Stored) {
		replay, anew = append(replay, consentFlag), append(anew, consentFlag)
		needs += "With " + consentFlag + " a command runs the simulator, so read it first.\n"
	}
	for _, key := range b.Experiment.Task.WithheldKeys() {
		how, replay, anew = "check its hashes", nil, append(anew, "--set", table.ForPeople(key)+"=VALUE")
	}
	return fmt.Appendf(nil, `# evolane batch %s

results.csv and curves.csv hold the figures, and champions/ each variant's best network.
All of them follow from store/. To %s, in this folder:

    %s

To run the batch anew:

    %s

%s`, b.Name, how, shellescape.QuoteCommand(append(check, replay...)), shellescape.QuoteCommand(anew), needs)
}
