package logs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
	"github.com/evolane/evolane/experiment"
)

// mostRecalled bounds the steps of experience, which a batch holds in its settings.
const mostRecalled = 20_000

// Experience names what a trial on a true simulator starts from.
type Experience struct {
	Source
	Columns []string `json:"columns,omitempty" help:"the column of each observed value and then of each action; by default the task's names"`
	Reward  string   `json:"reward,omitempty" help:"expression of a step's reward; by default the files' column reward, and what the batches earned"`
	Batches []string `json:"batches,omitempty" help:"earlier batches, whose stored episodes are taken"`
}

// Earlier returns a batch's task, and the episodes that its trials stored step by step.
type Earlier func(batch string) (envs.Spec, []*evolve.Transitions, error)

// Load reads the files from a folder and then the batches, and returns the last of all that as episodes of a task.
func (x Experience) Load(folder string, spec envs.Spec, earlier Earlier) (loaded experiment.Experience, err error) {
	names := slices.Concat(spec.Names.Observations, spec.Names.Actions)
	if len(names) != spec.Observations+spec.Actions.Size() {
		names = x.Columns
	}
	switch {
	case len(x.Files)+len(x.Batches) == 0:
		return loaded, errors.New("name a CSV file, or an earlier batch as batch:NAME")
	case spec.Modelled != "":
		return loaded, errors.New("it is for a simulator: here, add the logs to options.files")
	case len(spec.Actions.Choices) > 0:
		return loaded, errors.New("it needs a task whose actions are all continuous")
	}
	if len(x.Files) > 0 {
		if loaded.Episodes, loaded.Hashes, err = x.logged(folder, spec, names); err != nil {
			return loaded, err
		}
	}
	for _, batch := range x.Batches {
		episodes, err := x.stored(batch, spec, names, earlier)
		if err != nil {
			return loaded, fmt.Errorf("batch %q: %w", batch, err)
		}
		loaded.Episodes = append(loaded.Episodes, episodes...)
	}
	first := len(loaded.Episodes) - 1
	for steps := loaded.Episodes[first].Steps(); first > 0 && steps+loaded.Episodes[first-1].Steps() <= mostRecalled; first-- {
		steps += loaded.Episodes[first-1].Steps()
	}
	loaded.Episodes = loaded.Episodes[first:]
	loaded.Settings, err = json.Marshal(x)
	return loaded, err
}

func (x Experience) logged(folder string, spec envs.Spec, names []string) (episodes []*evolve.Transitions, hashes map[string]string, err error) {
	n, headings := spec.Observations, x.Columns
	if headings == nil {
		headings = names
	}
	if len(headings) != n+spec.Actions.Size() {
		return nil, nil, fmt.Errorf("columns must name %d: one for each of the task's %d observed values, and then for each action", n+spec.Actions.Size(), n)
	}
	columns := unbounded(headings[:n])
	for i, name := range headings[n:] {
		columns = append(columns, column{name, spec.Actions.Low[i], spec.Actions.High[i]})
	}
	if x.Reward == "" {
		columns = append(columns, unbounded([]string{"reward"})...)
	}
	r, err := x.read(folder, columns, n)
	if err != nil {
		return nil, nil, err
	}
	for _, g := range r.games(func(steps int) int { return (steps-1)/spec.MaxSteps + 1 }, mostRecalled) {
		t := g.played(spec)
		for step := 0; step < t.Steps() && x.Reward == ""; step++ {
			t.Rewards[step] = g[step][len(columns)-1]
		}
		episodes = append(episodes, t)
	}
	hashes = map[string]string{}
	for i, file := range x.Files {
		hashes[file] = r.hashes[i]
	}
	return episodes, hashes, x.complete(episodes, spec, names, r.seconds, spec.Limits)
}

func (x Experience) stored(batch string, spec envs.Spec, names []string, earlier Earlier) ([]*evolve.Transitions, error) {
	then, episodes, err := earlier(batch)
	switch {
	case err != nil:
		return nil, err
	case then.Observations != spec.Observations || !slices.Equal(then.Names.Observations, spec.Names.Observations) || !slices.Equal(then.Names.Actions, spec.Names.Actions):
		return nil, fmt.Errorf("it has other observed values or actions: %d, named %q and %q", then.Observations, then.Names.Observations, then.Names.Actions)
	case !slices.Equal(then.Actions.Low, spec.Actions.Low) || !slices.Equal(then.Actions.High, spec.Actions.High) || len(then.Actions.Choices) > 0:
		return nil, fmt.Errorf("it has other actions, from %v to %v", then.Actions.Low, then.Actions.High)
	}
	episodes = slices.DeleteFunc(episodes, func(t *evolve.Transitions) bool {
		return t.Steps() == 0 || len(t.Observations) != (t.Steps()+1)*spec.Observations || len(t.Outputs) != t.Steps()*spec.Actions.Size()
	})
	if len(episodes) == 0 {
		return nil, errors.New("it holds no episode step by step, as only sa-model and sa-dneat store them, and only of your own simulator")
	}
	limits := spec.Limits
	if slices.Equal(then.Limits, limits) {
		limits = nil
	} else {
		for _, t := range episodes {
			t.Excess = nil
		}
	}
	return episodes, x.complete(episodes, spec, names, cmp.Or(x.Step, 1), limits)
}

// complete gives episodes the rewards of the expression, if there is one, and the excesses of any limits.
func (x Experience) complete(episodes []*evolve.Transitions, spec envs.Spec, names []string, seconds float64, limits []envs.Limit) error {
	if x.Reward == "" && limits == nil {
		return nil
	}
	s, err := compile(sheet.Plan{Variables: names, Seconds: seconds, Limits: limits}, cmp.Or(x.Reward, "0"))
	if err != nil {
		return err
	}
	for _, t := range episodes {
		rewards, excess, err := judge(t, spec, s)
		if err != nil {
			return err
		}
		if x.Reward != "" {
			t.Rewards = rewards
		}
		if limits != nil {
			t.Excess = excess
		}
	}
	return nil
}
