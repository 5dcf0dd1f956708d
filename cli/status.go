package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
)

type batchStatus struct {
	Name  string        `json:"name"`
	ID    string        `json:"id"`
	Task  string        `json:"task"`
	State results.State `json:"state"`
	// Note explains the state, or says what to do about it.
	Note    string         `json:"note,omitempty"`
	Plan    artifacts.Plan `json:"plan"`
	Done    int            `json:"done"`
	Updated time.Time      `json:"updated"`
	Digest  artifacts.Hash `json:"digest,omitempty"`
	Trials  []trialStatus  `json:"trials"`
}

type trialStatus struct {
	Variant     string                 `json:"variant"`
	Trial       int                    `json:"trial"`
	Phase       strategy.Phase         `json:"phase"`
	Evaluations int                    `json:"evaluations"`
	Best        *float64               `json:"best"`
	Spent       map[strategy.Phase]int `json:"evaluations_per_phase"`
	Seconds     float64                `json:"seconds"`
	History     string                 `json:"history,omitempty"`
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status NAME", Short: "Show whether a batch is running, and where its trials stand", Args: takes(aName)}
	format := formatFlag(cmd, table.Text, table.JSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		b, err := a.load(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		s := batchStatus{Name: b.Name, ID: b.Stored.Manifest.ID, Task: b.Experiment.Task.Name, Plan: b.Event.Value.Plan, Done: b.Done(), Updated: b.Updated(), Digest: b.Digest()}
		s.State, s.Note = a.explainState(cmd.Context(), b)
		pages := a.pages(b)
		for _, t := range b.Trials {
			p := t.Head.Progress
			status := trialStatus{t.Variant.Label, t.ID.Number, t.Phase(), p.Evaluations, nil, t.Head.Spent, t.Head.Seconds, pages.Link(b.HistoryURL(s.State, t))}
			if p.Champion != 0 {
				status.Best = &p.Best
			}
			s.Trials = append(s.Trials, status)
		}
		if *format == table.JSON {
			return a.printJSON(s)
		}
		return a.printStatus(s)
	}
	return cmd
}

func (a *app) explainState(ctx context.Context, b *results.Batch) (results.State, string) {
	state, event := b.State(a.data), b.Event.Value
	onCluster := event.Kind == artifacts.Started && event.Scheduler != nil && !event.Scheduler.Embedded
	startOne := "Start one with: " + a.commandOn(b.Stored, "worker")
	if onCluster && a.temporal.HostPort == "" {
		startOne += " --temporal " + table.ForPeople(event.Scheduler.Address)
	} else if onCluster {
		site, err := a.site(ctx)
		served := false
		if err == nil {
			served, err = site.Cluster.HasWorker(ctx, b.Stored.Ticket(b.Event.Number), 5*time.Second)
		}
		if err != nil {
			a.warn(err.Error())
		} else if served {
			return results.Running, ""
		} else {
			return results.Submitted, "It has no worker. One that cannot serve it says why in its log.\n" + startOne
		}
	}
	switch {
	case state == results.Submitted:
		return state, "It may have no worker, as none has shown life lately. " + startOne
	case state == results.Running || state == results.Finished || event.Kind == artifacts.Deleted:
		return state, ""
	case event.Kind == artifacts.Failed && strings.Contains(event.Error, activities.ErrAllFailed.Error()):
		return state, event.Error
	case event.Kind == artifacts.Failed:
		return state, fmt.Sprintf("%s\nOnce that is mended: %s", event.Error, a.commandOn(b.Stored, "resume", b.Name))
	}
	return state, "To go on: " + a.commandOn(b.Stored, "resume", b.Name)
}

func (a *app) printStatus(s batchStatus) error {
	fmt.Fprintf(a.stdout, "Batch %s on %s: %s, %d of %s done, budget %s\nLast record: %s\n", s.Name, table.ForPeople(s.Task), s.State,
		s.Done, plural.Count(len(s.Trials), "trial"), plural.Count(budgetOf(s.Plan.Stop)), table.ForPeople(s.Updated))
	if s.Digest != "" {
		fmt.Fprintln(a.stdout, "Digest:", s.Digest)
	}
	if s.Note != "" {
		fmt.Fprintln(a.stdout, s.Note)
	}
	fmt.Fprintln(a.stdout)
	trials := table.Table{Columns: []string{"variant", "trial", "phase", "evaluations", "best", "time"}}
	for _, t := range s.Trials {
		trials.Add(t.Variant, t.Trial, t.Phase, t.Evaluations, table.Optional(t.Best), seconds(t.Seconds))
	}
	return trials.Write(a.stdout, table.Text)
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
