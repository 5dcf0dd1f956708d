package dashboard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/read/report"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/results"
)

// ProblemState stands in for the state of a batch with a problem.
func (e entry) ProblemState() string {
	if artifacts.IsDamage(e.Problem) {
		return "damaged"
	}
	return "cannot be read"
}

// Reason is the start of what made a batch fail. Its page has all of it.
func (e entry) Reason() string {
	const most = 200
	reason := []rune(e.Batch.Event.Value.Error)
	if len(reason) > most {
		return string(reason[:most]) + "…"
	}
	return string(reason)
}

// Algorithms names those of the batch, and counts its variants if there are more of them.
func (e entry) Algorithms() string {
	names, variants := e.Batch.Experiment.Algorithms(), len(e.Batch.Experiment.Variants)
	if variants > len(names) {
		return fmt.Sprintf("%s (%d variants)", strings.Join(names, ", "), variants)
	}
	return strings.Join(names, ", ")
}

// Score is that of the controller that export would choose.
func (e entry) Score() string {
	t, found := results.Best(e.Batch.Trials)
	if !found {
		return ""
	}
	if heldOut := heldOutOf(t); heldOut != "" {
		return heldOut + " held-out" + e.stageOf(t)
	}
	return chart.Number(t.Head.Progress.Best, 4) + " y_max" + e.stageOf(t)
}

func heldOutOf(t results.Trial) string {
	switch test := t.Head.HeldOut; {
	case test == nil || test.Episodes == 0:
		return ""
	case t.HeldOut() == nil:
		return "failed"
	case test.Failures > 0:
		return fmt.Sprintf("%s (%d of %d failed)", chart.Number(test.Mean, 4), test.Failures, test.Episodes)
	default:
		return chart.Number(test.Mean, 4)
	}
}

// stageOf qualifies a score on a task with a curriculum.
func (e entry) stageOf(t results.Trial) string {
	if stages := len(e.Batch.Experiment.Spec.Stages); stages > 1 {
		return fmt.Sprintf(" at stage %d of %d", t.Head.Progress.Stage+1, stages)
	}
	return ""
}

// Stopped is nil unless the batch goes no further by itself.
func (e entry) Stopped() *report.Stopped { return report.StoppedBatch(e.Batch, e.State, e.shell) }

// StartWorker returns the command that a batch without a worker is waiting for.
func (e entry) StartWorker() string {
	if e.State != results.Submitted {
		return ""
	}
	return e.shell.Script(e.Batch, []string{"worker"})
}

// trialRow is a trial's line in a batch's progress.
type trialRow struct {
	ID                                                       artifacts.TrialID
	Label, Phase, Evaluations, Steps, Best, HeldOut, History string
	Percent                                                  int
	Learning                                                 learning
}

// Trials returns those that have begun, in an order that holds still. Of too many, it prefers those under way.
func (e entry) Trials() []trialRow {
	var rows []trialRow
	for _, done := range []bool{false, true} {
		for _, t := range e.Batch.Trials {
			if t.Done == done && t.Link.Number > 0 && len(rows) < mostListedTrials {
				rows = append(rows, e.rowOf(t))
			}
		}
	}
	slices.SortFunc(rows, func(a, b trialRow) int { return a.ID.Compare(b.ID) })
	return rows
}

func (e entry) rowOf(t results.Trial) trialRow {
	p, whole := t.Head.Progress, chart.Fixed(0)
	row := trialRow{
		ID: t.ID, Label: t.Variant.Label, Phase: string(t.Phase()), Percent: int(100 * max(e.Batch.Completion(t), e.timeShare())),
		Evaluations: whole(float64(p.Evaluations)), Steps: whole(float64(p.Steps)), HeldOut: heldOutOf(t), History: e.historyLink(t),
		Learning: e.learning[t.ID],
	}
	if p.Champion != 0 {
		row.Best = chart.Number(p.Best, 4) + e.stageOf(t)
	}
	return row
}
