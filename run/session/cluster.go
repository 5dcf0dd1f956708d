package session

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc/codes"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/runlock"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/workflows"
)

// ClusterAddress says how to reach an outside Temporal server.
type ClusterAddress struct {
	HostPort, Namespace string
	// UI is the URL of its web pages, for links. It may be empty.
	UI string
	// Heartbeat is how often an activity reports to it, or 0 for the default.
	Heartbeat time.Duration
	// TLS is implied by any of the fields after it. CA, Cert and Key are PEM files.
	TLS           bool
	CA, Cert, Key string
	APIKey        string
	// Secret is that of "evolane scheduler", and takes the place of all of these.
	Secret secret.Secret
}

// Pages returns the server's web UI, with a token if it is a scheduler of ours.
func (a ClusterAddress) Pages() runlock.Pages {
	if a.Secret == "" {
		return runlock.Pages{}
	}
	return runlock.Pages{URL: a.UI, Token: a.Secret.Token()}
}

// Cluster is a connection to an outside Temporal server.
type Cluster struct{ scheduler }

const (
	dialTimeout = 5 * time.Second
	// billedHeartbeat is for Temporal Cloud, which charges for each.
	billedHeartbeat                     = time.Minute
	shortestHeartbeat, longestHeartbeat = time.Second, time.Hour
)

func (a ClusterAddress) heartbeat() time.Duration {
	host, _, _ := net.SplitHostPort(strings.ToLower(a.HostPort))
	if strings.HasSuffix(host, ".tmprl.cloud") || strings.HasSuffix(host, ".api.temporal.io") {
		return cmp.Or(a.Heartbeat, billedHeartbeat)
	}
	return cmp.Or(a.Heartbeat, workflows.Heartbeat)
}

// ParseHeartbeat reads a [ClusterAddress.Heartbeat].
func ParseHeartbeat(text string) (time.Duration, error) {
	every, err := time.ParseDuration(cmp.Or(text, "0"))
	if err != nil || text != "" && (every < shortestHeartbeat || every > longestHeartbeat) {
		return 0, fmt.Errorf("--temporal-heartbeat: %q is not a duration from 1s to 1h", text)
	}
	return every, nil
}

// Check reads the address's files and connects to nothing.
func (a ClusterAddress) Check() error {
	if _, _, err := net.SplitHostPort(a.HostPort); err != nil {
		return fmt.Errorf("--temporal %q is not of the form HOST:PORT", a.HostPort)
	}
	_, err := a.tlsConfig()
	return err
}

// Dial connects, and checks that the namespace is there and open to this user.
func (a ClusterAddress) Dial(ctx context.Context) (*Cluster, error) {
	config, err := a.tlsConfig()
	if err != nil {
		return nil, err
	}
	options := clientOptions(a.HostPort, a.Namespace, config)
	if a.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(strings.TrimSpace(a.APIKey))
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err == nil {
		if _, err = c.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: a.Namespace}); err != nil {
			c.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use namespace %q of Temporal at %s%s: %w", a.Namespace, a.HostPort, a.adviceOn(err, ctx.Err() != nil, config != nil), err)
	}
	return &Cluster{scheduler{c, artifacts.Scheduler{Address: a.HostPort, Namespace: a.Namespace, UI: a.UI}, a.heartbeat()}}, nil
}

// adviceOn guesses what is wrong, as a server that dislikes a handshake just hangs up.
func (a ClusterAddress) adviceOn(err error, late, secure bool) string {
	switch code := serviceerror.ToStatus(cmp.Or(errors.Unwrap(err), err)).Code(); {
	case code == codes.PermissionDenied || code == codes.Unauthenticated:
		return " (check EVOLANE_TEMPORAL_API_KEY)"
	case late || code == codes.DeadlineExceeded:
		return fmt.Sprintf(" (no answer in %v)", dialTimeout)
	case code != codes.Unavailable || strings.Contains(err.Error(), "while dialing"):
		return ""
	case a.Secret != "":
		return " (check EVOLANE_TEMPORAL_SECRET, which only \"evolane scheduler\" takes)"
	case secure:
		return " (check --temporal-ca, and whether it wants --temporal-cert)"
	}
	return " (does it want EVOLANE_TEMPORAL_SECRET, or --temporal-tls?)"
}

// tlsConfig returns nil for a plain connection.
func (a ClusterAddress) tlsConfig() (*tls.Config, error) {
	switch others := a.CA + a.Cert + a.Key + a.APIKey; {
	case a.Secret != "" && others != "":
		return nil, errors.New(`EVOLANE_TEMPORAL_SECRET is for "evolane scheduler", which takes no certificate or API key: unset one or the other`)
	case a.Secret != "":
		return a.Secret.TLS()
	case !a.TLS && others == "":
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if a.CA != "" {
		pem, err := os.ReadFile(a.CA)
		if err != nil {
			return nil, fmt.Errorf("--temporal-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--temporal-ca: %q holds no PEM certificate", a.CA)
		}
	}
	if a.Cert != "" || a.Key != "" {
		pair, err := tls.LoadX509KeyPair(a.Cert, a.Key)
		if err != nil {
			return nil, fmt.Errorf("--temporal-cert %q with --temporal-key %q: %w", a.Cert, a.Key, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func clientOptions(hostPort, namespace string, config *tls.Config) client.Options {
	return client.Options{
		HostPort: hostPort, Namespace: namespace, ConnectionOptions: client.ConnectionOptions{TLS: config},
		Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	}
}

// Close ends the connection.
func (c *Cluster) Close() { c.client.Close() }

// HasWorker says whether a process works on a session. Temporal lists pollers for minutes
// after they die, so this asks the workflow a question that only a live worker can answer.
func (c *Cluster) HasWorker(ctx context.Context, ticket artifacts.Ticket, patience time.Duration) (bool, error) {
	describing, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	queue, err := c.client.DescribeTaskQueue(describing, ticket.TaskQueue(), enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil || len(queue.GetPollers()) == 0 {
		return false, err
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err = c.client.QueryWorkflow(asking, ticket.Workflow(), "", client.QueryTypeOpenSessions)
	return err == nil, nil
}
