package cli

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
)

// writeVerdict shows the controller beside its rivals, and says what follows from that.
func writeVerdict(w io.Writer, b *results.Batch, v *results.Verdict) error {
	title := "The controller"
	if len(b.Trials) > 1 {
		title = fmt.Sprintf("The best of %d controllers (%s trial %d)", len(b.Trials), table.ForPeople(v.Variant), v.Number)
	}
	if v.Warning != "" {
		fmt.Fprintf(w, "\n%s\n", wrap(v.Warning))
	}
	if v.HeldOut.Episodes == 0 {
		fmt.Fprintf(w, "\n%s was not tested on fresh episodes, since held_out is 0.\n", title)
	} else {
		fmt.Fprintf(w, "\n%s on %ss, with 95%% intervals:\n", title, v.Episode())
		if err := rivalsTable(v.Standing).Write(w, table.Text); err != nil {
			return err
		}
	}
	trend := "Scores showed no rise in the trial's last third."
	if v.Rising == nil {
		trend = "The trial is too short to show a trend."
	} else if *v.Rising {
		trend = "Scores were still rising in the trial's last third."
	}
	_, err := fmt.Fprintln(w, wrap(strings.Join([]string{describeGoal(b, v), describeRivals(v), v.Trips(), trend}, " ")))
	if err != nil || v.Training == nil {
		return err
	}
	return writeLimits(w, v)
}

func rivalsTable(s heldout.Standing) table.Table {
	rows := append([]heldout.Rival{{Policy: "controller", Mean: s.HeldOut, Conduct: s.Conduct}}, s.Rivals...)
	columns := []column[heldout.Rival]{
		{"", func(r heldout.Rival) any { return string(r.Policy) }},
		{"episodes", func(r heldout.Rival) any { return r.Episodes }},
	}
	if s.Violations != nil {
		columns = append(columns, column[heldout.Rival]{"violations", func(r heldout.Rival) any { return *r.Violations }})
	}
	if s.ShowsEarlyEnds() {
		columns = append(columns, column[heldout.Rival]{"early ends", func(r heldout.Rival) any { return r.EarlyEnds }})
	}
	return tabulate(append(columns, []column[heldout.Rival]{
		{"mean score", func(r heldout.Rival) any { return describeMean(r.Mean) }},
		{"controller's lead on the same seeds", func(r heldout.Rival) any {
			if r.Lead.Episodes == 0 {
				return ""
			}
			return describeMean(r.Lead)
		}},
	}...), rows)
}

// writeLimits shows how each limit was kept, in the test and in training.
func writeLimits(w io.Writer, v *results.Verdict) error {
	fmt.Fprintln(w)
	if v.HeldOut.Episodes > 0 {
		if err := limitsTable(v.Conduct, v.Rival(evolve.Baseline).Conduct).Write(w, table.Text); err != nil {
			return err
		}
	}
	training := fmt.Sprintf("In training, %d of %s passed a limit, and %d ended early.", v.Training.Violations, plural.Count(v.Training.Episodes, "episode"), v.Training.EarlyEnds)
	_, err := fmt.Fprintln(w, wrap(v.Evidence(v.HeldOut.Episodes)+" "+training))
	return err
}

// limitsTable leaves out a baseline that has not played.
func limitsTable(own, baseline heldout.Conduct) table.Table {
	t := table.Table{Columns: []string{"limit", "must never hold", "controller"}}
	if baseline.Limits != nil {
		t.Columns = append(t.Columns, "baseline")
	}
	for k, limit := range own.Limits {
		row := []any{limit.Name, limit.Condition, describePasses(limit)}
		if baseline.Limits != nil {
			row = append(row, describePasses(baseline.Limits[k]))
		}
		t.Add(row...)
	}
	return t
}

func describePasses(p heldout.Passes) string {
	switch {
	case p.Excess == nil:
		return "took no step"
	case p.Violations > 0:
		return fmt.Sprintf("passed in %d, by up to %.3g", p.Violations, *p.Excess)
	}
	return fmt.Sprintf("kept, with %.3g to spare", math.Abs(*p.Excess))
}

func describeMean(m heldout.Mean) string {
	if m.Value == nil {
		return "all failed"
	}
	text := table.ForPeople(*m.Value)
	if m.Low != nil {
		text += fmt.Sprintf(" (%s to %s)", table.ForPeople(*m.Low), table.ForPeople(*m.High))
	}
	if m.Failures > 0 {
		text += fmt.Sprintf(", without %d that failed", m.Failures)
	}
	return text
}

