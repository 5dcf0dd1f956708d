//go:build integration

package fmu

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/rollout"
)

var python = os.Getenv("EVOLANE_PYTHON")

// buildBasins returns the basin's FMU for each version of FMI.
func buildBasins(t *testing.T) map[int]string {
	library := filepath.Join(t.TempDir(), "basin.so")
	if out, err := exec.Command("gcc", "-shared", "-fPIC", "-o", library, "testdata/basin.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	binary := must(os.ReadFile(library))
	return map[int]string{2: pack(t, basinXML(2), binary, "binaries/linux64/basin.so"), 3: pack(t, basinXML(3), binary, "binaries/x86_64-linux/basin.so")}
}

func tank(t *testing.T, keys string) Options {
	path := os.Getenv("TANK_FMU")
	if path == "" {
		t.Fatal("TANK_FMU must name the FMU of examples/fmu, which .ci/tools.sh builds")
	}
	o := basin(path, keys)
	o.Step, o.Action, o.Observation, o.Reward = 10, []byte(`"power"`), []string{"sensor", "element"}, "0"
	return o
}

// unchecked skips the question to Python that [Open] asks.
func unchecked(o Options) *Task {
	return &Task{python: python, options: o, spec: must(newPlant(o, nil)).spec}
}

func start(t *testing.T, o Options) *environment {
	e := must(unchecked(o).open())
	t.Cleanup(func() { must(0, e.Close()) })
	return e
}

// reference is a run for testdata/reference.py.
type reference struct {
	Model, Kind                   string
	Step, InternalStep, Tolerance float64
	Parameters                    map[string]float64
	Inputs                        map[string][]float64
	Outputs                       []string
}

func TestIntegrationTracesAreThoseOfSimulateFMU(t *testing.T) {
	t.Parallel()
	basins := buildBasins(t)
	var runs []reference
	var traces [][][]float64
	for kind, name := range map[string]string{coSimulation: "CoSimulation", modelExchange: "ModelExchange"} {
		const spilling = "{max_steps: 20, observation: [level, spills], parameters: {pipe.lag: '1.5', brim: '2.2'}}"
		for _, o := range []Options{tank(t, "{max_steps: 20, parameters: {mass: '33'}, inputs: {inlet: 280 + time/16}}"), basin(basins[2], spilling), basin(basins[3], spilling)} {
			o.Interface, o.InternalStep, o.Tolerance = kind, o.Step/8, 1e-9
			e, random := start(t, o), rng.Key(1).Stream()
			run := reference{o.Model, name, o.Step, o.InternalStep, o.Tolerance, map[string]float64{}, map[string][]float64{}, o.Observation}
			for name, text := range o.Parameters {
				run.Parameters[name] = number(text, math.NaN())
			}
			var trace [][]float64
			must(e.Reset(t.Context(), 1))
			for step := range o.MaxSteps {
				v := e.actions[0]
				action := random.Uniform(v.low, v.high)
				if run.Inputs[v.name] = append(run.Inputs[v.name], action); o.Inputs != nil {
					run.Inputs["inlet"] = append(run.Inputs["inlet"], 280+float64(step)*o.Step/16)
				}
				trace = append(trace, must(e.Step(t.Context(), []float64{action})).Observation)
			}
			if trace[len(trace)-1][1] == 0 {
				t.Error("the basin never spilt")
			}
			runs, traces = append(runs, run), append(traces, trace)
		}
	}
	cmd := exec.Command(python, "testdata/reference.py")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(must(json.Marshal(runs))), os.Stderr
	var wanted [][][]float64
	must(0, json.Unmarshal(must(cmd.Output()), &wanted))
	for i, run := range runs {
		// Co-simulation makes the same calls, but FMPy rounds where it interpolates an input. CVode takes other steps.
		tolerance, worst := map[string]float64{"CoSimulation": 1e-12, "ModelExchange": 1e-6}[run.Kind], 0.0
		for step, got := range traces[i] {
			worst = max(worst, envtest.Gap(got, wanted[i][step]))
		}
		if t.Logf("%s, %s: %g", run.Outputs[0], run.Kind, worst); !(worst <= tolerance) {
			t.Errorf("%+v gives\n%v, want\n%v", run, traces[i], wanted[i])
		}
	}
}

func TestIntegrationAllKeysReachTheFMU(t *testing.T) {
	t.Parallel()
	weather := write(t, "weather.csv", []byte("time,rain[2],outside\n0,0,10\n100,1,20\n"))
	for version, model := range buildBasins(t) {
		o := basin(model, `{action: [boost, pump], draw: {brim: '50', wanted: '7'}, parameters: {level: wanted - 4, pump: '1'},
inputs: {"rain[1]": 'where(time < 1, 0.5, -100)'}, baseline: {pump: wanted - level, boost: '1'},
observation: [level, room, outside, 'value["rain[1]"]', 'value["der(level)"]'],
series: {file: `+weather+`, columns: ["rain[2]", outside], start: '50'}}`)
		simulator := must(must(must(Open(t.Context(), python, o)).WithLimits([]envs.Limit{{Name: "low", Condition: "room > 40"}})).Open(t.Context()))
		defer simulator.Close()
		frame := simulator.Frame()
		expect := func(what string, got, want any) {
			if !reflect.DeepEqual(got, want) {
				t.Errorf("FMI %d: %s is %v, want %v", version, what, got, want)
			}
		}
		must(0, simulator.Reset(t.Context(), 0, envs.Episode{}))
		expect("the start", frame.Observation, []float64{3, 47, 15, 0.5, (1 + 0.5 + 2*0.5 - 3) / 2})
		frame.Action = must(envs.Advise(t.Context(), simulator, 0))
		expect("the baseline's action", frame.Action, []float64{4, 1})
		must(0, simulator.Step(t.Context()))
		expect("the next moment", frame.Observation[:4], []float64{6.25, 43.75, 15.1, -100})
		expect("the excess", frame.Excess, []float64{3.75})
		expect("a spill", must(simulator.(envs.Informer).Info(t.Context(), 0))["spills"], 0.0)
		expect("an early end", frame.Terminated[0], false)
		must(0, simulator.Step(t.Context()))
		expect("the end when dry", frame.Terminated[0], true)
	}
}

// settle returns the options that a batch would store, and its warnings.
func settle(t *testing.T, o Options) (Options, string, error) {
	settled, notes, err := unchecked(o).Settle(t.Context(), 0)
	o, _ = settled.(Options)
	return o, strings.Join(notes, "\n"), err
}

func TestIntegrationALongStepIsShortened(t *testing.T) {
	t.Parallel()
	o := tank(t, "{max_steps: 60}")
	settled, notes, err := settle(t, o)
	if err != nil || !strings.Contains(notes, "shortened") {
		t.Fatal(notes, err)
	}
	exact := o
	exact.Interface = modelExchange
	run := func(o Options) []trace { return []trace{must(start(t, o).probe(t.Context(), 9))} }
	truth, outputs := run(exact), must(newPlant(o, nil)).outputs
	if before, after := largestChange(outputs, run(o), truth), largestChange(outputs, run(settled), truth); before.share < 100 || after.share > 0.01 {
		t.Errorf("the error is %v with the whole step, and %v with %g s", before, after, settled.InternalStep)
	}
}

// The faults of testdata/basin.c.
const onlyOnce, keepsState, crashesLate, crashesWhenFreed, leaks, fixedStep, noisy, broken, onceAndShort = 1, 2, 3, 4, 5, 6, 7, 8, 9

func faulty(model string, fault int, keys string) Options {
	return basin(model, fmt.Sprintf("{parameters: {fault: '%d', level: 'uniform(0, 1)'}, %s}", fault, keys))
}

func TestIntegrationFaultsCostNoResult(t *testing.T) {
	t.Parallel()
	model := buildBasins(t)[2]
	results := func(o Options, episodes int) ([]evolve.Result, int) {
		runner := rollout.New(unchecked(o), nil, rollout.DefaultOptions())
		defer runner.Close()
		requests := make([]evolve.Request, episodes)
		shape := genome.Dense(genome.Operons, 1, 1)
		for i := range requests {
			requests[i] = evolve.Request{Genome: &genome.Genome{Shape: shape, Values: slices.Repeat([]float64{0.3}, len(shape.Nodes)+len(shape.Links))}, Seed: uint64(i)}
		}
		return must(runner.Results(t.Context(), requests)), runner.Retried().Count
	}
	want, _ := results(faulty(model, 0, "internal_step: 1"), 7)
	for fault, episodes := range map[int]int{onlyOnce: 2, keepsState: 2, crashesWhenFreed: 2, crashesLate: 7, leaks: 7} {
		o, _, err := settle(t, faulty(model, fault, "internal_step: 1"))
		if err != nil {
			t.Fatal(fault, err)
		}
		got, retried := results(o, episodes)
		if !reflect.DeepEqual(got, want[:episodes]) || (retried > 0) != (fault == crashesLate) {
			t.Errorf("fault %d, after %d retries, gives\n%v, want\n%v", fault, retried, got, want[:episodes])
		}
	}
}

func TestIntegrationOneFaultHidesNoOther(t *testing.T) {
	t.Parallel()
	// So slow a basin needs no shorter step than the FMU insists on.
	o := faulty(buildBasins(t)[2], onceAndShort, "max_steps: 2")
	o.Parameters["pipe.lag"] = "1000"
	if o, _, err := settle(t, o); err != nil || o.InternalStep != 0.5 || o.EpisodesPerProcess != 1 {
		t.Errorf("the internal step is %g, with %d episodes for each process: %v", o.InternalStep, o.EpisodesPerProcess, err)
	}
}

func TestIntegrationWhatCannotBeCheckedIsSaid(t *testing.T) {
	t.Parallel()
	model := buildBasins(t)[2]
	for fault, want := range map[int]string{
		fixedStep: "refuses a step of 0.5 s, so its internal step of 1 s is unchecked",
		noisy:     `halving it still changes "level"`,
		broken:    "no licence for the basin",
	} {
		if _, notes, err := settle(t, faulty(model, fault, "episodes_per_process: 200, max_steps: 2")); !strings.Contains(fmt.Sprint(notes, err), want) {
			t.Errorf("fault %d: got %q and %v, want %s", fault, notes, err, want)
		}
	}
	unloadable := pack(t, basinXML(2), []byte("no library"), "binaries/linux64/basin.so")
	if _, _, err := settle(t, basin(unloadable, "")); err == nil || !strings.HasPrefix(err.Error(), "FMPy refuses the model: Failed to load") {
		t.Error(err)
	}
	if _, _, err := settle(t, basin(model, "parameters: {pipe.lag: '-1'}")); err == nil || !strings.Contains(err.Error(), `parameters.pipe.lag: the FMU takes "pipe.lag" from 0`) {
		t.Error(err)
	}
}
