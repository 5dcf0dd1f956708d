package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/archive"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import FILE.zip", Short: "Bring an archived batch into the store",
		Long: "Bring an archived batch into the store, and print its name. The archive is verified\nfirst, and nothing in it is run.",
		Args: takes("an archive"),
	}
	name := cmd.Flags().String("name", "", "`name` for the batch (default the archived one)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.importArchive(cmd.Context(), args[0], *name) }
	return cmd
}

func (a *app) importArchive(ctx context.Context, path, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return wrongInput(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	packed, err := archive.Open(ctx, file, info.Size())
	if err != nil {
		return wrongInput(fmt.Errorf("cannot import %q: %w", path, err))
	}
	s, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	name = cmp.Or(name, packed.Name())
	if err := artifacts.CheckName(ctx, s, name); err != nil {
		return fmt.Errorf("%w: give another with --name", err)
	}
	if err := a.checkWritable(ctx); err != nil {
		return err
	}
	b, err := packed.Import(ctx, s, name)
	if err != nil {
		return err
	}
	recompute := a.commandOn(b, "audit", name, "--replay", "all")
	if len(copiesOf(b)) > 0 {
		recompute = a.trusting("audit", name, "--replay", "all", storedFilesFlag)
	}
	advice := "To recompute it: " + recompute
	if keys := b.Experiment.Task.WithheldKeys(); keys != nil {
		advice = fmt.Sprintf("It cannot be replayed or resumed, since its author withheld %q.", keys)
	} else if replayNeedsConsent(b) {
		advice = "A replay runs its author's simulator, so read that first. " + advice
	}
	fmt.Fprintln(a.stderr, "Imported the batch.", advice)
	_, err = fmt.Fprintln(a.stdout, name)
	return err
}
