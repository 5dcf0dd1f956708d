package heldout

import (
	"fmt"
	"math"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
)

// Conduct counts what a mean score would hide of some episodes.
type Conduct struct {
	// EarlyEnds counts those that ended before the step limit, and did not fail.
	EarlyEnds int `json:"early_ends"`
	// Violations counts those in which a limit was passed. It is nil, as are the next two, if the task has no limits.
	Violations *int `json:"violations,omitempty"`
	// Ceiling is the share of all episodes that violations stay below, with 95% confidence.
	Ceiling *float64 `json:"violations_ceiling,omitempty"`
	Limits  []Passes `json:"limits,omitempty"`
}

// Passes says how one limit was kept.
type Passes struct {
	envs.Limit
	Violations int `json:"violations"`
	// Excess is the largest after any step, or nil if none was taken. Below 0, it is the room that was always left.
	Excess *float64 `json:"excess"`
}

// ConductOf sums up results of one episode each.
func ConductOf(p evolve.Problem, results []evolve.Result) (c Conduct) {
	for _, limit := range p.Limits {
		c.Limits = append(c.Limits, Passes{Limit: limit})
	}
	for _, result := range results {
		if p.StepRewards && !evolve.Failed(result) && result.Steps < p.MaxSteps {
			c.EarlyEnds++
		}
		for k := 0; result.Safety != nil && k < min(len(c.Limits), len(result.Safety.Excess)); k++ {
			c.Limits[k].note(result.Safety.Excess[k])
		}
	}
	if score := evolve.ScoreOf(results); len(p.Limits) > 0 && len(results) > 0 {
		// An episode that failed has not shown that it would keep to the limits.
		kept := 0
		for _, result := range results {
			if !evolve.Failed(result) && result.Safety.Beyond() == 0 {
				kept++
			}
		}
		c.Violations, c.Ceiling = &score.Violations, new(1-stats.RateFloor(kept, len(results), 0.05))
	}
	return c
}

func (p *Passes) note(excess float64) {
	if excess > 0 {
		p.Violations++
	}
	if p.Excess == nil || excess > *p.Excess {
		p.Excess = &excess
	}
}

// Violated says that some episode passed a limit.
func (c Conduct) Violated() bool { return c.Violations != nil && *c.Violations > 0 }

// Evidence returns the sentences that say what so many episodes show of the limits, if there are any.
func (c Conduct) Evidence(episodes int) string {
	if c.Violations == nil {
		return ""
	}
	// Rounded up, since it is a bound.
	percent := 100 * *c.Ceiling
	unit := math.Pow(10, math.Floor(math.Log10(percent))-1)
	share := fmt.Sprintf("%.3g%%", min(math.Ceil(percent/unit)*unit, 100))
	if !c.Violated() {
		return fmt.Sprintf("No limit was passed in %s. With 95%% confidence, that shows only that under %s of all episodes pass one.", plural.Count(episodes, "episode"), share)
	}
	var passed []string
	for _, limit := range c.Limits {
		if limit.Violations > 0 {
			passed = append(passed, fmt.Sprintf("%q in %d", limit.Name, limit.Violations))
		}
	}
	return fmt.Sprintf("Of %s, it passed %s. With 95%% confidence, up to %s of all episodes pass a limit.", plural.Count(episodes, "episode"), strings.Join(passed, ", "), share)
}

// ShowsEarlyEnds says that they deserve a column: the task has limits, or the controller or the baseline had some.
func (s Standing) ShowsEarlyEnds() bool {
	return s.Violations != nil || s.EarlyEnds+s.Rival(evolve.Baseline).EarlyEnds > 0
}

// Trips returns a sentence on the controller's early ends, if the task has no limits
// to say whether they matter, and its baseline has fewer.
func (s Standing) Trips() string {
	baseline := s.Rival(evolve.Baseline)
	if s.Violations != nil || baseline.Episodes == 0 || s.EarlyEnds <= baseline.EarlyEnds {
		return ""
	}
	return fmt.Sprintf("It ended early in %d of %s, and your baseline in %d. If those are trips, name their cause under limits, which rank before the score.",
		s.EarlyEnds, plural.Count(s.HeldOut.Episodes, "episode"), baseline.EarlyEnds)
}
