//go:build integration && linux

package cli

import (
	"errors"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/internal/servertest"
	"github.com/evolane/evolane/read/results"
)

func TestIntegrationCluster(t *testing.T) {
	l := newLab(t)
	servertest.UseAWS(t, "AWS_ACCESS_KEY_ID="+l.s3.AccessKey, "AWS_SECRET_ACCESS_KEY="+l.s3.SecretKey)
	for name, test := range map[string]func(*testing.T){
		"two workers":       l.twoWorkersGiveTheSameDigest,
		"any machine":       l.commandsWorkFromAnyMachine,
		"own batches":       l.runLeavesOtherBatchesAlone,
		"shared folder":     l.sharedFolderIsAStore,
		"spreading":         l.slowEvaluationsSpread,
		"consent":           l.workersNeedConsent,
		"failure":           l.failuresReachTheUser,
		"interruption":      l.interruptingRunStopsTheWorkers,
		"archive":           l.archivesGoInAndOut,
		"logs":              l.workersReadTheLogs,
		"drain":             l.drainLosesNothing,
		"frozen":            l.frozenWorkerChangesNothing,
		"killed":            l.killedWorkersAreReplaced,
		"wrong addresses":   l.wrongAddressesAreNamed,
		"TLS":               l.gatewaysAuthenticate,
		"long step":         l.aLongStepIsNotTakenForDeath,
		"renewal":           l.aFailedRenewalIsAnOutage,
		"refused worker":    l.aWorkerThatIsRefusedLeaves,
		"stale worker":      l.aStaleWorkerStaysOut,
		"strays":            l.strayWorkflowsFailAlone,
		"huge error":        l.aHugeErrorIsCutAndLogged,
		"secrets stay home": l.secretsStayHome,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
	}
}

func (l lab) twoWorkersGiveTheSameDigest(t *testing.T) {
	args := short("both", "--algorithm", "mbeann,sa-mbeann", "--trials", "3")
	first, second := l.member(t).worker(), l.member(t).worker()
	if got := l.member(t).ok(detached(args)...); got != "both\n" {
		t.Errorf("--detach prints %q", got)
	}
	first.awaitDigest("both", alone(t, args), second)
	first.u.ok("audit", "both", "--replay", "all")

	evaluations := 0
	for _, trial := range first.u.status("both").Trials {
		evaluations += trial.Evaluations
	}
	if a, b := first.metric("evaluations_total"), second.metric("evaluations_total"); a+b != evaluations {
		t.Errorf("the workers count %d and %d of %d evaluations", a, b, evaluations)
	}
	first.awaitHealth(http.StatusOK)

	args = short("model", "--algorithm", "sa-model", "--trials", "2", "--evaluations", "6", "--set", "learner.effort=0.01")
	l.member(t).ok(detached(args)...)
	first.awaitDigest("model", alone(t, args), second)
}

func (l lab) commandsWorkFromAnyMachine(t *testing.T) {
	author, colleague := l.member(t, slow), l.member(t, slow)
	author.ok(sleepy(t, "b", "--detach", "--evaluations", "1e9")...)
	colleague.hasState("b", results.Submitted, "no worker")
	colleague.with("EVOLANE_TEMPORAL=").hasState("b", results.Submitted, "no worker")

	w := l.member(t, slow).worker()
	w.awaitMetric("checkpoints_total", 1)
	colleague.hasState("b", results.Running, "")
	if table := colleague.ok("results", "b"); !strings.Contains(table, "mbeann") {
		t.Errorf("results prints %q", table)
	}
	colleague.fails(1, "running in another process", "resume", "b")
	colleague.fails(1, "is running", "delete", "b", "--yes")

	colleague.with("EVOLANE_TEMPORAL=").ok("cancel", "b")
	author.awaitMention(w.process, "leaving")
	author.hasState("b", "cancelled", "resume")
	w.kill()
	budget := strconv.Itoa(author.status("b").Trials[0].Evaluations + 40)
	colleague.ok("resume", "b", "--evaluations", budget)
	author.hasDigest("b", alone(t, sleepy(t, "b", "--evaluations", budget)))
}