func describeGoal(b *results.Batch, v *results.Verdict) string {
	if v.Solved == nil {
		return ""
	}
	goal := "the task's reward threshold of "
	if b.Experiment.Stop.Target != nil {
		goal = "the target of "
	}
	goal += table.ForPeople(*v.Goal)
	switch {
	case *v.Solved:
		return "Solved: it reaches " + goal + "."
	case v.HeldOut.Failures > 0:
		return "Not solved: it failed in " + plural.Count(v.HeldOut.Failures, "episode") + "."
	case v.Violated():
		return "Not solved: it passed a limit in " + plural.Count(*v.Violations, "episode") + "."
	case *v.HeldOut.Value < *v.Goal:
		return "Not solved: it falls short of " + goal + "."
	case !mayBeLuck(b, v):
		return "Not solved: it has not reached the task's last stage."
	}
	return "Not solved yet: its mean reaches " + goal + ", but on so few episodes that may be luck."
}

// mayBeLuck says that only more held-out episodes are wanting to call the task solved.
func mayBeLuck(b *results.Batch, v *results.Verdict) bool {
	return v.Solved != nil && !*v.Solved && v.HeldOut.Failures == 0 && !v.Violated() && *v.HeldOut.Value >= *v.Goal &&
		v.Trial.Head.Progress.Stage >= b.Experiment.Problem.Stages-1
}

// describeRivals leaves out what goes without saying, and what the warning has said.
func describeRivals(v *results.Verdict) string {
	var sentences []string
	for _, r := range v.Rivals {
		plain := r.Policy != evolve.Baseline && (r.Outcome == heldout.Better || r.Wins == r.Episodes)
		if !plain && !strings.Contains(v.Warning, r.Name()) {
			sentences = append(sentences, r.Finding())
		}
	}
	if text := strings.Join(sentences, " "); v.Modelled == "" || text == "" {
		return text
	}
	return "By the model: " + strings.Join(sentences, " ")
}

// nextCommand exports a controller that is good enough or no longer improves, and otherwise tests or trains on.
func (a *app) nextCommand(b *results.Batch, v *results.Verdict) string {
	wanting := v.Rising == nil || *v.Rising || v.HeldOut.Failures > 0 || v.Violated()
	for _, r := range v.Rivals {
		wanting = wanting || r.Lead.Value != nil && *r.Lead.Value <= 0 || r.Policy == evolve.Baseline && r.Outcome != heldout.Better
	}
	if v.Solved != nil {
		wanting = !*v.Solved
	}
	if !wanting && !v.Useless {
		return a.command("export", b.Name, "--out", unfitForName.ReplaceAllString(b.Name, "_")+"_policy.py")
	}
	plan, p, args := b.Event.Value.Plan, v.Trial.Head.Progress, []string{"resume", b.Name}
	if more := 4 * b.MostHeldOut(); mayBeLuck(b, v) && !v.Useless && plan.Stop.Episodes == 0 && more <= experiment.MaxHeldOut {
		return a.commandOn(b.Stored, append(args, "--held-out", strconv.Itoa(more))...)
	}
	if test := v.Trial.Head.HeldOut; test != nil && b.Experiment.Confirms(b.Stored.Position(v.Trial.ID, v.Trial.Head), test.Look) {
		args = append(args, "--target", none)
	}
	if !plan.Deadline.IsZero() {
		args = append(args, "--until", none)
	}
	if b.Experiment.Spent(b.Stored.Position(v.Trial.ID, v.Trial.Head)) {
		if plan.Stop.Episodes > 0 {
			args = append(args, "--episodes", strconv.Itoa(2*plan.Stop.Episodes))
		}
		if plan.Stop.Steps > 0 {
			args = append(args, "--steps", doubled(plan.Stop.Steps, p.Steps))
		}
		if countsEvaluations(plan.Stop) {
			args = append(args, "--evaluations", doubled(plan.Stop.Evaluations, p.Evaluations))
		}
	}
	return a.commandOn(b.Stored, args...)
}

// doubled returns twice a budget, or twice what was used where one generation went far past it.
func doubled(budget, used int) string {
	if 2*used > 3*budget {
		budget = used
	}
	return strconv.Itoa(2 * budget)
}
