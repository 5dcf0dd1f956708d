package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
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
	if v.HeldOut.Episodes == 0 {
		fmt.Fprintf(w, "\n%s was not tested on fresh episodes, since held_out is 0.\n", title)
	} else {
		fmt.Fprintf(w, "\n%s on fresh episodes, with 95%% intervals:\n", title)
		scores := table.Table{Columns: []string{"", "episodes", "mean score", "controller's lead on the same seeds"}}
		scores.Add("controller", v.HeldOut.Episodes, describeMean(v.HeldOut), "")
		for _, r := range v.Rivals {
			scores.Add(string(r.Policy), r.Episodes, describeMean(r.Mean), describeMean(r.Lead))
		}
		if err := scores.Write(w, table.Text); err != nil {
			return err
		}
	}
	trend := "Scores showed no rise in the trial's last third."
	if v.Rising == nil {
		trend = "The trial is too short to show a trend."
	} else if *v.Rising {
		trend = "Scores were still rising in the trial's last third."
	}
	_, err := fmt.Fprintln(w, wrap(strings.Join([]string{describeGoal(b, v), describeRivals(v), trend}, " ")))
	return err
}

func describeMean(m results.Mean) string {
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
	doubt := ""
	if !v.HeldOut.Below(*v.Goal) && (v.HeldOut.Low == nil || *v.HeldOut.Low < *v.Goal) {
		doubt = " Its interval includes that, so more episodes (resume --held-out) could say otherwise."
	}
	switch {
	case *v.Solved:
		return "Solved: it reaches " + goal + "." + doubt
	case v.HeldOut.Failures > 0:
		return "Not solved: it failed in " + plural.Count(v.HeldOut.Failures, "episode") + "."
	case *v.HeldOut.Value >= *v.Goal:
		return "Not solved: it has not reached the task's last stage."
	}
	return "Not solved: it falls short of " + goal + "." + doubt
}

func describeRivals(v *results.Verdict) string {
	names := map[evolve.FixedPolicy]string{evolve.Baseline: "your baseline", evolve.Random: "acting at random", evolve.Idle: "doing nothing"}
	var sentences []string
	for _, r := range v.Rivals {
		switch name := names[r.Policy]; {
		case r.Lead.Value == nil || name == "" || r.Policy != evolve.Baseline && r.Wins == r.Episodes:
		case r.Lead.Below(0):
			sentences = append(sentences, "It is worse than "+name+".")
		case !r.Lead.Above(0):
			sentences = append(sentences, fmt.Sprintf("%s cannot tell it from %s.", plural.Count(r.Episodes, "episode"), name))
		case r.Policy == evolve.Baseline:
			sentences = append(sentences, "It beats "+name+".")
		}
	}
	return strings.Join(sentences, " ")
}

// nextCommand exports a controller that is good enough or no longer improves, and otherwise trains on.
func (a *app) nextCommand(b *results.Batch, v *results.Verdict) string {
	wanting := v.Rising == nil || *v.Rising
	for _, r := range v.Rivals {
		wanting = wanting || r.Lead.Value != nil && (*r.Lead.Value <= 0 || r.Policy == evolve.Baseline && !r.Lead.Above(0))
	}
	if v.Solved != nil {
		wanting = !*v.Solved
	}
	if !wanting {
		return a.command("export", b.Name, "--out", unfitForName.ReplaceAllString(b.Name, "_")+"_policy.py")
	}
	plan, p, args := b.Event.Value.Plan, v.Trial.Head.Progress, []string{"resume", b.Name}
	if plan.Stop.Target != nil && p.Best >= *plan.Stop.Target {
		args = append(args, "--target", none)
	}
	if !plan.Deadline.IsZero() {
		args = append(args, "--until", none)
	}
	if b.Used(v.Trial) >= 1 {
		if plan.Stop.Steps > 0 {
			args = append(args, "--steps", doubled(plan.Stop.Steps, p.Steps))
		}
		if plan.Stop.Evaluations != plan.Stop.Steps {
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