func (l lab) runLeavesOtherBatchesAlone(t *testing.T) {
	u := l.member(t)
	l.member(t).ok(short("theirs", "--detach")...)
	u.ok(short("mine")...)
	u.hasState("theirs", results.Submitted, "no worker")
	for _, trial := range u.status("theirs").Trials {
		if trial.Evaluations > 0 {
			t.Errorf("run took up another batch: %+v", trial)
		}
	}
}

func (l lab) sharedFolderIsAStore(t *testing.T) {
	shared := []string{"EVOLANE_STORE=", "EVOLANE_DATA=" + t.TempDir(), slow}
	w, other := l.member(t, shared...).worker(), l.member(t, shared...).worker()
	l.member(t, shared...).ok(sleepy(t, "b", "--detach")...)
	w.awaitDigest("b", alone(t, sleepy(t, "b")), other)
}

func (l lab) slowEvaluationsSpread(t *testing.T) {
	args := sleepy(t, "b", "--algorithm", "sa-mbeann", "--set", "surrogate.warm_up=1", "--set", "surrogate.infill=5")
	count := newTally(t)
	u := l.member(t, slow, count.variable())
	first, second := u.worker(), u.worker("--workers", "8")
	want, episodes := l.submitUnchecked(t, args)
	first.awaitDigest("b", want, second)

	if a, b := first.metric("shared_evaluations_total"), second.metric("shared_evaluations_total"); a == 0 || b == 0 {
		t.Errorf("the workers ran %d and %d of %d episodes as shares", a, b, episodes)
	}
	if got := count.episodes(); got != episodes {
		t.Errorf("%d episodes ran for %d results", got, episodes)
	}
}

func (l lab) workersNeedConsent(t *testing.T) {
	u, count := l.member(t), newTally(t)
	u.ok(sleepy(t, "code", "--detach")...)
	wary := l.member(t, "EVOLANE_ALLOW_COMMAND=", count.variable()).worker()
	u.awaitMention(wary.process, "pass --allow-command")
	u.hasState("code", results.Submitted, "no worker")
	u.ok(short("built-in", "--detach")...)
	u.awaitMention(wary.process, `leaving batch "built-in"`)

	u.worker().awaitDigest("code", alone(t, sleepy(t, "code")))
	if count.episodes() > 0 {
		t.Error("a worker without consent ran the command")
	}
}

func (l lab) failuresReachTheUser(t *testing.T) {
	u := l.member(t)
	u.with(unchecked(t)).ok(sleepy(t, "b", "--detach")...)
	broken := u.with("EPISODE_SECONDS=many").worker()
	broken.awaitLeaving("b")
	broken.kill()
	u.hasState("b", "failed", "on "+provenance.Here().Host)
	u.hasState("b", "failed", "ValueError")
	u.ok("resume", "b", "--detach")
	u.worker().awaitDigest("b", alone(t, sleepy(t, "b"), unchecked(t)))
}

func (l lab) interruptingRunStopsTheWorkers(t *testing.T) {
	u := l.member(t, slow)
	w, run := l.member(t, slow).worker(), u.start(sleepy(t, "b", "--evaluations", "1e9")...)
	u.awaitMention(w.process, "serving")
	u.signal(run, syscall.SIGINT)
	u.expect(run, 1, "was interrupted")
	w.awaitLeaving("b")
}

