// Package embedded runs the real Temporal server inside the process, on SQLite and loopback.
package embedded

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"time"

	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/testing/freeport"
	"go.temporal.io/server/temporal"

	"github.com/evolane/evolane/internal/secret"
)

// Namespace is the server's only one.
const Namespace = "default"

const (
	loopback    = "127.0.0.1"
	anyPort     = loopback + ":0"
	clusterName = "active"
)

// Options describe a server.
type Options struct {
	// Folder gets a new database. The store is the record, so an old one is thrown away: a kill may have left it in any state.
	Folder string
	// Secret guards every port.
	Secret secret.Secret
	// Address and UI are the IP:PORT of the frontend and of the web UI. Without them, free loopback ports are taken.
	Address, UI string
	// Broken is told if the server can no longer work.
	Broken func(error)
}

// Server is a running server with its web UI.
type Server struct {
	// Address is the frontend's HOST:PORT, and UI a URL that needs the secret's token.
	Address, UI string
	// TLS is what a client needs.
	TLS *tls.Config

	// stops undo the start, the last first.
	stops []func() error
}

// Start begins a server.
func Start(o Options) (*Server, error) {
	s := &Server{stops: []func() error{func() error {
		// Temporal never closes its database, and Windows removes no open file. The next start does.
		_ = os.RemoveAll(o.Folder)
		return nil
	}}}
	if err := s.start(o); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// Stop ends the server, and removes its database where the system allows.
func (s *Server) Stop() (err error) {
	for _, stop := range slices.Backward(s.stops) {
		err = errors.Join(err, stop())
	}
	return err
}

func (s *Server) start(o Options) (err error) {
	if s.TLS, err = o.Secret.TLS(); err != nil {
		return err
	}
	if err := s.startTemporal(o); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", cmp.Or(o.UI, anyPort))
	if err != nil {
		return fmt.Errorf("starting Temporal's web UI: %w", err)
	}
	s.UI = "http://" + reachable(listener.Addr())
	stop, err := serveUI(listener, s.Address, s.TLS, o.Secret.Token())
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	s.stops = append(s.stops, stop)
	return nil
}

// reachable returns where this machine finds an address that something listens on.
func reachable(address net.Addr) string {
	if tcp := address.(*net.TCPAddr); tcp.IP.IsUnspecified() {
		return net.JoinHostPort(loopback, strconv.Itoa(tcp.Port))
	}
	return address.String()
}

// checkFree is needed since the server would panic at a port that is taken.
func checkFree(address string) (*net.TCPAddr, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("starting Temporal: %w", err)
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

func (s *Server) startTemporal(o Options) error {
	database, err := newDatabase(o.Folder)
	if err != nil {
		// The outer error would quote a page of SQL.
		return fmt.Errorf("creating Temporal's database in %q, which needs a few MB of free disk: %w", o.Folder, cmp.Or(errors.Unwrap(err), err))
	}
	cfg := serverConfig(database)
	var names []string
	hosts := map[primitives.ServiceName]static.Hosts{}
	// Temporal's own worker service is left out, but the others ask where it is.
	for _, name := range []primitives.ServiceName{primitives.FrontendService, primitives.HistoryService, primitives.MatchingService, primitives.WorkerService} {
		address := &net.TCPAddr{IP: net.ParseIP(loopback), Port: freeport.MustGetFreePort()}
		if name == primitives.FrontendService && o.Address != "" {
			if address, err = checkFree(o.Address); err != nil {
				return err
			}
		}
		cfg.Services[string(name)] = config.Service{RPC: config.RPC{GRPCPort: address.Port, BindOnIP: address.IP.String()}}
		hosts[name] = static.SingleLocalHost(reachable(address))
		if name != primitives.WorkerService {
			names = append(names, string(name))
		}
	}
	s.Address = hosts[primitives.FrontendService].Self
	cfg.PublicClient.HostPort = s.Address
	cfg.ClusterMetadata.ClusterInformation = map[string]cluster.ClusterInformation{
		clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: s.Address},
	}
	server, err := temporal.NewServer(
		temporal.WithConfig(cfg), temporal.ForServices(names), temporal.WithStaticHosts(hosts),
		temporal.WithDynamicConfigClient(tuning), temporal.WithLogger(watchLog{o.Broken}),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler), temporal.WithTLSConfigFactory(everyPort{s.TLS}),
	)
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return fmt.Errorf("starting Temporal: %w", err)
	}
	s.stops = append(s.stops, server.Stop)
	return nil
}

func serverConfig(database *config.SQL) *config.Config {
	return &config.Config{
		Global: config.Global{Membership: config.Membership{BroadcastAddress: loopback}},
		Persistence: config.Persistence{
			DefaultStore: "sqlite", VisibilityStore: "sqlite", NumHistoryShards: 1,
			DataStores: map[string]config.DataStore{"sqlite": {SQL: database}},
		},
		ClusterMetadata:     &cluster.Config{FailoverVersionIncrement: 10, MasterClusterName: clusterName, CurrentClusterName: clusterName},
		DCRedirectionPolicy: config.DCRedirectionPolicy{Policy: "noop"},
		Services:            map[string]config.Service{},
	}
}

// tuning suits a server with one client, and keeps it from calling home.
var tuning = dynamicconfig.StaticClient{
	dynamicconfig.EnableServerVersionCheck.Key():            false,
	dynamicconfig.EnableParentClosePolicyWorker.Key():       false,
	dynamicconfig.MatchingNumTaskqueueReadPartitions.Key():  1,
	dynamicconfig.MatchingNumTaskqueueWritePartitions.Key(): 1,
	dynamicconfig.TransferProcessorMaxPollRPS.Key():         10_000,
	// By default these would keep ended trials, up to gigabytes.
	dynamicconfig.HistoryCacheHostLevelMaxSize.Key():     2048,
	dynamicconfig.EventsHostLevelCacheMaxSizeBytes.Key(): 8 << 20,
	dynamicconfig.TimerProcessorMaxTimeShift.Key():       50 * time.Millisecond,
}
