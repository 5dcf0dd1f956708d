package acceptance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
)

// mostNamed points fit into a sentence.
const mostNamed = 4

// Findings returns what the test shows in sentences, with the answer first.
func (t *Test) Findings() []string {
	findings := []string{t.answer()}
	for _, trouble := range []struct{ column, what, then string }{
		{"failures", "failed", ""},
		{"violations", "passed a limit", ""},
		{"early_ends", "ended early", ""},
		{"bad_inputs", "met an input far outside its range in training", " It then read that input's last good value, as its exports do."},
	} {
		if t.Occurs(trouble.column) {
			findings = append(findings, t.count(trouble.column, trouble.what)+trouble.then)
		}
	}
	if own := t.Points[0].Sides[0]; own.Violations != nil && !t.Occurs("violations") && !t.Occurs("failures") {
		findings = append(findings, t.atEachPoint()+own.Evidence(own.Episodes))
	}
	for _, loop := range t.Gauge.Loops {
		if _, ok := t.Worst[0][Figure{Offset, loop.Measurement}]; !ok {
			findings = append(findings, fmt.Sprintf("%q never stayed the same for %d steps, so %q has no offset, overshoot or settling time.", loop.SetPoint, shortestHold, loop.Measurement))
		}
	}
	return findings
}

func (t *Test) atEachPoint() string {
	if len(t.Points) == 1 {
		return ""
	}
	return "For each point alone: "
}

func (t *Test) answer() string {
	episodes := plural.Count(t.Points[0].Sides[0].Episodes, "episode")
	if len(t.Points) > 1 {
		episodes += " at each of " + plural.Count(len(t.Points), "point")
	}
	if len(t.Worst) == 1 {
		worst := t.Worst[0][Figure{Kind: Score}]
		if worst.Value == nil {
			return fmt.Sprintf("In %s, the controller failed at least once. The task has no baseline to compare it with.", episodes)
		}
		return fmt.Sprintf("In %s, the controller's worst scores %s%s. The task has no baseline to compare it with.", episodes, table.ForPeople(rounded(*worst.Value)), t.at([]int{worst.Point}))
	}
	var clauses []string
	for _, outcome := range []struct {
		heldout.Outcome
		phrase string
	}{{heldout.Worse, "is worse than"}, {heldout.Better, "is better than"}, {heldout.Undecided, "cannot be told from"}} {
		points, rival := t.where(func(p Point) bool { return p.Outcome == outcome.Outcome }), "it"
		if clauses == nil {
			rival = "the baseline"
		}
		if points != nil {
			clauses = append(clauses, outcome.phrase+" "+rival+t.at(points))
		}
	}
	if last := len(clauses) - 1; last > 0 {
		clauses[last] = "and " + clauses[last]
	}
	return fmt.Sprintf("In %s, the controller %s.", episodes, strings.Join(clauses, ", "))
}

func (t *Test) count(column, what string) string {
	totals, episodes := make([]int, len(t.Worst)), 0
	for _, point := range t.Points {
		episodes += point.Sides[0].Episodes
		for n, side := range point.Sides {
			totals[n] += side.Counts()[column]
		}
	}
	text := fmt.Sprintf("The controller %s in %d of %s", what, totals[0], plural.Count(episodes, "episode"))
	text += t.at(t.where(func(p Point) bool { return p.Sides[0].Counts()[column] > 0 }))
	if len(totals) > 1 && column != "bad_inputs" {
		text += fmt.Sprintf(", and the baseline in %d", totals[1])
	}
	return text + "."
}

func (t *Test) where(holds func(Point) bool) (points []int) {
	for i, point := range t.Points {
		if holds(point) {
			points = append(points, i)
		}
	}
	return points
}

// at names some points as the end of a clause, or counts them if they are many.
func (t *Test) at(points []int) string {
	switch {
	case len(points) == 0 || len(t.Points) == 1:
		return ""
	case len(points) == len(t.Points):
		return " at every point"
	case len(points) > mostNamed:
		return fmt.Sprintf(" at %d points", len(points))
	}
	var names []string
	for _, point := range points {
		names = append(names, t.Grid.Describe(point))
	}
	return fmt.Sprintf(" at %s (%s)", plural.Count(len(points), "point"), table.ForPeople(strings.Join(names, "; ")))
}

// IdleKeys returns the swept keys whose values all gave the controller the same scores.
func (t *Test) IdleKeys() (idle []string) {
	for k, key := range t.Grid.Keys {
		scores, changed := map[string]any{}, false
		for i, point := range t.Points {
			others, score := fmt.Sprintf("%q", slices.Delete(slices.Clone(t.Grid.Points[i].Values), k, k+1)), table.Optional(point.Sides[0].Value)
			if earlier, ok := scores[others]; ok && (earlier != score || score == nil) {
				changed = true
			}
			scores[others] = score
		}
		if !changed && len(scores) < len(t.Points) {
			idle = append(idle, key)
		}
	}
	return idle
}
