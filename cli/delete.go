package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/read/results"
)

func (a *app) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete NAME", Short: "Delete a batch and all of its results", Args: takes(aName)}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.delete(cmd.Context(), args[0], *yes) }
	return cmd
}

func (a *app) delete(ctx context.Context, name string, confirmed bool) error {
	s, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	stored, err := artifacts.Open(ctx, s, name)
	if err != nil {
		return err
	}
	running := fmt.Errorf("batch %q is running: first stop it with %s", name, a.command("cancel", name))
	// A damaged batch can be deleted too. No process can be working on one.
	b, err := results.ReadBegun(ctx, stored)
	if err != nil && !artifacts.IsDamage(err) {
		return err
	}
	readable := err == nil
	if readable && b.State(a.data) == results.Running {
		return running
	}
	// Silence proves nothing: a machine may be suspended or cut off, or have a wrong clock.
	if readable && b.MayRunElsewhere(a.data) {
		return fmt.Errorf("batch %q may be running, as it was started on %q and never ended: first stop it with %s", name, b.Event.Value.Origin.Host, a.command("cancel", name))
	}
	if !confirmed && !a.confirm(ctx, fmt.Sprintf("Delete batch %q and all of its results from %s?", name, s)) {
		return errors.New("nothing was deleted; --yes deletes without asking")
	}
	id := stored.Manifest.ID
	release, err := runlock.Acquire(ctx, a.data, id)
	if errors.Is(err, runlock.ErrHeld) {
		return running
	} else if err != nil {
		return err
	}
	// The event takes the place that a resumption anywhere else would need.
	if readable {
		_, err = stored.AddEvent(ctx, b.Event, artifacts.Event{Kind: artifacts.Deleted})
	}
	if err == nil {
		err = stored.Delete(ctx)
	}
	release()
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Deleted batch %s.\n", name)
	return os.RemoveAll(runlock.Folder(a.data, id))
}

func (a *app) confirm(ctx context.Context, question string) bool {
	fmt.Fprintf(a.stderr, "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n') // No answer is a no.
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
