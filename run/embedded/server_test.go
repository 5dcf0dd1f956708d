package embedded_test

import (
	"context"
	"flag"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/internal/secret"
	"github.com/evolane/evolane/run/batchtest"
	"github.com/evolane/evolane/run/embedded"
	"github.com/evolane/evolane/workflows"
)

var record = flag.Bool("record", false, "write the histories that package workflows replays")

var key = secret.New()

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) (*embedded.Server, client.Client) {
	server, err := embedded.Start(embedded.Options{Folder: t.TempDir(), Secret: key, Broken: func(err error) { t.Error(err) }})
	check(t, err)
	t.Cleanup(func() { check(t, server.Stop()) })
	c, err := client.Dial(client.Options{
		HostPort: server.Address, ConnectionOptions: client.ConnectionOptions{TLS: server.TLS},
		Identity: "test", Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	})
	check(t, err)
	t.Cleanup(c.Close)
	return server, c
}

// finish runs a batch on the server, and returns the last run's history of it and of its first trial.
func finish(t *testing.T, c client.Client, run batchtest.Run) (batch, trial *history.History) {
	ctx := t.Context()
	b, started, err := run.Start(ctx, &storetest.Memory{})
	check(t, err)
	ticket := b.Ticket(started.Number)
	w := worker.New(c, ticket.TaskQueue(), worker.Options{DeadlockDetectionTimeout: time.Minute})
	stop, err := run.Register(ctx, w, b, started)
	check(t, err)
	defer stop()
	check(t, w.Start())
	defer w.Stop()
	handle, err := c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: ticket.Workflow(), TaskQueue: ticket.TaskQueue()},
		workflows.Batch, workflows.BatchInput{Ticket: ticket, Window: 4})
	check(t, err)
	check(t, handle.Get(ctx, nil))
	read := func(id string) *history.History {
		h := &history.History{}
		for events := c.GetWorkflowHistory(ctx, id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			check(t, err)
			h.Events = append(h.Events, event)
		}
		return h
	}
	return read(ticket.Workflow()), read(ticket.TrialWorkflow(artifacts.TrialID{Number: 1}))
}

func activitiesOf(h *history.History) (names []string) {
	for _, event := range h.Events {
		if scheduled := event.GetActivityTaskScheduledEventAttributes(); scheduled != nil {
			names = append(names, scheduled.ActivityType.Name)
		}
	}
	return names
}

func TestHistoryShowsThePhases(t *testing.T) {
	_, c := start(t)
	batch, phases := finish(t, c, batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup"), Pacing: activities.LocalPacing()})
	_, spread := finish(t, c, batchtest.Run{
		Experiment: batchtest.Experiment(t, batchtest.OwnTask, "algorithm=mbeann", "population=4", "evaluations=4"),
		Survey:     &artifacts.Survey{EpisodeSeconds: 0.1}, Pacing: activities.Pacing{Cores: func(context.Context) int { return 4 }},
	})
	names := slices.Concat(activitiesOf(phases), activitiesOf(spread))
	for _, want := range []string{"WarmUp", "SurrogateEvolution", "Infill", "StagnationReset", "Fallback", "HeldOut", "Evolution", "Evaluate"} {
		if !slices.Contains(names, want) {
			t.Errorf("no %s among the activities %v", want, names)
		}
	}
	if !*record {
		return
	}
	for name, h := range map[string]*history.History{"batch": batch, "trial": phases, "spread-trial": spread} {
		data, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(h)
		check(t, err)
		check(t, os.WriteFile(filepath.Join("..", "..", "workflows", "testdata", name+".json"), data, 0o666))
	}
}

func TestWebUINeedsItsTokenAndOnlyReads(t *testing.T) {
	server, _ := start(t)
	ask := func(method, address string, want int) {
		request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
		check(t, err)
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("%s %s has the status %d, want %d", method, address, response.StatusCode, want)
		}
	}
	for _, page := range []string{"/", "/api/v1/settings", "/api/v1/namespaces/default/workflows"} {
		ask(http.MethodGet, server.UI+page, http.StatusForbidden)
		ask(http.MethodGet, key.Token().Link(server.UI+page), http.StatusOK)
	}
	ask(http.MethodPost, key.Token().Link(server.UI+"/api/v1/namespaces/default/workflows/w/terminate"), http.StatusMethodNotAllowed)
}
