//go:build integration

package export_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evolane/evolane"
	"github.com/evolane/evolane/algorithms/control"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/algorithms/neat"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
	"github.com/evolane/evolane/export"
	"github.com/evolane/evolane/rollout"
)

// The tolerances are what docs/export.md promises. That of float32 is a share of an action's range.
const tolerance, tolerance32 = 1e-9, 1e-5

func TestIntegrationExportsMatchChampions(t *testing.T) {
	for _, c := range []struct {
		algorithm, task string
		recurrent       bool
		steps           int
	}{
		{"mbeann", "cartpole-swingup", false, 0},
		{"mbeann-adaptive", "ant-v4", false, 0},
		{"sa-mbeann", "halfcheetah-v4", false, 0},
		{"neat", "walker2d-v4", true, 0},
		{"sa-neat", "halfcheetah-v4", false, 0},
		{"sa-mbeann-plus", "walker2d-v4", false, 0},
		{"dneat", "robot-light", false, 0},
		{"dneat-c", "tictactoe", false, 0},
		{"sa-dneat", "cartpole-swingup", false, 5000},
	} {
		t.Run(c.algorithm, func(t *testing.T) {
			task, err := catalogue.OpenTask(t.Context(), experiment.TaskDefinition{Name: c.task}, catalogue.Access{})
			if err != nil {
				t.Fatal(err)
			}
			result, err := evolane.Evolve(t.Context(), task, evolane.Options{
				Algorithm: c.algorithm, Population: 16, Evaluations: 320, Steps: c.steps, HeldOut: 1, Workers: 1,
				Configure: func(s *trial.Settings) {
					registry.Section[evolve.Mutation](*s, "mutation").AddNode, registry.Section[evolve.Mutation](*s, "mutation").AddLink, registry.Section[surrogate.Settings](*s, "surrogate").WarmUp, registry.Section[neat.Settings](*s, "neat").Recurrent = 0.5, 0.9, 10, c.recurrent
				},
			})
			if err != nil {
				t.Fatal(err)
			}
			if result.Links == 0 {
				t.Fatal("the controller has no links, so its exports would show nothing")
			}
			var episodes [2][]rollout.Moment
			for i := range episodes {
				if episodes[i], err = rollout.Trace(t.Context(), task, result.Controller.Genome, envs.Episode{Seed: uint64(i)}); err != nil {
					t.Fatal(err)
				}
			}
			t.Logf("%d nodes, %d links, %d steps", result.Nodes, result.Links, len(episodes[0]))
			checkExports(t, result.Controller, episodes[:])
		})
	}
}

func TestIntegrationExportsOfOddControllers(t *testing.T) {
	const text = "a\"\"\" */ \\\n#error ??/\r\u2028 coding: utf-7 {{.}} \\"
	actions := envs.ActionSpace{Low: []float64{-3, 1e-7}, High: []float64{1e3, 1}, Choices: []envs.Choice{{Start: -2, Count: 3}, {Start: 5, Count: 1}}}
	unlinked := &genome.Shape{Wiring: genome.FeedForward, Inputs: 3, Outputs: 6, Nodes: genome.Dense(genome.FeedForward, 3, 6).Nodes}
	for i, g := range []*genome.Genome{
		genometest.Random(1, genome.Recurrent, 3, 7), genometest.Random(3, genome.Operons, 3, 6), {Shape: unlinked, Values: make([]float64, 6)},
		genometest.Random(2, genome.Rectified, 3, 6), genometest.Layered(1, 3, 12, 140, 140),
	} {
		g.Scaling = &genome.Scaling{Shift: []float64{1, 0, -1e-9}, Scale: []float64{2, 1, 0.5}}
		if g.Shape.Wiring == genome.Rectified {
			g.Scaling.Clip = 3
		}
		c := export.Controller{Genome: g, Spec: envs.Spec{Name: text, Observations: 3, Actions: actions}, Origin: &export.Origin{Batch: text, Algorithm: text}}
		random := rng.Key(i).Stream()
		offset := []float64{0, 1e9}[i%2]
		g.Scaling.Shift[0] += offset
		var observations [][]float64
		for step := range 60 {
			bad := []float64{math.NaN(), 0.5, math.Inf(1), 0, math.Inf(-1), -1.25, 2, -1.5, 2.5, 2.75}
			observations = append(observations, []float64{offset + random.Normal(), bad[step%len(bad)], []float64{1, 1e6, -1e6}[step%3]})
		}
		if i >= 2 {
			// That accepts offset ± 1.25, −1.25 to 2.5, and anything.
			c.Trained = &control.Trained{Ranges: envs.Ranges{Low: []float64{offset - 0.25, 0.25, 1}, High: []float64{offset + 0.25, 1, 1}}, Margin: 2}
		}
		episode := play(rollout.NewPolicy(c), observations)
		checkExports(t, c, [][]rollout.Moment{episode, episode})
	}
}

