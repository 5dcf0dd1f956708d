package catalogue

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategies/samodel"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
)

//go:embed presets/*.yaml
var presets embed.FS

// Preset holds a task's defaults.
type Preset struct {
	Algorithm string `json:"algorithm"`
	// Quickest, if set, needs less CPU time than Algorithm for a good controller, but many more steps: see [Preset.Default].
	Quickest string `json:"quickest"`
	Trials   int    `json:"trials"`
	experiment.Stop
	HeldOut      int     `json:"held_out"`
	HeldOutShare float64 `json:"held_out_share"`
	// Overrides are laid over [trial.Defaults] in order.
	Overrides []Override `json:"overrides"`

	problem evolve.Problem
}

// Override changes some settings of some algorithms, or of all if it names none.
type Override struct {
	Algorithms []string        `json:"algorithms"`
	Settings   json.RawMessage `json:"settings"`
}

// PresetFor returns a task's preset. A user's own task has none, even under the
// name of a built-in one, and gets defaults from its dimensions.
func PresetFor(task string, problem evolve.Problem) (Preset, error) {
	content, err := presets.ReadFile("presets/" + task + ".yaml")
	if kind, unknown := Find(task); errors.Is(err, fs.ErrNotExist) || unknown == nil && !kind.BuiltIn {
		return outsidePreset(problem), nil
	}
	preset := Preset{problem: problem}
	var document any
	if err == nil {
		err = yaml.Unmarshal(content, &document)
	}
	if err == nil {
		content, err = json.Marshal(document)
	}
	if err == nil {
		err = overlay(&preset, content)
	}
	if err != nil {
		return Preset{}, fmt.Errorf("preset of task %q: %w", task, err)
	}
	return preset, nil
}

// manySteps is the least budget that the quickest algorithm makes good use of.
const manySteps = 1_000_000

// Default returns the algorithm for a user who names none. That is the quickest, unless the budget that
// was given leaves it too few steps, or the user has said other things that it would not take.
func (p Preset) Default(given experiment.Stop, takes func(algorithm string) bool) string {
	if p.Quickest != "" && given.Evaluations == 0 && given.Episodes == 0 && (given.Steps == 0 || given.Steps >= manySteps) && takes(p.Quickest) {
		return p.Quickest
	}
	return p.Algorithm
}

// Where episodes are dear, fewHeldOut test a controller, or a heldOutShare of a longer trial's.
const fewHeldOut, heldOutShare = 10, 0.1

// HeldOutWithin returns the default count and share of held-out episodes under a budget of episodes, which is 0 for none.
func (p Preset) HeldOutWithin(episodes int) (count int, share float64) {
	if episodes > 0 {
		return fewHeldOut, heldOutShare
	}
	return p.HeldOut, p.HeldOutShare
}

// preferred lists the algorithms for a user's own task, the best first. The first that can take it is the default.
func preferred(problem evolve.Problem) []string {
	names := []string{"sa-model", "sa-dneat", "sa-mbeann-plus", "sa-mbeann"}
	if !samodel.Suits(problem) && problem.Modelled == "" {
		return names[1:]
	}
	return names
}

// outsidePreset assumes a slow simulator, and so one trial. Only our own physics can pause its episodes, and that is fast.
func outsidePreset(problem evolve.Problem) Preset {
	problem.Costly = true
	preset := Preset{Trials: 1, Stop: experiment.Stop{Evaluations: 100 * min(max(problem.Weights(), 20), 200)}, HeldOut: fewHeldOut, HeldOutShare: heldOutShare, problem: problem}
	if !problem.Unpausable {
		preset.Quickest = "ppo"
	}
	// A model's episodes are cheap, but more than its logs hold would only repeat those.
	if logs, ok := envs.As[interface{ Stretches() int }](problem.Model); ok {
		preset.HeldOut = min(logs.Stretches(), 100)
	}
	for _, preset.Algorithm = range preferred(problem) {
		if (trial.Config{Algorithm: preset.Algorithm, Settings: trial.Defaults(preset.Algorithm, problem), Problem: problem}).Validate() == nil {
			break
		}
	}
	return preset
}

// Budget completes the stopping rules that a user gave for a batch of some algorithms, in which
// 0 stands for no budget given. Without one, the batch gets the most that an algorithm wants.
func (p Preset) Budget(given experiment.Stop, algorithms ...string) experiment.Stop {
	if given.Evaluations != 0 {
		return given
	}
	if given.Episodes != 0 {
		given.Evaluations = max(1, given.Episodes) // That leaves the episodes to decide.
		return given
	}
	stop, asPublished := experiment.Stop{Target: given.Target, Strict: given.Strict}, !p.problem.Costly
	for _, name := range algorithms {
		evaluations, steps := p.Evaluations, p.Steps
		if a, _ := trial.Find(name); a.Budget != nil {
			evaluations, steps = a.Budget(p.problem)
			asPublished = false
		}
		stop.Evaluations, stop.Steps = max(stop.Evaluations, evaluations), max(stop.Steps, steps)
	}
	if given.Steps != 0 {
		// An evaluation takes at least a step, so that leaves the steps to decide.
		if stop.Steps = given.Steps; !asPublished && p.problem.StepRewards {
			stop.Evaluations = max(1, given.Steps)
		}
	}
	return stop
}

// Settings returns an algorithm's settings. A population other than 0 replaces the preset's.
func (p Preset) Settings(algorithm string, population int) (trial.Settings, error) {
	s := trial.Defaults(algorithm, p.problem)
	for _, override := range p.Overrides {
		if len(override.Algorithms) > 0 && !slices.Contains(override.Algorithms, algorithm) {
			continue
		}
		if err := s.Overlay(override.Settings); err != nil {
			return s, fmt.Errorf("preset for %q: %w", algorithm, err)
		}
	}
	if population != 0 && population != s.Population {
		s.Resize(population)
	}
	return s, nil
}
