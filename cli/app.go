package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/read/results"
	"github.com/evolane/evolane/run/session"
)

// app holds what every command shares: its streams, and what the global flags say.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	data, bucket, endpoint string
	temporal               session.ClusterAddress
	pool                   *cores.Pool
	access                 catalogue.Access
	// given holds the global flags as they were typed, to repeat in suggested commands.
	given []string

	store   store.Store
	cluster *session.Cluster
}

const (
	maxWorkers = 4096
	// secretVariable has no flag, since other accounts can read a command line.
	secretVariable = "EVOLANE_TEMPORAL_SECRET"
)

// Each is also a variable, such as EVOLANE_S3_ENDPOINT.
func addGlobalFlags(flags *pflag.FlagSet) {
	flags.String("data", "./evolane-data", "`folder` for batches")
	flags.String("workers", "", "`number` of cores that this process uses (default all)")
	flags.String("store", "", "keep batches in `s3://BUCKET/PREFIX`, not in the data folder")
	flags.String("s3-endpoint", "", "`URL` of an S3 server other than Amazon's")
	flags.String("temporal", "", "`HOST:PORT` of an outside Temporal server (with EVOLANE_TEMPORAL_SECRET or EVOLANE_TEMPORAL_API_KEY)")
	flags.String("temporal-namespace", "default", "`namespace` on that server")
	flags.Bool("temporal-tls", false, "connect to it with TLS")
	flags.String("temporal-ca", "", "PEM `file` of the authority that signed its certificate")
	flags.String("temporal-cert", "", "PEM `file` of this client's certificate")
	flags.String("temporal-key", "", "PEM `file` of this client's key")
	flags.String("temporal-ui", "", "`URL` of its web UI, for links")
	flags.String("temporal-heartbeat", "", "`duration` between a worker's signs of life to it (default 2s, and 1m on Temporal Cloud)")
	flags.Bool("allow-command", false, "let a task run the program or Python module that it names")
}

// configure checks the global flags and their variables, and opens nothing.
func (a *app) configure(cmd *cobra.Command) (err error) {
	v := viper.New()
	cmd.Root().PersistentFlags().VisitAll(func(f *pflag.Flag) {
		if f.Name == stopFlag {
			return // It is about this process alone.
		}
		err = errors.Join(err, v.BindPFlag(f.Name, f), v.BindEnv(f.Name, variableOf(f.Name)))
		if f.Changed && f.Value.Type() == "bool" {
			a.given = append(a.given, strings.TrimSuffix("--"+f.Name+"="+f.Value.String(), "=true"))
		} else if f.Changed {
			a.given = append(a.given, "--"+f.Name, f.Value.String())
		}
	})
	// viper's own conversions take what they cannot read for zero.
	isOn := func(name string) bool {
		on, wrong := strconv.ParseBool(v.GetString(name))
		if wrong != nil {
			err = errors.Join(err, fmt.Errorf("%s: %q is not true or false", variableOf(name), v.GetString(name)))
		}
		return on
	}
	a.data, a.bucket, a.endpoint = v.GetString("data"), v.GetString("store"), v.GetString("s3-endpoint")
	a.access = catalogue.Access{AllowCommand: isOn("allow-command"), Python: os.Getenv("EVOLANE_PYTHON")}
	heartbeat, wrongHeartbeat := session.ParseHeartbeat(v.GetString("temporal-heartbeat"))
	a.temporal = session.ClusterAddress{
		HostPort: v.GetString("temporal"), Namespace: v.GetString("temporal-namespace"), UI: strings.TrimSuffix(v.GetString("temporal-ui"), "/"),
		Heartbeat: heartbeat, TLS: isOn("temporal-tls"), CA: v.GetString("temporal-ca"), Cert: v.GetString("temporal-cert"), Key: v.GetString("temporal-key"),
		APIKey: os.Getenv("EVOLANE_TEMPORAL_API_KEY"), Secret: secret.Secret(strings.TrimSpace(os.Getenv(secretVariable))),
	}
	_, backend := lanes.Backend()
	return errors.Join(err, wrongHeartbeat, backend, a.checkPlaces(), a.useCores(v.GetString("workers")))
}

func variableOf(flag string) string {
	return "EVOLANE_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func (a *app) checkPlaces() error {
	if a.data == "" {
		return errors.New(`--data "" names no folder`)
	}
	if info, err := os.Stat(a.data); err == nil && !info.IsDir() {
		return fmt.Errorf("--data %q is not a folder", a.data)
	}
	if a.bucket != "" {
		if _, err := store.ParseS3(a.bucket, a.endpoint); err != nil {
			return err
		}
	}
	if a.temporal.HostPort != "" {
		return a.temporal.Check()
	}
	return nil
}

// useCores allows more workers than cores, for simulators that mostly wait.
func (a *app) useCores(text string) error {
	workers := runtime.GOMAXPROCS(0)
	if text != "" {
		asked, err := settings.ParseCount(text)
		if err != nil || asked < 1 || asked > maxWorkers {
			return fmt.Errorf("--workers: %q is not a number from 1 to %d", text, maxWorkers)
		}
		runtime.GOMAXPROCS(min(asked, workers))
		workers = asked
	}
	a.pool = cores.NewPool(workers)
	return nil
}

func (a *app) warn(message string) { fmt.Fprintln(a.stderr, "warning:", message) }

// openStore creates nothing.
func (a *app) openStore(ctx context.Context) (store.Store, error) {
	if a.store == nil && a.bucket == "" {
		a.store = store.Files(a.data)
	} else if a.store == nil {
		s3, err := store.OpenS3(ctx, a.bucket, a.endpoint)
		if err != nil {
			return nil, err
		}
		a.store = s3
	}
	return a.store, nil
}

// checkWritable refuses a store or a data folder that would lose results.
func (a *app) checkWritable(ctx context.Context) error {
	if a.bucket == "" || a.temporal.HostPort == "" {
		folder := store.Files(a.data)
		if err := folder.Make(); err != nil {
			return wrongInput(fmt.Errorf("cannot write to %q: %w", folder, err))
		}
		if err := store.Probe(ctx, folder); err != nil || a.bucket == "" {
			return wrongInput(err)
		}
	}
	return store.Probe(ctx, a.store)
}

// load reads the named batch.
func (a *app) load(ctx context.Context, name string) (*results.Batch, error) {
	s, err := a.openStore(ctx)
	if err != nil {
		return nil, err
	}
	return results.Load(ctx, s, name)
}

// loadBegun reads the named batch without the trials that wait.
func (a *app) loadBegun(ctx context.Context, name string) (*results.Batch, error) {
	s, err := a.openStore(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := artifacts.Open(ctx, s, name)
	if err != nil {
		return nil, err
	}
	return results.ReadBegun(ctx, stored)
}

// site connects to all that running a batch takes.
func (a *app) site(ctx context.Context) (*session.Site, error) {
	s, err := a.openStore(ctx)
	if err == nil && a.temporal.HostPort != "" && a.cluster == nil {
		a.cluster, err = a.temporal.Dial(ctx)
	}
	machine := &activities.Machine{Pool: a.pool, Access: a.access, Warn: a.warn}
	return &session.Site{Data: a.data, Store: s, Machine: machine, Cluster: a.cluster}, err
}

// pages returns the web UI that shows a batch's histories, with its token if this account has it.
func (a *app) pages(b *results.Batch) runlock.Pages { return b.Pages(a.data, a.temporal.Pages()) }

func (a *app) close() {
	if a.cluster != nil {
		a.cluster.Close()
	}
}