func play(policy *rollout.Policy, observations [][]float64) (episode []rollout.Moment) {
	for _, observation := range observations {
		episode = append(episode, rollout.Moment{Observation: observation, Action: slices.Clone(policy.Act(observation, nil))})
	}
	return episode
}

func TestIntegrationActionsKeepTheirBoundsAndOrder(t *testing.T) {
	// Both bounds round outward in float32, and −0.3 + 0.4 is above 0.1.
	const low, high = -0.3, 0.1
	numbers, choices := envs.Layout{Kind: "numbers", Shape: []int{1}}, envs.Layout{Kind: "choices", Choices: []envs.Choice{{Start: 7, Count: 2}}}
	c := export.Controller{
		Genome: &genome.Genome{Shape: genome.Dense(genome.FeedForward, 1, 4), Values: []float64{0, 0, 0, 0, 1, -1, 0, 1}},
		Spec: envs.Spec{
			Observations: 1, Actions: envs.ActionSpace{Low: []float64{low, low}, High: []float64{high, high}, Choices: choices.Choices},
			Layouts: &envs.Layouts{Observation: numbers, Action: envs.Layout{Kind: "dict", Keys: []string{"turbo", "push", "brake"}, Parts: []envs.Layout{choices, numbers, numbers}}},
		},
	}
	for _, options := range []export.Options{{}, {Float32: true}} {
		folder := buildExports(t, c, options)
		for format, command := range drivers(c, options) {
			got := numbersIn(t, run(t, folder, "1 1000\n", command...))
			if len(got) != 4 || got[0] != 8 || got[1] > high || got[1] < high-1e-7 || got[2] < low || got[2] > low+1e-7 {
				t.Errorf("%s with %+v gives %v, want [8 %v %v 0]", format, options, got, high, low)
			}
		}
		const script = `import json, onnxruntime
print(*json.loads(onnxruntime.InferenceSession("policy.onnx").get_modelmeta().custom_metadata_map["layouts"])["action"]["keys"])`
		if got := run(t, folder, "", python(), "-c", script); got != "turbo push brake\n" {
			t.Errorf("the model's layout has the keys %q", got)
		}
	}
}

func TestIntegrationCortexM4NeedsNoLibrary(t *testing.T) {
	actions := envs.ActionSpace{Low: []float64{-1}, High: []float64{1}, Choices: []envs.Choice{{Start: -1, Count: 2}}, Masked: true}
	for _, g := range []*genome.Genome{genometest.Random(1, genome.Operons, 3, 3), genometest.Layered(1, 3, 3, 200, 200)} {
		folder, c := t.TempDir(), export.Controller{Genome: g, Spec: envs.Spec{Observations: 3, Actions: actions}}
		for _, prefix := range []string{"left", "Right_2"} {
			save(t, filepath.Join(folder, prefix+".c"), "c", c, export.Options{Float32: true, Prefix: prefix})
		}
		// This core has no doubles, so one would be a call that nothing here defines.
		run(t, folder, "", slices.Concat([]string{"arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"},
			strictC, []string{"-Os", "-ffreestanding", "-nostdlib", "-Wl,--entry=left_act,--fatal-warnings", "left.c", "Right_2.c"})...)
	}
}

func TestIntegrationCLinksFromCPlusPlus(t *testing.T) {
	actions := envs.ActionSpace{Low: []float64{-1}, High: []float64{1}, Choices: []envs.Choice{{Count: 2}}}
	c := export.Controller{Genome: genometest.Layered(1, 2, 3, 4), Spec: envs.Spec{Observations: 2, Actions: actions}}
	for real, options := range map[string]export.Options{"double": {}, "float": {Float32: true}} {
		folder := buildExports(t, c, options)
		want := run(t, folder, "1 0.5 2\n", "./drive-c")
		run(t, folder, "", "gcc", "-std=c99", "-c", "policy.c")
		// g++ takes a .c file for C++.
		for _, policy := range []string{"policy.o", "policy.c"} {
			run(t, folder, "", "g++", "-pedantic", "-Wall", "-Werror", "-ffp-contract=off", "-DREAL="+real, "-DOBSERVED="+real, "drive.c", policy)
			if got := run(t, folder, "1 0.5 2\n", "./a.out"); got != want {
				t.Errorf("with %s in %s the action is %q, and from C %q", policy, real, got, want)
			}
		}
	}
}

