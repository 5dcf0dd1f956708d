package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/evolane/evolane/internal/servertest"
)

// asBinary makes the test binary act as evolane, so that tests can kill it.
const asBinary = "RUN_AS_EVOLANE"

func TestMain(m *testing.M) {
	if os.Getenv(asBinary) != "" {
		Main()
	}
	for _, variable := range servertest.NoAWSAccount {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value) // The names are valid.
	}
	os.Exit(m.Run())
}

// user runs evolane in a folder of their own.
type user struct {
	t   testing.TB
	dir string
	env []string
}

func newUser(t testing.TB, env ...string) *user { return &user{t, t.TempDir(), env} }

// with returns the same user with more variables.
func (u *user) with(env ...string) *user { return &user{u.t, u.dir, slices.Concat(u.env, env)} }

// process is a running or ended evolane.
type process struct {
	*exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

// output may be read while it is written.
type output struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}

// start returns at once. The process is killed when the test ends.
func (u *user) start(args ...string) *process { return u.startWith("", args...) }

func (u *user) startWith(stdin string, args ...string) *process {
	u.t.Helper()
	self, err := os.Executable()
	if err != nil {
		u.t.Fatal(err)
	}
	return u.startProgram(stdin, self, args...)
}

func (u *user) startProgram(stdin, program string, args ...string) *process {
	u.t.Helper()
	p := &process{Cmd: exec.Command(program, args...), ended: make(chan struct{})}
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "EVOLANE_") && !strings.HasPrefix(v, "EVOLANE_PYTHON=") || strings.HasPrefix(v, "AWS_")
	})
	p.Dir, p.Env = u.dir, slices.Concat(inherited, servertest.NoAWSAccount, []string{asBinary + "=1"}, u.env)
	p.Stdin, p.Stdout, p.Stderr, p.WaitDelay = strings.NewReader(stdin), &p.stdout, &p.stderr, time.Second
	if err := p.Start(); err != nil {
		u.t.Fatal(err)
	}
	go func() {
		_ = p.Wait() // The exit code says it.
		close(p.ended)
	}()
	u.t.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // It may have ended.
	<-p.ended
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// patience is for a machine whose cores are all busy.
const patience = 3 * time.Minute

// expect waits for a process, and checks its exit code and parts of its stderr.
func (u *user) expect(p *process, code int, mentions ...string) *process {
	u.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		u.t.Fatalf("evolane %q does not end:\n%s", p.Args[1:], &p.stderr)
	}
	if got := p.ProcessState.ExitCode(); got != code {
		u.t.Fatalf("evolane %q exits %d, want %d:\n%s", p.Args[1:], got, code, &p.stderr)
	}
	for _, part := range mentions {
		if !strings.Contains(p.stderr.String(), part) {
			u.t.Fatalf("evolane %q does not mention %q:\n%s", p.Args[1:], part, &p.stderr)
		}
	}
	return p
}

// ok runs a command that must succeed, and returns its stdout.
func (u *user) ok(args ...string) string {
	u.t.Helper()
	return u.expect(u.start(args...), 0).stdout.String()
}

// fails runs a command that must exit with a code and mention something.
func (u *user) fails(code int, mention string, args ...string) *process {
	u.t.Helper()
	return u.expect(u.start(args...), code, mention)
}

func (u *user) decode(into any, args ...string) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.ok(append(args, "--format", "json")...)), into); err != nil {
		u.t.Fatalf("evolane %q: %v", args, err)
	}
}

func (u *user) status(name string) (s batchStatus) {
	u.t.Helper()
	u.decode(&s, "status", name)
	return s
}

// digest returns that of a batch that must have finished.
func (u *user) digest(name string) string {
	u.t.Helper()
	s := u.status(name)
	if s.Digest == "" {
		u.t.Fatalf("batch %q is %s: %s", name, s.State, s.Note)
	}
	return string(s.Digest)
}

func (u *user) eventually(what string, holds func() bool) {
	u.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > patience {
			u.t.Fatalf("still waiting until %s", what)
		}
	}
}

// awaitWork returns once a process has announced its batch and stored some evaluations.
func (u *user) awaitWork(p *process, name string) {
	u.t.Helper()
	u.eventually("work is stored", func() bool {
		if p.hasEnded() {
			u.t.Fatalf("evolane ended early:\n%s", &p.stderr)
		}
		return strings.Contains(p.stderr.String(), "Batch "+name) &&
			slices.ContainsFunc(u.status(name).Trials, func(t trialStatus) bool { return t.Evaluations > 0 })
	})
}

func (u *user) onlyTrial(name string) resultRow {
	u.t.Helper()
	var rows []resultRow
	u.decode(&rows, "results", name)
	return rows[0]
}

// short returns the arguments of a quick sa-mbeann batch that visits all five phases.
// Flags in more override its own.
func short(name string, more ...string) []string {
	return append([]string{
		"run", "cartpole-swingup", "--name", name, "--trials", "2", "--evaluations", "400", "--set", "population=20", "--set", "held_out=5",
		"--set", "surrogate.warm_up=1", "--set", "surrogate.infill=5", "--set", "surrogate.stagnation=15", "--set", "surrogate.training_set=40",
	}, more...)
}

// endless returns the arguments of a batch that runs until it is stopped.
func endless(name string, more ...string) []string {
	return short(name, append([]string{"--evaluations", "1e9"}, more...)...)
}
