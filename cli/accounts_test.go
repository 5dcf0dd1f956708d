//go:build linux

package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/evolane/evolane/internal/secret"
)

// listening returns the addresses that a process listens on.
func listening(t *testing.T, p *process) (addresses []string) {
	t.Helper()
	proc, err := procfs.NewProc(p.Process.Pid)
	check(t, err)
	open, err := proc.FileDescriptorTargets()
	check(t, err)
	system, err := procfs.NewDefaultFS()
	check(t, err)
	four, err := system.NetTCP() //nolint:staticcheck // Its successor is another module, for speed.
	check(t, err)
	six, _ := system.NetTCP6() //nolint:staticcheck // As above. A machine may have no IPv6.
	for _, socket := range slices.Concat(four, six) {
		const listen = 10
		if socket.St == listen && slices.Contains(open, fmt.Sprintf("socket:[%d]", socket.Inode)) {
			if !socket.LocalAddr.IsLoopback() {
				t.Fatalf("evolane %q listens on %s", p.Args[1:], socket.LocalAddr)
			}
			addresses = append(addresses, fmt.Sprintf("%s:%d", socket.LocalAddr, socket.LocalPort))
		}
	}
	return addresses
}

// wantClosed checks that none of a process's ports serves a client who lacks the secret.
func wantClosed(t *testing.T, p *process, ports int) {
	t.Helper()
	addresses := listening(t, p)
	if len(addresses) != ports {
		t.Errorf("evolane %q listens on %v, want %d ports", p.Args[1:], addresses, ports)
	}
	another, err := secret.New().TLS()
	check(t, err)
	another.VerifyConnection = nil
	none := &tls.Config{InsecureSkipVerify: true} //nolint:gosec // A stranger would not check.
	for _, address := range addresses {
		for _, page := range []string{"/", "/metrics", "/api/v1/namespaces/default/workflows"} {
			if code, _ := fetch(http.DefaultClient, "http://"+address+page); code == http.StatusOK {
				t.Errorf("%s%s needs no token", address, page)
			}
		}
		for _, keys := range []credentials.TransportCredentials{insecure.NewCredentials(), credentials.NewTLS(none), credentials.NewTLS(another)} {
			if servesGRPC(t, address, keys) {
				t.Errorf("%s needs no secret", address)
			}
		}
	}
}

func servesGRPC(t *testing.T, address string, keys credentials.TransportCredentials) bool {
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(keys))
	check(t, err)
	defer connection.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err = grpc_health_v1.NewHealthClient(connection).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
	return status.Code(err) != codes.Unavailable
}

// fetch returns the status 0 if nothing answers in HTTP.
func fetch(client *http.Client, address string) (code int, body string) {
	response, err := client.Get(address)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body) // The caller checks what there is.
	return response.StatusCode, string(text)
}

func wantPage(t *testing.T, client *http.Client, address, mention string) string {
	t.Helper()
	code, body := fetch(client, address)
	if code != http.StatusOK || !strings.Contains(body, mention) {
		t.Fatalf("%s answers %d without %q:\n%.500s", address, code, mention, body)
	}
	return body
}

var linkWithToken = regexp.MustCompile(`(http://[^/?\s]+)\S*\?token=(\w+)`)

// awaitLink returns the server and the token of the first link that is printed.
func (u *user) awaitLink(printed *output) (server string, token secret.Token) {
	u.t.Helper()
	u.eventually("a link is printed", func() bool { return linkWithToken.MatchString(printed.String()) })
	link := linkWithToken.FindStringSubmatch(printed.String())
	return link[1], secret.Token(link[2])
}

func TestARunAndItsDashboardOpenOnlyToTheirOwner(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run, serve := u.start(endless("b", "--workers", "1")...), u.start("serve", "--port", "0")
	u.awaitWork(run, "b")
	histories, historiesToken := u.awaitLink(&run.stderr)
	dashboard, dashboardToken := u.awaitLink(&serve.stdout)
	wantClosed(t, run, 4)
	wantClosed(t, serve, 1)

	const workflows = "/api/v1/namespaces/default/workflows"
	wantPage(t, http.DefaultClient, historiesToken.Link(histories+workflows), "Batch")
	wantPage(t, http.DefaultClient, u.status("b").Trials[0].History, "<html")
	page := wantPage(t, http.DefaultClient, dashboardToken.Link(dashboard+"/batches/b/"), "/history/b/")
	relayed := dashboardToken.Root() + "/history/b"
	wantPage(t, http.DefaultClient, dashboard+regexp.MustCompile(relayed+`[^"]+`).FindString(page), relayed+"/_app/")
	wantPage(t, http.DefaultClient, dashboard+relayed+workflows, "Batch")

	run.kill()
	data, holders := filepath.Join(u.dir, "evolane-data"), 0
	check(t, filepath.Walk(data, func(path string, info fs.FileInfo, err error) error {
		text, _ := os.ReadFile(path) // A folder has none.
		holds := strings.Contains(string(text), string(historiesToken))
		if holds {
			holders++
		}
		if err == nil && (holds || path == data || info.Name() == "database") && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
	if holders != 1 {
		t.Errorf("%d files hold the token, want only the one beside the database", holders)
	}
}

func TestAClusterOpensOnlyToThoseWithItsSecret(t *testing.T) {
	t.Parallel()
	key, metrics := secret.New(), secret.New().Token()
	u := newUser(t, secretVariable+"="+string(key), metricsVariable+"="+string(metrics))
	u.with(secretVariable+"=guessable").fails(2, secretVariable, "scheduler")
	scheduler := u.start("scheduler", "--listen", "127.0.0.1:0", "--listen-ui", "127.0.0.1:0")
	ui, _ := u.awaitLink(&scheduler.stderr)
	address := regexp.MustCompile(`Scheduling at (\S+)\. `).FindStringSubmatch(scheduler.stderr.String())[1]
	u.fails(1, "address already in use", "scheduler", "--listen", address, "--data", "second")
	u = u.with("EVOLANE_TEMPORAL="+address, "EVOLANE_TEMPORAL_UI="+ui)
	u.with(secretVariable+"=").fails(1, secretVariable, "worker")
	u.with(secretVariable+"="+string(secret.New())).fails(1, secretVariable, "worker")

	worker := u.start("worker", "--workers", "1")
	u.ok(short("b", "--detach")...)
	u.eventually("the worker is done", func() bool { return strings.Contains(worker.stderr.String(), "leaving") })
	wantPage(t, http.DefaultClient, key.Token().Link(ui+"/api/v1/namespaces/default/workflows"), "Trial")
	wantPage(t, http.DefaultClient, metrics.Link("http://"+listening(t, worker)[0]+"/metrics"), "evolane_evaluations_total")
	wantClosed(t, scheduler, 4)
	wantClosed(t, worker, 1)
	keys, err := key.TLS()
	check(t, err)
	for _, port := range listening(t, scheduler) {
		if "http://"+port != ui && !servesGRPC(t, port, credentials.NewTLS(keys)) {
			t.Errorf("%s does not take the secret", port)
		}
	}
	if said := worker.stderr.String() + scheduler.stderr.String(); strings.Contains(said, string(key)) || strings.Contains(said, string(metrics)) {
		t.Errorf("a secret is logged:\n%s", said)
	}
	u.ok("audit", "b")
	check(t, scheduler.Process.Signal(os.Interrupt))
	u.expect(scheduler, 0)
}
