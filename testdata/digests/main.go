// Command digests prints the digests of small trials that cover every task and algorithm.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/strategies/ppo"
	"github.com/evolane/evolane/algorithms/strategies/sadneat"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/rollout"
)

// brief cuts a task's episodes short, since an emulator is slow.
type brief struct{ envs.Stepper }

func (b brief) Spec() envs.Spec {
	spec := b.Stepper.Spec()
	spec.MaxSteps = min(spec.MaxSteps, max(min(20, 2000/spec.Observations), 40_000/(spec.MaxSteps*spec.Observations)))
	return spec
}

// pausable is a brief task that keeps its way to pause.
type pausable struct{ envs.Pausable }

func (p pausable) Spec() envs.Spec { return brief{p.Pausable}.Spec() }

func shorten(task envs.Task) envs.Task {
	if p, ok := task.(envs.Pausable); ok {
		return pausable{p}
	}
	return brief{task.(envs.Stepper)}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	fmt.Println(runtime.GOARCH, must(lanes.Backend()))
	model := experiment.File{Name: "tripod.xml", Text: string(must(os.ReadFile("examples/tripod/tripod.xml")))}
	for _, kind := range catalogue.Tasks() {
		definition := experiment.TaskDefinition{Name: kind.Name}
		if kind.Name == "mujoco" {
			definition.Options = must(json.Marshal(map[string]any{"model": model}))
		} else if !kind.BuiltIn || kind.Name == "humanoidstandup-v5" { // It would add only time to humanoid-v5.
			continue
		}
		task := must(catalogue.OpenTask(context.Background(), definition, catalogue.Access{}))
		for _, algorithm := range registry.Algorithms() {
			// Most robots take one algorithm, since their physics is costly. So are the learners' networks on any robot.
			robot := task.Spec().Actions.Size() > 2 || strings.HasSuffix(kind.Name, "-v5")
			if robot && algorithm.Name != "mbeann" && kind.Name != "halfcheetah-v4" || algorithm.Budget != nil && (robot || kind.Name == "robot-light") {
				continue
			}
			short, evaluations, effort := shorten(task), 60, 1.0
			problem := rollout.Problem(short)
			config := trial.Config{Algorithm: algorithm.Name, Settings: trial.Defaults(algorithm.Name, problem), Problem: problem}
			// A learner gets the least that it learns from. One that forecasts its own work has much of that.
			if forecast := must(trial.Forecast(config, evaluations)); forecast.Work > 0 || forecast.LeastEvaluations > evaluations {
				evaluations, effort = forecast.LeastEvaluations+1, 0.01
			}
			result := must(evolane.Evolve(context.Background(), short, evolane.Options{
				Algorithm: algorithm.Name, Population: 12, Evaluations: evaluations, HeldOut: 2, Seed: 1, Workers: 1,
				Configure: func(s *trial.Settings) {
					registry.Section[sadneat.Settings](*s, "learner").Effort = effort
					registry.Section[ppo.Settings](*s, "ppo").Round, registry.Section[ppo.Settings](*s, "ppo").Width = 256, 16
					registry.Section[surrogate.Settings](*s, "surrogate").WarmUp, registry.Section[surrogate.Settings](*s, "surrogate").TrainingSet = 1, 30
					registry.Section[evolve.Mutation](*s, "mutation").AddNode, registry.Section[evolve.Mutation](*s, "mutation").AddLink = 0.5, 0.5
				},
			}))
			fmt.Println(kind.Name, algorithm.Name, result.Digest, result.HeldOut)
		}
	}
}
