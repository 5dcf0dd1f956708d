package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/run/embedded"
)

// schedulerID takes the place of a batch's ID in the data folder.
const schedulerID = "scheduler"

func (a *app) schedulerCommand() *cobra.Command {
	var o embedded.Options
	cmd := &cobra.Command{
		Use:   "scheduler",
		Short: "Run the Temporal server of a cluster",
		Long: `Run a Temporal server until Ctrl-C, for workers and users with the same ` + secretVariable + `.
It starts with an empty database each time, and workers take up their batches again from the store.`,
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.schedule(cmd.Context(), o) },
	}
	cmd.Flags().StringVar(&o.Address, "listen", "127.0.0.1:7233", "`IP:PORT` for workers and users")
	cmd.Flags().StringVar(&o.UI, "listen-ui", "127.0.0.1:8233", "`IP:PORT` of the web UI")
	return cmd
}

func (a *app) schedule(ctx context.Context, o embedded.Options) error {
	if err := secret.Check(secretVariable, a.temporal.Secret); err != nil {
		return wrongInput(err)
	}
	release, err := runlock.Acquire(ctx, a.data, schedulerID)
	if err != nil {
		return fmt.Errorf("the scheduler of %q: %w", a.data, err)
	}
	defer release()
	running, broken := context.WithCancelCause(ctx)
	defer broken(nil)
	o.Folder, o.Secret, o.Broken = runlock.Database(a.data, schedulerID), a.temporal.Secret, broken
	server, err := embedded.Start(o)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Scheduling at %s. Ctrl-C stops.\nWorkflow histories: %s\n", server.Address, o.Secret.Token().Link(server.UI))
	<-running.Done()
	if err = server.Stop(); ctx.Err() == nil {
		return errors.Join(context.Cause(running), err)
	}
	return err
}
