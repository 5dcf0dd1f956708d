//go:build integration

package bridge_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/bridge"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
)

func openGym(t *testing.T, id, arguments string, lanes int) (envs.Task, error) {
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	return bridge.Gym(t.Context(), os.Getenv("EVOLANE_PYTHON"), id, bridge.GymOptions{Directory: "testdata", Arguments: []byte(arguments), Lanes: lanes})
}

func odd(t *testing.T, habit string, lanes int) envs.Task {
	t.Helper()
	task, err := openGym(t, "odd:Odd-v0", fmt.Sprintf(`{"habit": %q}`, habit), lanes)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func randomGenome(task envs.Task, seed int) *genome.Genome {
	problem := rollout.Problem(task)
	return genometest.Random(rng.Key(seed), genometest.Wirings[seed%3], problem.Inputs, problem.Outputs)
}

func TestIntegrationEpisodeHasTheSameBitsInAnyCompany(t *testing.T) {
	var want []evolve.Result
	for _, lanes := range []int{1, 0} {
		task, err := openGym(t, "CartPole-v1", "", lanes)
		if err != nil {
			t.Fatal(err)
		}
		requests := make([]evolve.Request, 50)
		for i := range requests {
			requests[i] = evolve.Request{Genome: randomGenome(task, i), Seed: uint64(i), Episodes: 2, Observe: true}
		}
		if want != nil {
			slices.Reverse(requests)
			slices.Reverse(want)
		}
		runner := rollout.New(task, cores.NewPool(2-lanes), rollout.Options{})
		got, err := runner.Results(t.Context(), requests)
		_ = runner.Close()
		if err != nil || got[0].Steps < 16 || want != nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v and %v, want %+v", got, err, want)
		}
		want = got
	}
}

func TestIntegrationOnlyIndependentEnvironmentsShareAProcess(t *testing.T) {
	for habit, want := range map[string]int{"": 32, "shares": 1, "global": 1, "starts slowly": 1} {
		simulator, err := odd(t, habit, 0).(envs.Stepper).Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if _ = simulator.Close(); simulator.Frame().Lanes != want {
			t.Errorf("habit %q has %d lanes, want %d", habit, simulator.Frame().Lanes, want)
		}
	}
}

func TestIntegrationUnrepeatableEnvironmentsAreReported(t *testing.T) {
	for habit, differs := range map[string]bool{"remembers": true, "noisy": true, "unique": true, "global": false, "terrain": false} {
		if survey, err := monitor.Survey(t.Context(), odd(t, habit, 0), rollout.Options{}); err != nil || (survey.Difference != "") != differs {
			t.Errorf("habit %q: got %+v and %v", habit, survey, err)
		}
	}
}

func TestIntegrationGymResults(t *testing.T) {
	for habit, want := range map[string]float64{
		"offset": 4 * 7, "nested": 4 * (-5 + 20.15 + 4), "prints": 4 * 3, "array": 4 * 2, "nan": evolve.FailedFitness,
	} {
		if got, err := evaluate(odd(t, habit, 2), rollout.Options{}); err != nil || float32(got.Fitness) != float32(want) {
			t.Errorf("habit %q: got %+v and %v, want %v", habit, got, err, want)
		}
	}
	task, err := openGym(t, "odd:Endless-v0", "", 1)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := evaluate(task, rollout.Options{}); err != nil || got.Steps != 10_000 {
		t.Errorf("an endless episode: got %+v and %v", got, err)
	}
}

func TestIntegrationObservationOrderIsFixed(t *testing.T) {
	task := odd(t, "nested", 1)
	moments, err := rollout.Trace(t.Context(), task, neutral(task), envs.Episode{})
	if err != nil {
		t.Fatal(err)
	}
	if got := moments[0].Observation; len(got) != 13 || !slices.Equal(got[1:10], []float64{2, 3, 4, 0, 1, 0, 1, 1, 0}) || got[10]+got[11]+got[12] != 1 {
		t.Errorf("got %v", got)
	}
}

