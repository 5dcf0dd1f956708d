// Package batchtest runs small batches for tests: the real workflows and
// activities, on Temporal's test environment instead of a server.
package batchtest

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/settings"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/workflows"
)

// Name is that of every batch made here.
const Name = "batch"

// OwnTask is CartPole as a user's own task, whose episodes may count as slow.
const OwnTask = "own-cartpole"

func init() {
	catalogue.Register(catalogue.Kind{Name: OwnTask, Open: func(ctx context.Context, _ string, _ any, access catalogue.Access) (envs.Task, error) {
		return catalogue.OpenTask(ctx, experiment.TaskDefinition{Name: "cartpole-swingup"}, access)
	}})
}

// Small holds settings with which sa-mbeann visits all five phases of CartPole.
var Small = []string{
	"trials=1", "evaluations=120", "held_out=3", "population=10", "surrogate.warm_up=1",
	"surrogate.infill=4", "surrogate.stagnation=8", "surrogate.training_set=20",
}

// Experiment returns a task's experiment with [Small] and further settings of the form key=value.
func Experiment(t testing.TB, task string, set ...string) experiment.Experiment {
	t.Helper()
	e, _, err := settings.Load(t.Context(), settings.Input{TaskOrFile: task, Set: slices.Concat(Small, set)})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// Run says how to run a batch. With its zero pacing, every step is an activity and a checkpoint.
type Run struct {
	Experiment experiment.Experiment
	Survey     *artifacts.Survey
	Pacing     activities.Pacing
	// Cores is 1 if it is not set.
	Cores int
	// Until, if set, is each session's time limit.
	Until time.Duration
	// Warn and Trouble may be nil.
	Warn    func(string)
	Trouble func(error, workflows.Verdict)
}

// Start creates the batch unless it is there, and starts a session with the experiment's plan.
func (r Run) Start(ctx context.Context, s store.Store) (*artifacts.Batch, artifacts.Record[artifacts.Event], error) {
	var last artifacts.Record[artifacts.Event]
	b, err := artifacts.Open(ctx, s, Name)
	if errors.Is(err, artifacts.ErrNoBatch) {
		b, err = artifacts.Create(ctx, s, Name, r.Experiment, r.Survey)
	}
	if err == nil {
		last, err = b.LastEvent(ctx)
	}
	if err == nil {
		plan := artifacts.Plan{Trials: r.Experiment.Trials, Stop: r.Experiment.Stop}
		if r.Until > 0 {
			plan.Deadline = time.Now().Add(r.Until).UTC()
		}
		last, err = b.AddEvent(ctx, last, artifacts.Event{Kind: artifacts.Started, Plan: plan})
	}
	return b, last, err
}

// Register puts a session's workflows and activities on a worker, until stop is called.
func (r Run) Register(ctx context.Context, on workflows.Registry, b *artifacts.Batch, start artifacts.Record[artifacts.Event]) (stop func(), err error) {
	machine := &activities.Machine{Pool: cores.NewPool(max(1, r.Cores)), Warn: r.Warn}
	if r.Warn == nil {
		machine.Warn = func(string) {}
	}
	runner, err := monitor.OpenRunner(ctx, b, catalogue.Access{}, machine.Pool)
	if err != nil {
		return nil, err
	}
	host := &workflows.Host{Trouble: r.Trouble}
	host.Register(on, activities.NewSession(machine, b, start, runner, r.Pacing))
	return func() { host.Wait(); _ = runner.Close() }, nil
}

// NewEnvironment returns a place to run one workflow with an ID.
func NewEnvironment(id string) *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	return suite.NewTestWorkflowEnvironment().SetTestTimeout(5 * time.Minute).
		SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute}).SetStartWorkflowOptions(client.StartWorkflowOptions{ID: id})
}

// Work runs a session's workflow as a new process would, and returns the batch's digest.
func (r Run) Work(ctx context.Context, b *artifacts.Batch, start artifacts.Record[artifacts.Event]) (digest artifacts.Hash, err error) {
	in := workflows.NewBatchInput(b.Ticket(start.Number), start.Value.Plan, 2)
	for {
		env := NewEnvironment(in.Ticket.Workflow())
		stop, err := r.Register(ctx, env, b, start)
		if err != nil {
			return "", err
		}
		env.ExecuteWorkflow(workflows.Batch, in)
		err = env.GetWorkflowResult(&digest)
		stop()
		// The test environment leaves it to its caller to start a workflow anew.
		next, anew := errors.AsType[*workflow.ContinueAsNewError](err)
		if !anew {
			return digest, err
		}
		in = workflows.BatchInput{}
		if err := converter.GetDefaultDataConverter().FromPayloads(next.Input, &in); err != nil {
			return "", err
		}
	}
}

// Try runs or resumes the batch.
func (r Run) Try(ctx context.Context, s store.Store) (artifacts.Hash, error) {
	b, start, err := r.Start(ctx, s)
	if err != nil {
		return "", err
	}
	return r.Work(ctx, b, start)
}

// Finish is [Run.Try] where nothing may fail.
func (r Run) Finish(t testing.TB, s store.Store) artifacts.Hash {
	t.Helper()
	digest, err := r.Try(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

// Open returns the batch of a store.
func Open(t testing.TB, s store.Store) *artifacts.Batch {
	t.Helper()
	b, err := artifacts.Open(t.Context(), s, Name)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// Audit verifies a batch and, if that finds nothing, replays some of its steps.
func Audit(t testing.TB, b *artifacts.Batch, steps int) *audit.Report {
	t.Helper()
	report, err := audit.Verify(t.Context(), b)
	if err != nil {
		t.Fatal(err)
	}
	if report.CheckEnded(); report.Err() != nil {
		return report
	}
	pool := cores.NewPool(1)
	runner, err := monitor.OpenRunner(t.Context(), b, catalogue.Access{}, pool)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	if err := report.Recompute(t.Context(), runner, pool, steps); err != nil {
		t.Fatal(err)
	}
	return report
}
