package experiment

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Stop holds the stopping rules. A trial ends at the first that it meets.
type Stop struct {
	Evaluations int      `json:"evaluations" help:"budget of true evaluations for each trial, which ends with a whole generation"`
	Steps       int      `json:"steps" help:"budget of task steps for each trial; 0 sets none"`
	Episodes    int      `json:"episode_budget,omitempty" help:"the flag --episodes: the most that a trial simulates, with its checks and tests; 0 sets none"`
	Target      *float64 `json:"target,omitempty" help:"a trial stops once fresh episodes confirm that its controller reaches this"`
	Strict      bool     `json:"strict,omitempty" help:"false allows any budget, finishes the generation that passes steps, and stops when the best fitness reaches target"`
}

// OnTarget says that y_max has reached the target, within any limits. That counts only in the last of a curriculum's stages.
func (s Stop) OnTarget(p logbook.Progress, stages int) bool {
	return s.Target != nil && p.Champion != 0 && !p.Unsafe && p.Best >= *s.Target && p.Stage >= stages-1
}

// StepsBindFirst says that the steps always run out before the evaluations, each of which takes at least a step.
func (s Stop) StepsBindFirst() bool { return s.Steps > 0 && s.Evaluations >= s.Steps }

// EpisodesBindFirst says the same of the episodes.
func (s Stop) EpisodesBindFirst() bool { return s.Episodes > 0 && s.Evaluations >= s.Episodes }

// Position is where a trial stands, as far as the stopping rules go.
type Position struct {
	Variant int
	logbook.Progress
	// Phase is that of its next step.
	Phase strategy.Phase
	// AtRow says that its last step ended a generation or round.
	AtRow bool
	Usage Usage
}

// Spent says that a trial has used up one of its budgets.
func (e Experiment) Spent(at Position) bool {
	s := e.Stop
	return e.room(at) <= 0 || at.AtRow && (at.Evaluations >= s.Evaluations || s.Steps > 0 && at.Steps >= s.Steps)
}

// room returns how many more evaluations surely keep to the budgets of episodes and steps. A trial may
// pass the latter by a twentieth, or else by one evaluation, or by what it takes to get a champion.
func (e Experiment) room(at Position) int {
	room, settings := math.MaxInt, e.Variants[at.Variant].Settings
	if e.Stop.Episodes > 0 {
		episodes := settings.Episodes
		if at.Phase == logbook.CurriculumTest {
			episodes = settings.Curriculum.Episodes
		}
		room = e.searchLeft(at.Usage) / episodes
	}
	if budget := float64(e.Stop.Steps); budget > 0 && e.Stop.Strict && at.Champion != 0 {
		longest := float64(float64(e.SearchSteps(at.Variant)) * float64(settings.Episodes))
		limit := max(budget, budget+math.Floor(budget/20)-longest+1)
		room = min(room, int(min(math.Ceil((limit-float64(at.Steps))/longest), math.MaxInt32)))
	}
	return room
}

// SearchSteps returns the most steps in an episode of a variant's search.
func (e Experiment) SearchSteps(variant int) int {
	return min(e.Spec.MaxSteps, cmp.Or(e.Variants[variant].Settings.EpisodeSteps, math.MaxInt))
}

// Uncut returns how many times as long an episode of a final or test may be as one of a search, where those take so many steps.
func (e Experiment) Uncut(variant int, steps float64) float64 {
	if cut := float64(e.SearchSteps(variant)); steps > 0.9*cut {
		return float64(e.Spec.MaxSteps) / cut
	}
	return 1
}

// Afford plays a step's requests in order, until a budget cuts the step short. Where it
// does depends only on their results. It returns those, and the trial's usage after them.
func (e Experiment) Afford(at Position, requests []evolve.Request, play func([]evolve.Request) ([]evolve.Result, error)) (results []evolve.Result, _ Usage, _ error) {
	for room := e.room(at); room > 0 && len(requests) > 0; room = e.room(at) {
		some, err := play(requests[:min(room, len(requests))])
		if err != nil {
			return nil, at.Usage, err
		}
		for i, result := range some {
			episodes := max(1, requests[i].Episodes)
			if result.Unrolled != nil {
				episodes = result.Unrolled.Begun
			}
			at.Steps, at.Usage.Search = at.Steps+result.Steps, at.Usage.Search+episodes
		}
		results, requests = append(results, some...), requests[len(some):]
	}
	return results, at.Usage, nil
}
