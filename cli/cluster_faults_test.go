//go:build integration && linux

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/internal/servertest"
	"github.com/evolane/evolane/read/results"
)

func (l lab) open(t *testing.T, name string) *artifacts.Batch {
	t.Helper()
	s, err := store.OpenS3(t.Context(), storeOf(t), l.s3.URL())
	check(t, err)
	b, err := artifacts.Open(t.Context(), s, name)
	check(t, err)
	return b
}

func (l lab) aLongStepIsNotTakenForDeath(t *testing.T) {
	hold := latch(filepath.Join(t.TempDir(), "latch"))
	owner, colleague := l.member(t, "EVOLANE_TEMPORAL=", slow, hold.variable()), l.member(t, "EVOLANE_TEMPORAL=", slow)
	// This leaves a free lock in the colleague's folder, which says nothing of the next session.
	first := colleague.start(sleepy(t, "b", "--evaluations", "1e9")...)
	colleague.awaitWork(first, "b")
	first.kill()
	colleague.hasState("b", results.Interrupted, "")
	run := owner.start("resume", "b")
	owner.awaitMention(run, "Workflow histories")
	hold.close(t)

	stored := l.open(t, "b")
	colleague.eventually("pulses go on without records", func() bool {
		b, err := results.Read(t.Context(), stored)
		check(t, err)
		return b.Pulse.Sub(b.Updated()) > artifacts.PulseInterval
	})
	colleague.hasState("b", results.Running, "")
	colleague.fails(1, "is running", "delete", "b", "--yes")
	colleague.fails(1, "running in another process", "resume", "b")

	run.kill()
	check(t, stored.ClearPulses(t.Context()))
	colleague.fails(1, "cancel b", "delete", "b", "--yes")
	colleague.ok("cancel", "b")
	colleague.ok("delete", "b", "--yes")
	if left := l.objects(t); len(left) > 0 {
		t.Errorf("delete left %d objects", len(left))
	}
}

func (l lab) aFailedRenewalIsAnOutage(t *testing.T) {
	role := servertest.NewRole(t, l.s3.AccessKey, l.s3.SecretKey)
	u := l.member(t, "EVOLANE_TEMPORAL=", "EPISODE_SECONDS=0.005").with(role.Variables...)
	run := u.start(sleepy(t, "b", "--evaluations", "1e9", "--workers", "1")...)
	u.awaitWork(run, "b")
	role.Away.Store(true)
	u.eventually("renewals fail", func() bool { return role.Refused.Load() > 20 })
	role.Away.Store(false)
	u.goesOn("b")
	u.signal(run, syscall.SIGINT)
	u.expect(run, 1, "was interrupted")
}

// goesOn waits until a batch has stored more than it has now.
func (u *user) goesOn(name string) {
	u.t.Helper()
	before := u.status(name).Trials[0].Evaluations
	u.eventually("more is stored", func() bool {
		s := u.status(name)
		if s.State == "failed" {
			u.t.Fatalf("the batch failed: %s", s.Note)
		}
		return s.Trials[0].Evaluations > before
	})
}

func (l lab) aWorkerThatIsRefusedLeaves(t *testing.T) {
	gateway, u := servertest.S3Gateway(t, l.s3, 0), l.member(t, slow)
	u.ok(sleepy(t, "b", "--detach", "--evaluations", "200")...)
	refused := u.with("EVOLANE_S3_ENDPOINT=http://" + gateway.Address).worker()
	refused.awaitMetric("checkpoints_total", 1)
	gateway.DenyWrites.Store(true)
	refused.awaitLeaving("b")
	u.awaitMention(refused.process, "check the credentials")
	u.worker().awaitDigest("b", alone(t, sleepy(t, "b", "--evaluations", "200")))
}

func (l lab) aStaleWorkerStaysOut(t *testing.T) {
	u, args := l.member(t), scripted(t, "b", `{"fitness": float(os.environ.get("VERSION", 2))}`)
	u.ok(detached(args)...)
	stale := u.with("VERSION=1").worker()
	u.awaitMention(stale.process, "the simulator has changed")
	u.worker().awaitDigest("b", alone(t, args))
	if stored := stale.metric("checkpoints_total"); stored > 0 {
		t.Errorf("the stale worker stored %d checkpoints", stored)
	}
}