// checkExports shows each runnable export the observations of some episodes, and compares its actions and its counts of bad inputs.
func checkExports(t *testing.T, c export.Controller, episodes [][]rollout.Moment) {
	t.Helper()
	input, want := transcribe(c, episodes)
	folder := buildExports(t, c, export.Options{})
	for format, command := range drivers(c, export.Options{}) {
		compare(t, format, numbersIn(t, run(t, folder, input, command...)), want, tolerance)
	}

	policy, err := export.NewFloat32Policy(c)
	if err != nil {
		t.Fatal(err)
	}
	want = nil
	for _, episode := range episodes {
		for i, moment := range episode {
			if startsAfresh(episode, i) {
				policy.Reset()
			}
			want = append(append(want, policy.Act(moment.Observation, moment.Legal)...), badInputs(c, moment))
		}
	}
	narrow, widest := export.Options{Float32: true}, 0.0
	for i, low := range c.Spec.Actions.Low {
		widest = max(widest, c.Spec.Actions.High[i]-low)
	}
	folder, commands := buildExports(t, c, narrow), drivers(c, narrow)
	compare(t, "c in float32", numbersIn(t, run(t, folder, input, commands["c"]...)), want, 0)
	compare(t, "onnx in float32", numbersIn(t, run(t, folder, input, commands["onnx"]...)), want, tolerance32*widest)
}

func compare(t *testing.T, format string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s gave %d values, want %d", format, len(got), len(want))
	}
	worst := 0.0
	for i, x := range got {
		if worst = max(worst, math.Abs(x-want[i])); !(worst <= tolerance) {
			t.Fatalf("%s: value %d is %v, want %v", format, i, x, want[i])
		}
	}
	t.Logf("%s differs by at most %.1e", format, worst)
}

func numbersIn(t *testing.T, text string) (numbers []float64) {
	t.Helper()
	for field := range strings.FieldsSeq(text) {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, x)
	}
	return numbers
}

func python() string { return cmp.Or(os.Getenv("EVOLANE_PYTHON"), "python3") }

// drivers returns the command that runs each format which takes the options.
func drivers(c export.Controller, options export.Options) map[string][]string {
	commands := map[string][]string{
		"c":      {"./drive-c"},
		"go":     {"go", "run", "drive.go"},
		"python": {python(), "-I", "-S", "drive_python.py", strconv.Itoa(c.Spec.Observations)},
		"onnx":   {python(), "drive_onnx.py"},
	}
	maps.DeleteFunc(commands, func(format string, _ []string) bool { return options.Check(format) != nil })
	return commands
}

func startsAfresh(episode []rollout.Moment, step int) bool {
	return step == 0 || episode[step-1].Boundary
}

func badInputs(c export.Controller, moment rollout.Moment) float64 {
	policy := rollout.NewPolicy(c)
	policy.Act(moment.Observation, nil)
	return float64(policy.BadInputs())
}

func transcribe(c export.Controller, episodes [][]rollout.Moment) (input string, actions []float64) {
	var lines strings.Builder
	flag := map[bool]string{false: " 0", true: " 1"}
	for _, episode := range episodes {
		for i, moment := range episode {
			lines.WriteString(flag[startsAfresh(episode, i)])
			for _, x := range moment.Observation {
				fmt.Fprint(&lines, " ", x)
			}
			for _, legal := range moment.Legal {
				lines.WriteString(flag[legal])
			}
			lines.WriteString("\n")
			actions = append(append(actions, moment.Action...), badInputs(c, moment))
		}
	}
	return lines.String(), actions
}

var strictC = []string{"-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wdouble-promotion", "-Wshadow", "-Werror"}

func buildExports(t *testing.T, c export.Controller, options export.Options) (folder string) {
	folder = t.TempDir()
	if err := cmp.Or(os.CopyFS(folder, os.DirFS("testdata")), os.Mkdir(filepath.Join(folder, "policy"), 0o700)); err != nil {
		t.Fatal(err)
	}
	names := map[string]string{"c": "policy.c", "go": "policy/policy.go", "python": "policy.py", "onnx": "policy.onnx"}
	for format := range drivers(c, options) {
		save(t, filepath.Join(folder, names[format]), format, c, options)
	}
	precision := []string{"-DREAL=double", "-DOBSERVED=double", "-lm"}
	if narrow, _ := export.NewFloat32Policy(c); options.Float32 && narrow.WideInputs() {
		precision = []string{"-DREAL=float", "-DOBSERVED=double"}
	} else if options.Float32 {
		precision = []string{"-DREAL=float", "-DOBSERVED=float"}
	}
	run(t, folder, "", "go", "mod", "init", "drive")
	run(t, folder, "", slices.Concat([]string{"gcc", "-O2", "-o", "drive-c", "drive.c", "policy.c"}, strictC, precision)...)
	return folder
}

func save(t *testing.T, path, format string, c export.Controller, options export.Options) {
	t.Helper()
	var content bytes.Buffer
	if err := cmp.Or(options.Write(&content, format, c), os.WriteFile(path, content.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, folder, input string, command ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = folder, strings.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &complaints)
	}
	return string(output)
}
