package workflows_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/run/batchtest"
	"github.com/evolane/evolane/workflows"
)

func TestInputOutsideThePlanChangesNothing(t *testing.T) {
	t.Parallel()
	var verdicts []workflows.Verdict
	s, first := &storetest.Memory{}, artifacts.TrialID{Number: 1}
	run := batchtest.Run{
		Experiment: batchtest.Experiment(t, "cartpole-swingup", "algorithm=mbeann"),
		Trouble:    func(_ error, verdict workflows.Verdict) { verdicts = append(verdicts, verdict) },
	}
	b, start, err := run.Start(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	two := must(b.Journal(first, 0).PutRequests(t.Context(), make([]evolve.Request, 2)))
	owner, before := b.Ticket(start.Number).Workflow(), s.Keys()
	step := func(status activities.Status) call {
		return call{owner, "Evolution", status}
	}
	for name, c := range map[string]call{
		"a trial past the plan":      step(activities.Status{Trial: artifacts.TrialID{Number: 2}, Next: strategy.Evolution}),
		"trial 0":                    step(activities.Status{}),
		"a variant past the last":    step(activities.Status{Trial: artifacts.TrialID{Variant: 1, Number: 1}}),
		"a negative variant":         step(activities.Status{Trial: artifacts.TrialID{Variant: -1, Number: 1}}),
		"a head that is not stored":  step(activities.Status{Trial: first, Head: 7}),
		"a negative head":            step(activities.Status{Trial: first, Head: -1}),
		"a negative pace":            step(activities.Status{Trial: first, Pace: -1}),
		"a share of no trial":        {owner, "Evaluate", activities.Share{Trial: artifacts.TrialID{Number: 9}, Requests: two, To: 1}},
		"a share past its step":      {owner, "Evaluate", activities.Share{Trial: first, Requests: two, To: 3}},
		"a share before its step":    {owner, "Evaluate", activities.Share{Trial: first, Requests: two, From: -1, To: 1}},
		"a share that runs backward": {owner, "Evaluate", activities.Share{Trial: first, Requests: two, From: 2, To: 1}},
		"a share of a path":          {owner, "Evaluate", activities.Share{Trial: first, Requests: "../../../events/000001", To: 1}},
		"a share of nothing":         {owner, "Evaluate", activities.Share{Trial: first, To: 1}},
		"a page past the plan":       {owner, "Locate", activities.Page{From: 1, Size: 1}},
		"a page before it":           {owner, "Locate", activities.Page{From: -1, Size: 1}},
		"a page of negative size":    {owner, "Locate", activities.Page{Size: -1}},
		"a huge page":                {owner, "Locate", activities.Page{Size: 1 << 40}},
		"another workflow's page":    {"stray", "Locate", activities.Page{Size: 1}},
		"another workflow's finish":  {"stray", "Finish", nil},
		"another workflow's failure": {"stray", "Fail", "stop"},
	} {
		verdicts = nil
		err := c.execute(t.Context(), run, b, start)
		if failure, _ := errors.AsType[*temporal.ApplicationError](err); failure == nil || !failure.NonRetryable() || !strings.Contains(failure.Message(), "refused") {
			t.Errorf("%s gives %v", name, err)
		}
		if !reflect.DeepEqual(verdicts, []workflows.Verdict{workflows.Refused}) || !reflect.DeepEqual(s.Keys(), before) {
			t.Errorf("%s has the verdicts %v, and leaves the keys %q", name, verdicts, s.Keys())
		}
	}
	if got := must(run.Work(t.Context(), b, start)); got != run.Finish(t, &storetest.Memory{}) {
		t.Error("the batch ends differently")
	}
}

// call is an activity as a workflow with some ID might schedule it.
type call struct {
	workflow, activity string
	input              any
}

func (c call) execute(ctx context.Context, run batchtest.Run, b *artifacts.Batch, start artifacts.Record[artifacts.Event]) error {
	env := batchtest.NewEnvironment(c.workflow)
	stop, err := run.Register(ctx, env, b, start)
	if err != nil {
		return err
	}
	defer stop()
	env.ExecuteWorkflow(func(ctx workflow.Context) error {
		options := workflow.ActivityOptions{StartToCloseTimeout: time.Hour, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}}
		return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), c.activity, c.input).Get(ctx, nil)
	})
	return env.GetWorkflowError()
}
