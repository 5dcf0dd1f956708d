package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/read/dashboard"
)

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the batches of a store in a browser, live",
		Long: `Serve each batch's progress and report until Ctrl-C. The dashboard only reads, and only
this machine can reach it, with the token in the printed link. From another one, forward
its port with ssh -L.`,
		Args: takes(),
	}
	port := cmd.Flags().String("port", "8234", "`port` on 127.0.0.1; 0 takes a free one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.serveDashboard(cmd.Context(), *port) }
	return cmd
}

func (a *app) serveDashboard(ctx context.Context, port string) error {
	number, err := settings.ParseCount(port)
	if err != nil || number > 65535 {
		return wrongInput(fmt.Errorf("--port: %q is not a number from 0 to 65535", port))
	}
	s, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(number)))
	if err != nil {
		return wrongInput(fmt.Errorf("%w: choose another --port, or 0 for a free one", err))
	}
	token, options := secret.New().Token(), dashboard.Options{Data: a.data, Cluster: a.temporal.Pages(), Shell: a.shell()}
	server := &http.Server{Handler: dashboard.New(ctx, s, options, token), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	fmt.Fprintln(a.stdout, token.Link("http://"+listener.Addr().String()+"/"))
	fmt.Fprintf(a.stderr, "Showing the batches of %s. Ctrl-C stops.\n", s)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