func TestIntegrationPythonExportPlaysTheSameEpisode(t *testing.T) {
	const loop = `
import sys, gymnasium
env, policy, total = gymnasium.make("odd:Odd-v0", habit="nested", disable_env_checker=True), Policy(), 0
observation, _ = env.reset(seed=9)
for _ in range(4):
    observation, reward, *_ = env.step(policy.act(observation))
    total += reward
print(total)`
	task := odd(t, "nested", 1)
	for seed := range 3 {
		var source bytes.Buffer
		g, want := randomGenome(task, seed), 0.0
		moments, err := rollout.Trace(t.Context(), task, g, envs.Episode{Seed: 9})
		if err != nil || export.Write(&source, "python", export.Controller{Genome: g, Spec: task.Spec()}) != nil {
			t.Fatal(err)
		}
		for _, moment := range moments {
			want += moment.Reward
		}
		python := exec.Command(os.Getenv("EVOLANE_PYTHON"), "-W", "ignore", "-c", source.String()+loop)
		python.Dir = "testdata"
		printed, err := python.CombinedOutput()
		if got, _ := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64); err != nil || got != want {
			t.Errorf("got %s and %v, want %v", printed, err, want)
		}
	}
}

func TestIntegrationGymRefusals(t *testing.T) {
	for _, c := range []struct{ id, arguments, want string }{
		{"odd:Odd-v0", `{"habit": "unbounded"}`, "Box(-inf, inf, (1,), float32) is unbounded"},
		{"odd:Odd-v0", `{"habit": "sequence"}`, "observation space Sequence("},
		{"odd:Odd-v0", `{"habit": "text"}`, "observation space Text("},
		{"odd:Odd-v0", `{"habit": "echo", "maxSpeed": 1.0, "a.b": null}`, `"maxSpeed": 1.0, "a.b": null}`},
		{"CartPol-v1", "", "CartPole"},
		{"Cart-v0", "", "gym:MODULE:Cart-v0"},
		{"odd:Even-v0", "", "Importing odd registered Cards-v0, Endless-v0, Limited-v0, Odd-v0"},
		{"missing:Odd-v0", "", "No module named 'missing'"},
		{"CartPole-v1", "[1]", "must map names to values"},
	} {
		_, err := openGym(t, c.id, c.arguments, 1)
		mentions(t, err, c.want)
	}
}

func TestIntegrationGymFailuresShowTheirCause(t *testing.T) {
	for habit, wants := range map[string][]string{
		"raises":    {"RuntimeError: the gearbox broke", "odd.py"},
		"dies":      {"exit status 7"},
		"grows":     {"another size than its space declares"},
		"trades":    {"observation['a'] has another size", "3 values"},
		"old step":  {"cannot be used", "step() must return observation, reward, terminated, truncated, info", "4 values"},
		"old reset": {"cannot be used", "reset() must return observation, info"},
		"vector":    {"a reward must be one number"},
		"rants":     {"RuntimeError: first", "last"},
		"hangs":     {"no answer within 5s"},
	} {
		_, err := evaluate(odd(t, habit, 1), rollout.Options{Timeout: 5 * time.Second})
		if mentions(t, err, wants...); err != nil && len(err.Error()) > 20_000 {
			t.Errorf("habit %q gives an error of %d bytes", habit, len(err.Error()))
		}
	}
}

func TestIntegrationSoftwareAndArgumentsAreRecorded(t *testing.T) {
	t.Setenv("GRAVITY", "1.6")
	software := odd(t, "array", 1).Spec().Software
	if software["gymnasium"] == "" || software["numpy"] == "" || !strings.HasPrefix(software["odd"], "sha256:") || software["argument gravity"] != "'1.6'" {
		t.Errorf("got %v", software)
	}
}

