package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/run/session"
)

// metricsVariable holds a token that outlasts the worker, and so is kept out of its log.
const metricsVariable = "EVOLANE_METRICS_TOKEN"

func (a *app) workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Work on the batches of a cluster",
		Long: `Work on every batch that was started with the same --temporal and store. On SIGTERM or
Ctrl-C it stores the steps under way, for at most 25 s, and exits.`,
		Args: takes(),
	}
	listen := cmd.Flags().String("listen", "127.0.0.1:0", "`HOST:PORT` for /metrics and /healthz; port 0 takes a free one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.work(cmd.Context(), *listen) }
	return cmd
}

func (a *app) work(ctx context.Context, listen string) error {
	if a.temporal.HostPort == "" {
		return wrongInput(errors.New("a worker serves an outside Temporal server, so it needs --temporal HOST:PORT"))
	}
	fixed := secret.Token(strings.TrimSpace(os.Getenv(metricsVariable)))
	token := cmp.Or(fixed, secret.New().Token())
	if err := secret.Check(metricsVariable, token); err != nil {
		return wrongInput(err)
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return wrongInput(fmt.Errorf("--listen %q: %w", listen, err))
	}
	defer listener.Close()
	site, err := a.site(ctx)
	if err == nil {
		err = a.checkWritable(ctx)
	}
	if err != nil {
		return err
	}
	logger := log.New(a.stderr, "", log.LstdFlags)
	site.Machine.Warn = func(message string) { logger.Print("warning: ", message) }
	worker := &session.Worker{Site: site, Log: func(message string) { logger.Print(message) }}
	server := &http.Server{Handler: worker.Handler(token), ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // It ends when it is closed.

	metrics := "http://" + listener.Addr().String() + "/metrics"
	if fixed == "" {
		metrics = token.Link(metrics)
	}
	logger.Printf("working with %s for %s; metrics at %s", plural.Count(a.pool.Size(), "core"), site.Store, metrics)
	context.AfterFunc(ctx, func() { logger.Print("draining: storing the steps under way") })
	worker.Serve(ctx)
	logger.Print("drained")
	return nil
}
