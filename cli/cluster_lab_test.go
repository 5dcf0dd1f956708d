//go:build integration && linux

package cli

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/internal/servertest"
	"github.com/evolane/evolane/read/results"
)

// lab has a Temporal server and an S3 server.
type lab struct {
	s3       servertest.S3
	temporal *servertest.Server
}

func newLab(t testing.TB) lab { return lab{servertest.MinIO(t), servertest.Temporal(t)} }

// member returns a user with a new data folder. Those of one test share a store.
func (l lab) member(t testing.TB, env ...string) *user {
	return newUser(t,
		"EVOLANE_TEMPORAL="+l.temporal.Address, "EVOLANE_S3_ENDPOINT="+l.s3.URL(), "EVOLANE_STORE="+storeOf(t),
		"AWS_ACCESS_KEY_ID="+l.s3.AccessKey, "AWS_SECRET_ACCESS_KEY="+l.s3.SecretKey, "EVOLANE_ALLOW_COMMAND=true",
	).with(env...)
}

func storeOf(t testing.TB) string {
	return "s3://" + servertest.Bucket + "/" + string(artifacts.Sum([]byte(t.Name())))[:8]
}

// alone returns the digest of a batch that runs with files and the embedded server.
func alone(t testing.TB, args []string, env ...string) string {
	t.Helper()
	u := newUser(t, "EVOLANE_ALLOW_COMMAND=true").with(env...)
	u.ok(append(args, "--name", "alone")...)
	return u.digest("alone")
}

// sleepy returns the arguments of one mbeann trial on testdata/sleeper.py. The pace
// is each process's own, in EPISODE_SECONDS, so that it is no part of the digest.
func sleepy(t testing.TB, name string, more ...string) []string {
	t.Helper()
	script, err := filepath.Abs("testdata/sleeper.py")
	check(t, err)
	return onProgram(t, script, name, more...)
}

func onProgram(t testing.TB, script, name string, more ...string) []string {
	t.Helper()
	experiment, err := json.Marshal(map[string]any{
		"task": "program", "options": map[string]any{"command": []string{os.Getenv("EVOLANE_PYTHON"), "-S", script}, "directory": "/"},
		"algorithm": "mbeann", "trials": 1, "population": 20, "evaluations": 100, "held_out": 4,
	})
	check(t, err)
	file := filepath.Join(t.TempDir(), "sleepy.json")
	check(t, os.WriteFile(file, experiment, 0o600))
	return append([]string{"run", file, "--name", name}, more...)
}

// slow is a pace at which evaluations spread.
const slow = "EPISODE_SECONDS=0.05"

// tally counts the episodes that the simulators of the users who have its variable begin.
type tally string

func newTally(t testing.TB) tally { return tally(filepath.Join(t.TempDir(), "tally")) }

func (t tally) variable() string { return "TALLY=" + string(t) }

func (t tally) episodes() int {
	dots, _ := os.ReadFile(string(t)) // The first episode creates it.
	return len(dots)
}

// unchecked returns a variable with which a new batch takes its simulator for noisy, by one fluke
// in its survey. No episode is then repeated as a check, so a tally shows just the work done twice.
func unchecked(t testing.TB) string {
	file := filepath.Join(t.TempDir(), "fluke")
	check(t, os.WriteFile(file, nil, 0o600))
	return "FLUKE=" + file
}

// submitUnchecked leaves a batch to workers. It returns its digest, and the episodes that they need for it if none runs twice.
func (l lab) submitUnchecked(t testing.TB, args []string) (digest string, episodes int) {
	survey, whole := newTally(t), newTally(t)
	l.member(t, slow, survey.variable(), unchecked(t)).ok(detached(args)...)
	digest = alone(t, args, whole.variable(), unchecked(t))
	return digest, whole.episodes() - survey.episodes()
}

// latch keeps the episodes of the users who have its variable from ending, until it is opened.
type latch string

func newLatch(t testing.TB) latch {
	l := latch(filepath.Join(t.TempDir(), "latch"))
	l.close(t)
	return l
}

func (l latch) close(t testing.TB) { check(t, os.WriteFile(string(l), nil, 0o600)) }

func (l latch) variable() string { return "WAIT_WHILE=" + string(l) }

func (l latch) open(t testing.TB) { check(t, os.Remove(string(l))) }

// labWorker is a running evolane worker.
type labWorker struct {
	*process
	u     *user
	url   string
	token secret.Token
}

// worker returns one with a single core, unless flags say otherwise, once it has connected.
func (u *user) worker(flags ...string) labWorker {
	u.t.Helper()
	p := u.start(append([]string{"worker", "--workers", "1"}, flags...)...)
	u.awaitMention(p, "/metrics")
	url, token := u.awaitLink(&p.stderr)
	return labWorker{p, u, url, token}
}

func (w labWorker) get(path string) (code int, body string) {
	return fetch(http.DefaultClient, w.token.Link(w.url+path))
}

func (w labWorker) metric(name string) int {
	w.u.t.Helper()
	_, page := w.get("/metrics")
	line := regexp.MustCompile(`(?m)^evolane_` + name + ` (\S+)$`).FindStringSubmatch(page)
	if line == nil {
		w.u.t.Fatalf("no metric %s in:\n%s", name, page)
	}
	value, err := strconv.ParseFloat(line[1], 64)
	check(w.u.t, err)
	return int(value)
}

func (w labWorker) awaitMetric(name string, least int) {
	w.u.t.Helper()
	w.u.eventually(name+" rises", func() bool { return w.metric(name) >= least })
}

func (w labWorker) awaitHealth(want int) {
	w.u.t.Helper()
	w.u.eventually("/healthz answers "+http.StatusText(want), func() bool { code, _ := w.get("/healthz"); return code == want })
}

func (u *user) signal(p *process, signal syscall.Signal) { check(u.t, p.Process.Signal(signal)) }

func (u *user) awaitMention(p *process, text string) {
	u.t.Helper()
	u.eventually("evolane mentions "+text, func() bool { return u.mentions(p, text) })
}

// mentions fails the test if the process has ended without the text.
func (u *user) mentions(p *process, text string) bool {
	u.t.Helper()
	ended, mentioned := p.hasEnded(), strings.Contains(p.stderr.String(), text)
	if ended && !mentioned {
		u.t.Fatalf("evolane %q ended without mentioning %q:\n%s", p.Args[1:], text, &p.stderr)
	}
	return mentioned
}

// awaitDigest waits for a worker to leave a batch, which must then be sound and have a digest.
func (w labWorker) awaitDigest(name, want string, others ...labWorker) {
	w.u.t.Helper()
	w.awaitLeaving(name, others...)
	w.u.hasDigest(name, want)
}

// awaitLeaving is content with any of the workers, since one may finish a short batch before another has seen it.
func (w labWorker) awaitLeaving(name string, others ...labWorker) {
	w.u.t.Helper()
	text := "leaving batch " + strconv.Quote(name)
	w.u.eventually("a worker mentions "+text, func() bool {
		return w.u.mentions(w.process, text) || slices.ContainsFunc(others, func(o labWorker) bool { return w.u.mentions(o.process, text) })
	})
}

func (u *user) hasDigest(name, want string) {
	u.t.Helper()
	u.ok("audit", name, "--expect", want)
}

func (u *user) hasState(name string, want results.State, note string) {
	u.t.Helper()
	if s := u.status(name); s.State != want || !strings.Contains(s.Note, note) {
		u.t.Fatalf("batch %q is %s (%s), want %s (%s)", name, s.State, s.Note, want, note)
	}
}

func detached(args []string) []string { return slices.Concat(args, []string{"--detach"}) }