func (l lab) archivesGoInAndOut(t *testing.T) {
	home, u := newUser(t), l.member(t)
	there, back := filepath.Join(t.TempDir(), "there.zip"), filepath.Join(t.TempDir(), "back.zip")
	home.ok(short("b")...)
	home.ok("archive", "b", "--out", there)
	u.ok("import", there)
	u.ok("import", there, "--name", "b2")
	u.hasDigest("b", home.digest("b"))
	// S3 with the embedded server.
	u.with("EVOLANE_TEMPORAL=").ok("resume", "b", "--evaluations", "500")
	u.ok("archive", "b", "--out", back)
	home.ok("import", back, "--name", "longer")
	home.hasDigest("longer", alone(t, short("b", "--evaluations", "500")))

	u.ok("delete", "b", "--yes")
	u.hasDigest("b2", home.digest("b"))
	u.ok("delete", "b2", "--yes")
	if left := l.objects(t); len(left) > 0 {
		t.Errorf("delete left %d objects", len(left))
	}
}

func (l lab) drainLosesNothing(t *testing.T) {
	count, hold := newTally(t), newLatch(t)
	u := l.member(t, slow, count.variable())
	want, episodes := l.submitUnchecked(t, sleepy(t, "b"))
	leaving := u.with(hold.variable()).worker()
	u.eventually("an episode begins", func() bool { return count.episodes() > 0 })
	u.signal(leaving.process, syscall.SIGTERM)
	u.awaitMention(leaving.process, "draining")
	hold.open(t)
	u.expect(leaving.process, 0, "drained")

	u.worker().awaitDigest("b", want)
	if got := count.episodes(); got != episodes {
		t.Errorf("%d episodes ran for %d results", got, episodes)
	}
}

func (l lab) frozenWorkerChangesNothing(t *testing.T) {
	t.Run("in a share", func(t *testing.T) { t.Parallel(); l.freeze(t, "EPISODE_SECONDS=0.2", "shared_evaluations_total") })
	t.Run("in a step", func(t *testing.T) { t.Parallel(); l.freeze(t, "EPISODE_SECONDS=0", "checkpoints_lost_total") })
}

// freeze stops a worker in its first episode, and wakes it once another has redone that
// generation. The metric shows that it then did try to store its stale work.
func (l lab) freeze(t *testing.T, pace, metric string) {
	u, count, hold := l.member(t, pace), newTally(t), newLatch(t)
	u.with(unchecked(t)).ok(sleepy(t, "b", "--detach", "--evaluations", "1e9")...)
	frozen := u.with(count.variable(), hold.variable()).worker()
	u.eventually("an episode begins", func() bool { return count.episodes() > 0 })
	u.signal(frozen.process, syscall.SIGSTOP)
	hold.open(t)

	other := u.with(slow).worker()
	other.awaitMetric("checkpoints_total", 2)
	u.signal(frozen.process, syscall.SIGCONT)
	frozen.awaitMetric(metric, 1)
	u.ok("cancel", "b")
	u.awaitMention(frozen.process, "leaving")
	frozen.kill()
	other.kill()

	u = u.with("EPISODE_SECONDS=0")
	budget := strconv.Itoa(u.status("b").Trials[0].Evaluations + 40)
	u.ok("resume", "b", "--evaluations", budget)
	u.hasDigest("b", alone(t, sleepy(t, "b", "--evaluations", budget), unchecked(t)))
}

func (l lab) killedWorkersAreReplaced(t *testing.T) {
	u := l.member(t, slow)
	u.ok(sleepy(t, "b", "--detach")...)
	w := u.worker()
	w.awaitMetric("checkpoints_total", 1)
	w.kill()
	u.hasState("b", results.Submitted, "no worker")
	u.worker().awaitDigest("b", alone(t, sleepy(t, "b")))
}

// objects returns all that the test's store holds, by key.
func (l lab) objects(t *testing.T) map[string][]byte {
	t.Helper()
	s, err := store.OpenS3(t.Context(), storeOf(t), l.s3.URL())
	check(t, err)
	objects := map[string][]byte{}
	keys, err := storetest.Walk(t.Context(), s, "")
	check(t, err)
	for _, key := range keys {
		// A worker tidies up after a batch has ended.
		if data, err := s.Get(t.Context(), key); !errors.Is(err, store.ErrNotFound) {
			check(t, err)
			objects[key] = data
		}
	}
	return objects
}
