package session

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/internal/text/clip"
	"github.com/evolane/evolane/rollout"
	"github.com/evolane/evolane/workflows"
)

const (
	// watchInterval is how soon a process sees that its session was ended.
	watchInterval = time.Second
	// drainTimeout fits in the 30 s that Kubernetes and Slurm allow after SIGTERM.
	drainTimeout = 25 * time.Second
	// clusterWindow trials are enough to keep any cluster's workers busy.
	clusterWindow = 256
)

// errEnded says that the session's last event has been written.
var errEnded = errors.New("the session has ended")

// workflowError is the reason why the session's workflow failed.
type workflowError string

func (e workflowError) Error() string { return string(e) }

// unfitError is why this process left a session that the cluster's other workers can go on with.
type unfitError struct{ error }

// The SDK would otherwise hash the whole binary.
var nameBinary = sync.OnceFunc(func() { worker.SetBinaryChecksum(provenance.Here().Build.String()) }) //nolint:staticcheck // It has no successor without versioning.

// attendance is this process's part in a session.
type attendance struct {
	site      *Site
	scheduler scheduler
	batch     *artifacts.Batch
	start     artifacts.Record[artifacts.Event]
}

func (a attendance) ticket() artifacts.Ticket { return a.batch.Ticket(a.start.Number) }

// work runs the session's activities until it ends, and returns [errEnded], the
// reason why it failed, or the context's cause. With drain, an ended context lets
// the steps under way finish.
func (a attendance) work(ctx context.Context, runner *rollout.Runner, drain bool) error {
	ended, end := context.WithCancelCause(context.WithoutCancel(ctx))
	defer end(nil)
	pacing := activities.ClusterPacing(newCensus(a.scheduler.client, a.ticket()).coresPerTrial)
	if a.scheduler.Embedded {
		pacing = activities.LocalPacing()
	}
	steps := activities.NewSession(a.site.Machine, a.batch, a.start, runner, pacing)
	host := &workflows.Host{Lifetime: ended, InCluster: !a.scheduler.Embedded, Trouble: a.onTrouble(end)}
	nameBinary()
	w := worker.New(a.scheduler.client, a.ticket().TaskQueue(), worker.Options{
		Identity:                           identity(a.site.Machine.Pool.Size()),
		MaxConcurrentActivityExecutionSize: a.site.Machine.Pool.Size(),
		MaxConcurrentActivityTaskPollers:   min(max(2, a.site.Machine.Pool.Size()/4), 16),
		WorkerStopTimeout:                  drainTimeout,
		MaxHeartbeatThrottleInterval:       shortestHeartbeat,
		StickyScheduleToStartTimeout:       2 * time.Second,
		// Busy cores are not a deadlock.
		DeadlockDetectionTimeout: time.Minute,
		// An eager activity would stay with the workflow's worker while others idle.
		DisableEagerActivities: !a.scheduler.Embedded,
		OnFatalError:           end,
		Interceptors:           []interceptor.WorkerInterceptor{workflows.WithHeartbeat(a.scheduler.heartbeat)},
	})
	host.Register(w, steps)
	if err := w.Start(); err != nil {
		return fmt.Errorf("starting a worker on Temporal at %s: %w", a.scheduler.Address, err)
	}
	go func() { end(a.awaitWorkflow(ended)) }()
	go func() { end(a.awaitEvent(ended)) }()
	defer a.startPulse(ctx, end)()
	select {
	case <-ended.Done():
	case <-ctx.Done():
		if steps.Drain(); !drain {
			end(context.Cause(ctx))
		}
	}
	w.Stop()
	end(context.Cause(ctx))
	host.Wait()
	steps.Wait()
	return context.Cause(ended)
}

// onTrouble tells the user of an activity's error, or ends this process's part for it.
func (a attendance) onTrouble(end func(error)) func(error, workflows.Verdict) {
	return func(err error, verdict workflows.Verdict) {
		switch {
		case verdict == workflows.Passing:
			a.site.Machine.Warn(fmt.Sprintf("%v: trying again", err))
		case verdict == workflows.Unfit:
			end(unfitError{err})
		case verdict == workflows.Fatal && a.scheduler.Embedded:
			end(err) // On a full disk the server could not pass it on.
		default:
			a.site.Machine.Warn(fmt.Sprintf("batch %q: %v", a.batch.Manifest.Name, err))
		}
	}
}

// submit starts the session's workflow, unless the server knows it already.
func (a attendance) submit(ctx context.Context) (client.WorkflowRun, error) {
	window := clusterWindow
	if a.scheduler.Embedded {
		window = 2 * a.site.Machine.Pool.Size() // Few trials at a time keep memory flat.
	}
	in := workflows.NewBatchInput(a.ticket(), a.start.Value.Plan, window)
	return a.scheduler.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: in.Ticket.Workflow(), TaskQueue: in.Ticket.TaskQueue(),
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}, workflows.Batch, in)
}

// awaitWorkflow outlasts a server that is away, and gives one that has lost its
// database the workflow again.
func (a attendance) awaitWorkflow(ctx context.Context) error {
	for warned := false; ; warned = true {
		run, err := a.submit(ctx)
		if err == nil {
			err = run.Get(ctx, nil)
		}
		if err == nil {
			return errEnded
		} else if _, failed := errors.AsType[*temporal.WorkflowExecutionError](err); failed {
			return workflowError(workflows.Reason(err))
		}
		if !pause(ctx, time.Second) {
			return nil
		}
		if !warned {
			a.site.Machine.Warn(fmt.Sprintf("Temporal at %s: %v: trying again", a.scheduler.Address, err))
		}
	}
}

// awaitEvent returns once the session's last event is in the store. The workflow
// writes one itself just before it completes, so that gets time to.
func (a attendance) awaitEvent(ctx context.Context) error {
	for pause(ctx, watchInterval) {
		// The activities report a store that fails.
		if next, err := a.batch.Events().Get(ctx, a.start.Number+1); err == nil {
			if kind := next.Value.Kind; kind == artifacts.Finished || kind == artifacts.Failed {
				pause(ctx, 3*time.Second)
			}
			return errEnded
		}
	}
	return nil
}

// conclude ends the session for a reason that [attendance.work] returned, unless it has ended.
func (a attendance) conclude(ctx context.Context, reason error) error {
	event := artifacts.Event{Kind: artifacts.Failed, Error: clip.Error(reason).Error()}
	if errors.Is(reason, context.Canceled) {
		event = artifacts.Event{Kind: artifacts.Interrupted}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	var err error
	if !errors.Is(reason, errEnded) {
		err = a.batch.EndSession(ctx, a.start.Number, event)
	}
	if err == nil {
		a.site.retire(ctx, a.ticket())
	}
	return err
}