func (l lab) strayWorkflowsFailAlone(t *testing.T) {
	u := l.member(t, slow, "EVOLANE_TEMPORAL_HEARTBEAT=30s")
	run := u.start(sleepy(t, "strays", "--evaluations", "1e9", "--workers", "2")...)
	u.awaitWork(run, "strays")
	stored := l.open(t, "strays")
	ticket := stored.Ticket(1)
	batch, err := json.Marshal(map[string]any{"Ticket": ticket, "Window": 1})
	check(t, err)
	for kind, input := range map[string]string{"Trial": `{"Trial": {"Number": 7}, "Next": "evolution"}`, "Batch": string(batch)} {
		id := "stray-" + kind
		l.ask(t, "workflow", "start", "--type", kind, "--workflow-id", id, "--task-queue", ticket.TaskQueue(), "--input", input)
		u.eventually(id+" fails", func() bool {
			return strings.Contains(string(l.ask(t, "workflow", "describe", "--workflow-id", id)), "WORKFLOW_EXECUTION_STATUS_FAILED")
		})
	}
	u.awaitMention(run, "no trial 0-7")
	u.goesOn("strays")
	if begun, err := stored.Begun(t.Context()); err != nil || len(begun) != 1 {
		t.Errorf("the store has the trials %v: %v", begun, err)
	}
	if history := l.ask(t, "workflow", "show", "--workflow-id", ticket.TrialWorkflow(artifacts.TrialID{Number: 1})); !strings.Contains(string(history), `"heartbeatTimeout": "120s"`) {
		t.Errorf("the activities ignore the heartbeat that was asked for:\n%.2000s", history)
	}
}

func (l lab) aHugeErrorIsCutAndLogged(t *testing.T) {
	u := l.member(t)
	// The lowest seeds are those of the checks, which would keep the worker out.
	u.ok(scripted(t, "b", `{"error": "x" * 5_000_000 + "the cause"} if "BROKEN" in os.environ and json.loads(line)["seed"] > 2 else {"fitness": 1}`, "--detach")...)
	w := u.with("BROKEN=1").worker()
	w.awaitLeaving("b")
	u.hasState("b", "failed", "the cause")
	if log := w.stderr.String(); !strings.Contains(log, "the cause") || len(log) > 50_000 || len(u.status("b").Note) > 10_000 {
		t.Errorf("the worker's log has %d bytes:\n%.1000s", len(log), log)
	}
}

// scripted is [sleepy] with a simulator whose reply to each episode is a Python expression.
func scripted(t *testing.T, name, reply string, more ...string) []string {
	script := filepath.Join(t.TempDir(), "scripted.py")
	check(t, os.WriteFile(script, fmt.Appendf(nil, `import json, os, sys
task = {"protocol": 1, "mode": "episode", "observations": 1, "actions": {"low": [-1], "high": [1]}}
for line in sys.stdin:
    print(json.dumps(task if json.loads(line)["request"] == "describe" else (%s)), flush=True)
`, reply), 0o600))
	return onProgram(t, script, name, more...)
}

func TestIntegrationABatchOfFailuresFails(t *testing.T) {
	t.Parallel()
	u := newUser(t, "EVOLANE_ALLOW_COMMAND=true")
	u.expect(u.start(scripted(t, "b", `{"fitness": None}`)...), 1, "every evaluation failed", "NaN")
	u.hasState("b", "failed", "every evaluation failed")
	u.fails(1, "every evaluation failed", "resume", "b")
}

func TestIntegrationWaitingTrialsTakeNoMemory(t *testing.T) {
	t.Parallel()
	peak := func(trials string) int64 {
		u := newUser(t)
		run := u.start("run", "cartpole-swingup", "--algorithm", "mbeann", "--set", "population=2", "--set", "held_out=1", "--evaluations", "2", "--trials", trials)
		u.eventually("trials end", func() bool { return strings.Count(run.stderr.String(), ": done") >= 50 || run.hasEnded() })
		u.signal(run, syscall.SIGINT)
		return u.expect(run, 1, "was interrupted").ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	}
	if few, many := peak("1000"), peak("100000"); many > few+few/4 {
		t.Errorf("1,000 trials take %d kB, and 100,000 take %d kB", few, many)
	}
}
