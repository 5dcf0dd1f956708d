package control

import (
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
)

func TestDifferencesNameWhatDiffers(t *testing.T) {
	spec := func() envs.Spec {
		number := envs.Layout{Kind: "numbers"}
		return envs.Spec{
			Observations: 2, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{2}, Choices: []envs.Choice{{Count: 3}}},
			Layouts: &envs.Layouts{Observation: envs.Layout{Kind: "dict", Keys: []string{"at", "speed"}, Parts: []envs.Layout{number, number}}},
		}
	}
	for want, change := range map[string]func(*envs.Spec){
		"": func(s *envs.Spec) { s.Name, s.MaxSteps, s.Layouts, s.Actions.High[0] = "other", 9, nil, 2+1e-8 },
		"the network reads 2 observations, and the task gives 3":                    func(s *envs.Spec) { s.Observations = 3 },
		"action 0 runs from -1 to 2 in the network, and from -1 to 20 in the task":  func(s *envs.Spec) { s.Actions.High[0] = 20 },
		"action 1 runs from 0 to 2 in the network, and from 1 to 3 in the task":     func(s *envs.Spec) { s.Actions.Choices[0].Start = 1 },
		"the network has 1 continuous and 1 discrete actions, and the task 1 and 0": func(s *envs.Spec) { s.Actions.Choices = nil },
		`an observation is {"at": numbers[], "speed": numbers[]} in the network, and {"speed": numbers[], "at": numbers[]} in the task`: func(s *envs.Spec) {
			s.Layouts.Observation.Keys = []string{"speed", "at"}
		},
	} {
		task := spec()
		change(&task)
		if got := strings.Join(Controller{Spec: spec()}.Differences(task), "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