func TestIntegrationWorkingFolderIsNotImportedFrom(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"gymnasium.py", "statistics.py"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("raise SystemExit('imported')"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := bridge.Gym(t.Context(), os.Getenv("EVOLANE_PYTHON"), "CartPole-v1", bridge.GymOptions{Directory: folder, Lanes: 1}); err != nil {
		t.Error(err)
	}
}

func TestIntegrationFactorysOwnTimeLimitHolds(t *testing.T) {
	task, err := openGym(t, "odd:Limited-v0", "", 1)
	if err != nil {
		t.Fatal(err)
	}
	// Gymnasium stops at the factory's 20 steps. Batches of format 1 ran to the registered 100.
	for stored, want := range map[int]int{20: 20, 100: 100, 50: 20} {
		if got, err := evaluate(task.(envs.Revised).As(envs.Spec{MaxSteps: stored}), rollout.Options{}); err != nil || got.Steps != want {
			t.Errorf("stored with %d steps: got %+v and %v", stored, got, err)
		}
	}
	if steps := task.Spec().MaxSteps; steps != 20 {
		t.Errorf("a new batch has %d steps", steps)
	}
}

func TestIntegrationOwnFilesAreKnown(t *testing.T) {
	const module = `
import os, gymnasium
from gymnasium.envs.mujoco.inverted_pendulum_v5 import InvertedPendulumEnv
from parts import plant
class Own(InvertedPendulumEnv):
    def reset(self, **keywords):
        open("late.json").read(), open("run.log", "a").write("x"), open("run.log").read()
        return super().reset(**keywords)
stock = os.path.join(os.path.dirname(gymnasium.__file__), "envs/mujoco/assets/inverted_pendulum.xml")
open("model.xml", "w").write(open(stock).read())
gymnasium.register("Own-v0", Own, kwargs={"xml_file": "./whole.xml"}, max_episode_steps=3)`
	folder := writeFiles(t, map[string]string{
		"own.py": module, "parts/__init__.py": "", "parts/plant.py": "", "late.json": "{}", "unused.py": "",
		"whole.xml": `<mujoco><include file="model.xml"/></mujoco>`,
	})
	task, err := bridge.Gym(t.Context(), os.Getenv("EVOLANE_PYTHON"), "own:Own-v0", bridge.GymOptions{Directory: folder, Lanes: 1})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := evaluate(task, rollout.Options{}); err != nil {
		t.Fatal(err)
	}
	// The log is written, and so is model.xml, by each process anew.
	if got, want := task.(envs.Sourced).Files(), []string{"late.json", "own.py", "parts/__init__.py", "parts/plant.py", "whole.xml"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIntegrationOldPythonIsNamed(t *testing.T) {
	t.Setenv("PYTHONPATH", writeFiles(t, map[string]string{"sitecustomize.py": "import sys; sys.version_info = (3, 8, 10)"}))
	_, err := openGym(t, "CartPole-v1", "", 1)
	mentions(t, err, "this is Python 3.8", "3.9 or later")
}

func TestIntegrationActionMaskIsObeyed(t *testing.T) {
	for _, form := range []string{"flat", "tuple", "dict", "short"} {
		task, err := openGym(t, "odd:Cards-v0", fmt.Sprintf(`{"form": %q}`, form), 3)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := evaluate(task, rollout.Options{}); form == "short" {
			mentions(t, err, "action_mask", "each option")
			// A batch that ignored the mask goes on as it began.
			if got, err := evaluate(task.(envs.Revised).As(envs.Spec{}), rollout.Options{}); err != nil || got.Fitness >= 20 {
				t.Errorf("without the mask: got %+v and %v", got, err)
			}
		} else if err != nil || got.Fitness != 20 {
			t.Errorf("a %s mask: got %+v and %v", form, got, err)
		}
	}
}

func TestIntegrationAnyLocaleWorks(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	t.Setenv("PYTHONUTF8", "0")
	_, err := openGym(t, "odd:Odd-v0", `{"habit": "echo", "unit": "µm"}`, 1)
	mentions(t, err, `"unit": "\u00b5m"`)
}
