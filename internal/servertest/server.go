// Package servertest runs real servers on loopback for integration tests, and
// gateways that stand between them and the program under test.
package servertest

import (
	"crypto/rand"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// Server is a program from the PATH. It is killed when its test ends.
type Server struct {
	// Address is the HOST:PORT that it serves.
	Address string
	// Folder holds its data.
	Folder string

	t            testing.TB
	command, env []string
	ready        func() bool
	running      *exec.Cmd
}

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener := listen(t)
	defer listener.Close()
	return listener.Addr().String()
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return listener
}

func newServer(t testing.TB) *Server {
	s := &Server{t: t, Address: FreeAddress(t), Folder: t.TempDir()}
	t.Cleanup(s.Kill)
	return s
}

// Start starts the server again on the same address and folder, and waits until it serves.
func (s *Server) Start() {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.t.TempDir(), "log"))
	must(s.t, err)
	defer log.Close()
	cmd := exec.Command(s.command[0], s.command[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), s.env...), log, log
	must(s.t, cmd.Start())
	s.running = cmd
	for began := time.Now(); !s.ready(); time.Sleep(100 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			text, _ := os.ReadFile(log.Name())
			s.t.Fatalf("%s does not start:\n%s", s.command[0], text)
		}
	}
}

func (s *Server) accepts() bool {
	connection, err := net.Dial("tcp", s.Address)
	return err == nil && connection.Close() == nil
}

// Kill ends the server as a crash would.
func (s *Server) Kill() {
	if s.running != nil {
		_, _ = s.running.Process.Kill(), s.running.Wait() // Both only say that it is gone.
		s.running = nil
	}
}

// PID identifies the running server.
func (s *Server) PID() int { return s.running.Process.Pid }

// Bucket is there when [MinIO] returns.
const Bucket = "lab"

// S3 is a MinIO server with generated credentials.
type S3 struct {
	*Server
	AccessKey, SecretKey string
}

// MinIO starts an S3 server.
func MinIO(t testing.TB) S3 {
	t.Helper()
	s := S3{newServer(t), rand.Text()[:20], rand.Text()}
	must(t, os.Mkdir(filepath.Join(s.Folder, Bucket), 0o700))
	s.command = []string{"minio", "server", s.Folder, "--address", s.Address, "--certs-dir", t.TempDir()}
	s.env = []string{"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_ROOT_USER=" + s.AccessKey, "MINIO_ROOT_PASSWORD=" + s.SecretKey}
	s.ready = func() bool {
		response, err := http.Get(s.URL() + "/minio/health/cluster")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
	s.Start()
	return s
}

// URL is the server's endpoint.
func (s S3) URL() string { return "http://" + s.Address }

// Temporal starts a development server, with its database in [Server.Folder].
func Temporal(t testing.TB) *Server {
	t.Helper()
	s := newServer(t)
	host, port, _ := net.SplitHostPort(s.Address)
	s.command = []string{
		"temporal", "server", "start-dev", "--headless", "--ip", host, "--port", port, "--db-filename", filepath.Join(s.Folder, "temporal.db"),
		"--sqlite-pragma", "journal_mode=wal", "--sqlite-pragma", "synchronous=normal", // The store is the record, so it need not wait for the disk.
	}
	s.ready = func() bool {
		return s.accepts() && exec.Command("temporal", "workflow", "count", "--address", s.Address, "--command-timeout", "5s").Run() == nil
	}
	s.Start()
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
