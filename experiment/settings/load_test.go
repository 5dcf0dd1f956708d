package settings

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
	"github.com/evolane/evolane/export"
)

type toy struct{}

func (toy) Spec() envs.Spec {
	return envs.Spec{Name: "toy", Version: 1, Observations: 3, MaxSteps: 5, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}}
}

type toyOptions struct {
	Arguments json.RawMessage `json:"arguments,omitempty" help:"passed on as written"`
	Model     experiment.File `json:"model" help:"a file"`
	Directory string          `json:"directory" help:"a folder"`
	Limits    []struct {
		Index int      `json:"index"`
		Low   *float64 `json:"low"`
	} `json:"limits" help:"a list of sections"`
}

func init() {
	catalogue.Register(catalogue.Kind{
		Name: "toy:ID", Summary: "a task that is never run",
		Options: func() any { return &toyOptions{} },
		Code:    func(name string, _ any) string { return map[string]string{"toy:module:a": "imports a module"}[name] },
		Open:    func(context.Context, string, any, catalogue.Access) (envs.Task, error) { return toy{}, nil },
	})
}

func save(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func yamlFile(t testing.TB, content string) string { return save(t, t.TempDir(), "e.yaml", content) }

func mustLoad(t *testing.T, in Input) experiment.Experiment {
	t.Helper()
	e, _, err := Load(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func refused(t *testing.T, in Input, want string) {
	t.Helper()
	if _, _, err := Load(t.Context(), in); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %.300v, want an error with: %s", err, want)
	}
}

func TestBadYAMLIsRefusedWithKeyAndLine(t *testing.T) {
	for content, want := range map[string]string{
		"populaton: 5":              `e.yaml:2: unknown setting "populaton"; did you mean "population"?`,
		"mutation:\n  stp: 1":       `e.yaml:3: unknown setting "mutation.stp"; did you mean "mutation.step"?`,
		"mutaton:\n  add_link: 1":   `e.yaml:2: unknown setting "mutaton.add_link"; did you mean "mutation.add_link"?`,
		"tournament: 5":             `did you mean "mbeann.tournament"?`,
		"bogus:":                    `e.yaml:2: unknown setting "bogus"`,
		"bogus: {}":                 `e.yaml:2: unknown setting "bogus"`,
		"---\ntrials: 2":            `e.yaml:2: a second YAML document`,
		"population:":               `e.yaml:2: "population" has no value`,
		"mutation:":                 `e.yaml:2: "mutation" is a section`,
		"mutation: 0.5":             `e.yaml:2: "mutation" is a section`,
		"trials: 0.5":               `e.yaml:2: trials: "0.5" is not a whole number`,
		"trials: 010":               `trials: "010" has a leading zero`,
		"trials: 0x10":              `trials: "0x10" is not a whole number`,
		"trials: 1e30":              `trials: "1e30" is too large`,
		"trials: -1":                `trials: "-1" is negative`,
		"trials: [1]":               `trials: one value is needed, not a list`,
		"evaluations: 20.000":       `"20.000" is ambiguous`,
		"evaluations: 20,000":       `"20,000" is not a whole number`,
		"\ntrials: 0":               `e.yaml:3: setting "trials": must be from 1`,
		"mutation.step: .nan":       `mutation.step: ".nan" is not a finite number`,
		"target: 1e999":             `target: "1e999" is too large`,
		"simulator: {timeout: 30}":  `simulator.timeout: "30" is not a duration with a unit`,
		"mbeann: {spread_rates: 2}": `"2" is neither true nor false`,
		"population: 20\nmbeann.tournament: 21\nalgorithm: sa-mbeann": `e.yaml:3: setting "mbeann.tournament"`,
		"population: 20\nsurrogate.infill: 21\nalgorithm: sa-mbeann":  `e.yaml:3: setting "surrogate.infill"`,
		"surrogate.training_set: 10\nalgorithm: sa-mbeann":            `e.yaml:2: setting "surrogate.training_set"`,
		"trials: 1\ntrials: 2":                    `e.yaml:3: "trials" is given twice`,
		"trials: 1\nTrials: 2":                    `e.yaml:3: "Trials" sets "trials", which is already set`,
		"held_out: 1\nheld-out: 2":                `which is already set`,
		"mutation.step: 1\nmutation: {step: 2}":   `which is already set`,
		"Task: toy:b":                             `e.yaml:2: "Task" is already set`,
		"algorithm: mbean":                        `did you mean "mbeann"?`,
		"algorithm: sa-dneat-c":                   `makes no sense`,
		"algorithm: [mbeann, mbeann]":             `named twice`,
		"options: {limits: [{indx: 1}]}":          `unknown setting "options.limits[0].indx"`,
		"options: {model: gone.xml}":              `gone.xml`,
		"options: {arguments: {a: .inf}}":         `".inf" is not a plain finite number`,
		"variants: [{label: a, trials: 2}]":       `"trials" is the same for all variants`,
		"variants: [{label: a}, {label: a}]":      `two variants have the label "a"`,
		"variants: [{label: \"a\\nb\"}]":          `must be one line`,
		"variants: [{}, {label: b, episodes: 0}]": `(in the variant "b")`,
		"variants: []":                            `"variants" must list from 1`,
		"sweep: {seed: [1, 2]}":                   `"seed" is the same for all variants`,
		"sweep: {population: [100, 1e2]}":         `has "1e2" twice`,
		"sweep: {population: []}":                 `a sweep has from 1`,
		"start: batch:x":                          `no store`,
		"seed:\u00a01\ntrials: 2":                 `line 2 has a no-break space`,
		"mutation:\n\tstep: 1":                    `line 3 is indented with a tab`,
		"```":                                     `line 2 is a Markdown fence`,
		"trials: [1":                              `not valid YAML`,
		"options: {arguments: &a [*a]}":           `nested more than 32 deep`,
		"# \xe9":                                  `not UTF-8`,
		strings.Repeat(" ", maxFileBytes):         `larger than 4 MiB`,
	} {
		refused(t, Input{TaskOrFile: yamlFile(t, "task: toy:a\n"+content)}, want)
	}
}

func TestAliasesCannotMultiplyAFile(t *testing.T) {
	content, previous := "task: toy:a\na: &a [1, 1, 1, 1, 1, 1, 1, 1, 1]\n", "a"
	for _, name := range strings.Fields("b c d e f g h i j k") {
		content += name + ": &" + name + " [" + strings.Repeat("*"+previous+", ", 9) + "]\n"
		previous = name
	}
	refused(t, Input{TaskOrFile: yamlFile(t, content)}, "more than 500000 values")
}

func TestBadFilesOfOtherKinds(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"e.toml", "task = 'toy:a'\n[mutation]\n\nstp = 1", `e.toml:4: unknown setting "mutation.stp"`},
		{"e.toml", "task = 'toy:a'\n[bogus]", `e.toml:2: unknown setting "bogus"`},
		{"e.toml", "task = 'toy:a'\ntrials = 010", `e.toml:2:`},
		{"e.toml", "task = 'toy:a'\n[mbeann]\n[mbeann]", `not valid TOML`},
		{"e.toml", "a = " + strings.Repeat("[", 1<<20), `e.toml`},
		{"e.json", "{\"task\": \"toy:a\",\n\"mutation\": {\n\"stp\": null}}", `e.json:3: unknown setting "mutation.stp"`},
		{"e.json", "{\"task\": \"toy:a\",\n\"trials\": 1,\n}", `e.json:3: invalid character`},
		{"e.json", `{"task": "toy:a", "seed": 1, "seed": 2}`, `given twice`},
		{"e.json", `{"task": "toy:a"} {}`, `not valid JSON`},
		{"e.json", ``, `not valid JSON`},
		{"e.yaml", ``, `holds nothing`},
		{"e.yaml", `trials: 1`, `"task" is missing`},
		{"e.yaml", `task: halfcheetah`, `e.yaml:1: unknown task "halfcheetah"; did you mean "halfcheetah-v4"?`},
		{"e.txt", `task: toy:a`, `ends in .yaml`},
	} {
		refused(t, Input{TaskOrFile: save(t, t.TempDir(), c.name, c.content)}, c.want)
	}
}

func TestBadFlagsAndVariables(t *testing.T) {
	many := "=2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18"
	for want, in := range map[string]Input{
		`--set: unknown setting "populaton"`:              {Set: []string{"populaton=5"}},
		`--set: "population" is not of the form`:          {Set: []string{"population"}},
		`--set: "population" has no value`:                {Set: []string{"population="}},
		`--trials: trials: "NaN" is not`:                  {Flags: map[string]string{"trials": "NaN"}},
		`already set at --trials`:                         {Flags: map[string]string{"trials": "2"}, Set: []string{"trials=3"}},
		`EVOLANE_SEED: seed: "1.5" is not`:                {Environ: []string{"EVOLANE_SEED=1.5"}},
		`--sweep: unknown setting "x"`:                    {Sweep: []string{"x=1,2"}},
		`"population" is also given by --set`:             {Sweep: []string{"population=10,20"}, Set: []string{"population=5"}},
		`"population" is swept twice`:                     {Sweep: []string{"population=10,20", "Population=30"}},
		`makes 289 variants, and a batch has at most 256`: {Sweep: []string{"population" + many, "episodes" + many}},
	} {
		in.TaskOrFile = "toy:a"
		refused(t, in, want)
	}
}

func TestFormatsAndEncodingsAgree(t *testing.T) {
	const clean = "task: toy:a\nevaluations: 1e4\nmutation:\n  step: .25\nvariants:\n  - label: é\n    population: 30\n  - label: b\n"
	want := mustLoad(t, Input{TaskOrFile: yamlFile(t, clean)})
	same(t, "evaluations", want.Stop.Evaluations, 10_000)
	utf16 := "\xff\xfe"
	for _, r := range clean {
		utf16 += string([]byte{byte(r), 0})
	}
	for name, content := range map[string]string{
		"bom.yml":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf16.YAML": utf16,
		"marks.yaml": "---\n" + clean + "---\n",
		"e.toml":     "\ufefftask = 'toy:a'\r\nevaluations = 10_000\r\nmutation.step = 0.25\r\n[[variants]]\r\nlabel = 'é'\r\npopulation = 30\r\n[[variants]]\r\nlabel = 'b'",
		"e.json":     "\ufeff" + `{"task": "toy:a", "evaluations": 1e4, "mutation": {"step": 0.25}, "variants": [{"label": "\u00e9", "population": 30.0}, {"label": "b"}]}`,
	} {
		same(t, name, mustLoad(t, Input{TaskOrFile: save(t, t.TempDir(), name, content)}), want)
	}
}

func TestFlagBeatsVariableBeatsFileBeatsPreset(t *testing.T) {
	steps := func(in Input) []any {
		e := mustLoad(t, in)
		return []any{e.Stop.Evaluations, registry.Section[surrogate.Settings](e.Variants[0].Settings, "surrogate").Stagnation}
	}
	in := Input{TaskOrFile: "cartpole-swingup", Environ: []string{"EVOLANE_EVALUATIONS="}}
	same(t, "preset", steps(in), []any{20_000, 200})
	in.TaskOrFile = yamlFile(t, "task: cartpole-swingup\nevaluations: 1e3\nsurrogate: {stagnation: 1}")
	same(t, "file", steps(in), []any{1000, 1})
	in.Environ = []string{"EVOLANE_EVALUATIONS=1e4", "EVOLANE_SURROGATE_STAGNATION=2"}
	same(t, "variable", steps(in), []any{10_000, 2})
	in.Flags, in.Set = map[string]string{"evaluations": "1.5e4"}, []string{"surrogate.stagnation=9", "surrogate.stagnation=3"}
	same(t, "flag", steps(in), []any{15_000, 3})
}

func TestEverySettingHasItsOwnVariable(t *testing.T) {
	for _, kind := range catalogue.Tasks() {
		s, seen := schemaFor(kind), map[string]bool{}
		for _, f := range s {
			l, warnings, err := s.fromVariables([]string{f.variable() + "=?"})
			bound := l.get(f.key) != nil || err != nil && strings.Contains(err.Error(), f.key)
			if !bound || len(warnings) > 0 || seen[f.variable()] || f.help == "" {
				t.Errorf("%s: bound %v, warnings %q, taken %v, help %q", f.key, bound, warnings, seen[f.variable()], f.help)
			}
			seen[f.variable()] = true
		}
	}
}

func TestOnlyUnknownVariablesDrawAWarning(t *testing.T) {
	in := Input{TaskOrFile: yamlFile(t, "task: toy:a\nalgorithm: mbeann\nmutation: {step: 0.25}"), Environ: []string{"HOME=x", "EVOLANE_MUTATION=1", "EVOLANE_TRAILS=2"}}
	for _, name := range strings.Fields("DATA WORKERS TEMPORAL TEMPORAL_API_KEY STORE S3_ENDPOINT ALLOW_COMMAND SIMD PYTHON") {
		in.Environ = append(in.Environ, "EVOLANE_"+name+"=x")
	}
	e, warnings, err := Load(t.Context(), in)
	if err != nil || len(warnings) != 2 {
		t.Fatal(warnings, err)
	}
	same(t, "warning", warnings[1], `ignoring the unknown variable "EVOLANE_TRAILS"; did you mean "EVOLANE_TRIALS"?`)
	same(t, "step", registry.Section[evolve.Mutation](e.Variants[0].Settings, "mutation").Step, 0.25)
}

func TestZeroAndFalseAreValues(t *testing.T) {
	e := mustLoad(t, Input{
		TaskOrFile: yamlFile(t, "task: ant-v4\nseed: 0\ntarget: 0\nmutation: {add_node: 0}\nmbeann: {spread_rates: true}\nsimulator: {timeout: 1m30s}"),
		Set:        []string{"mbeann.spread_rates=false"},
	})
	s := e.Variants[0].Settings
	same(t, "values", []any{e.Seed, *e.Stop.Target, registry.Section[evolve.Mutation](s, "mutation").AddNode, registry.Section[mbeann.Settings](s, "mbeann").SpreadRates, e.Simulator.Timeout}, []any{uint64(0), 0.0, 0.0, false, 90 * time.Second})
}

func TestArgumentsArriveAsWritten(t *testing.T) {
	e := mustLoad(t, Input{
		TaskOrFile: yamlFile(t, "task: toy:a\noptions:\n  arguments: {maxSpeed: 1.0, maxspeed: 1, a.b: null, z: ['010', True, {}]}"),
		Set:        []string{"options.arguments.newKey=2", "options.arguments.maxspeed=x"},
	})
	var options toyOptions
	if err := json.Unmarshal(e.Task.Options, &options); err != nil {
		t.Fatal(err)
	}
	same(t, "arguments", string(options.Arguments), `{"maxSpeed":1.0,"maxspeed":"x","a.b":null,"z":["010",true,{}],"newKey":2}`)
}

func TestASimulatorsFolderFollowsTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("study", 0o700); err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]string{
		"task: toy:a":        "",
		"task: toy:module:a": "study",
		"task: toy:module:a\noptions.directory: ''":   "",
		"task: toy:a\noptions.directory: code":        "study/code",
		"task: toy:module:a\noptions.directory: '..'": "",
	} {
		var options toyOptions
		in := Input{TaskOrFile: save(t, "study", "e.yaml", content), Access: catalogue.Access{AllowCommand: true}}
		if err := json.Unmarshal(mustLoad(t, in).Task.Options, &options); err != nil {
			t.Fatal(err)
		}
		same(t, content, options.Directory, want)
	}
}

func TestTheQuickestAlgorithmIsTheDefaultOnlyWhereItFits(t *testing.T) {
	for set, want := range map[string]string{
		"seed=2": "ppo", "steps=1e6": "ppo", "learner.links=500": "ppo", "ppo.width=32": "ppo",
		"steps=1e5": "sa-dneat", "evaluations=500": "sa-dneat", "episode_budget=100": "sa-dneat", "population=20": "sa-dneat",
	} {
		same(t, set, mustLoad(t, Input{TaskOrFile: "hopper-v5", Set: []string{set}}).Variants[0].Algorithm, want)
	}
	same(t, "a paper's task", mustLoad(t, Input{TaskOrFile: "ant-v4"}).Variants[0].Algorithm, "sa-mbeann")
	if _, _, err := Load(t.Context(), Input{TaskOrFile: "hopper-v5", Set: []string{"algorithm=ppo", "episode_budget=1000"}}); err == nil || !strings.Contains(err.Error(), "--steps") {
		t.Errorf("a budget of episodes gives ppo %v", err)
	}
}

func TestASurrogatesModelBringsItsOwnLoop(t *testing.T) {
	loop := func(task string, set ...string) surrogate.Settings {
		e := mustLoad(t, Input{TaskOrFile: task, Set: append(set, "algorithm=sa-mbeann")})
		return *registry.Section[surrogate.Settings](e.Variants[0].Settings, "surrogate")
	}
	paper, chosen := loop("cartpole-swingup"), loop("cartpole-swingup", "surrogate.model=dynamics", "surrogate.infill=7")
	if paper.Model != surrogate.GaussianProcess || paper.FixedRounds || chosen.WarmUp >= paper.WarmUp || !chosen.FixedRounds || chosen.Infill != 7 {
		t.Errorf("the preset has %+v, and with dynamics %+v", paper, chosen)
	}
	same(t, "the preset's own model", loop("cartpole-swingup", "surrogate.model=gaussian-process"), paper)

	const own = "../../examples/tripod/tripod.yaml"
	same(t, "a user's task", loop(own).Model, surrogate.Dynamics)
	process := loop(own, "surrogate.model=gaussian-process")
	same(t, "its fixed rounds", process.FixedRounds, false)
	same(t, "a key of the process", loop(own, "surrogate.fit_set=300"), process)
}

func TestEveryPresetTakesAnyPopulation(t *testing.T) {
	for _, kind := range catalogue.Tasks() {
		if !kind.BuiltIn && kind.Name != "toy:ID" {
			continue
		}
		for _, algorithm := range registry.Algorithms() {
			for _, population := range []string{"10", "20", "5000"} {
				_, _, err := Load(t.Context(), Input{TaskOrFile: kind.Name, Set: []string{"algorithm=" + algorithm.Name, "population=" + population}})
				if err != nil && !strings.Contains(err.Error(), "only scores whole episodes") {
					t.Errorf("%s, %s, %s: %v", kind.Name, algorithm.Name, population, err)
				}
			}
		}
	}
}

func TestWarnsOfAWarmUpThatTakesTheBudget(t *testing.T) {
	for evaluations, want := range map[string]int{"4200": 1, "4201": 0} {
		_, warnings, err := Load(t.Context(), Input{TaskOrFile: "halfcheetah-v4", Flags: map[string]string{"evaluations": evaluations, "algorithm": "mbeann,sa-mbeann"}})
		if err != nil || len(warnings) != want {
			t.Errorf("%s evaluations: %q, %v", evaluations, warnings, err)
		}
	}
}

func TestWarnsOfASettingThatNoVariantReads(t *testing.T) {
	for given, want := range map[string]string{
		"algorithm=mbeann surrogate.kappa=2":           `the setting "surrogate.kappa" has no effect on mbeann with this task`,
		"algorithm=mbeann,neat curriculum.every=3":     `the setting "curriculum.every" has no effect on mbeann or neat with this task`,
		"algorithm=mbeann,sa-mbeann surrogate.kappa=2": "",
		"algorithm=mbeann surrogate.kappa=1":           "",
	} {
		_, warnings, err := Load(t.Context(), Input{TaskOrFile: "halfcheetah-v4", Set: strings.Fields(given)})
		if got := strings.Join(warnings, "; "); err != nil || got != want {
			t.Errorf("%s: %q, %v", given, got, err)
		}
	}
}

const study = `task: toy:a
algorithm: [mbeann, sa-mbeann]
variants:
  - &small {label: small, population: 20}
  - {<<: *small, label: "<b>=1+1", algorithm: mbeann, population: 40}
sweep:
  mutation: {add_link: [0.1, 0.2]}
`

func TestALabelMayHaveJoiners(t *testing.T) {
	const label = "👩\u200d🔬"
	same(t, "label", labels(mustLoad(t, Input{TaskOrFile: yamlFile(t, "task: toy:a\nvariants: [{label: "+label+"}]")})), []string{label})
}

func TestLimits(t *testing.T) {
	var keys strings.Builder
	for i := range maxKeys + 1 {
		fmt.Fprintf(&keys, "k%d: 1, ", i)
	}
	for content, want := range map[string]string{
		"options: {arguments: {" + keys.String() + "}}":                "more than 1000 keys",
		"variants: [" + strings.Repeat("{}, ", 257) + "]":              "from 1 to 256 variants",
		"variants: [{label: " + strings.Repeat("a", maxLabel+1) + "}]": "at most 200 printable",
		"algorithm: [mbeann, neat]\ntrials: 50001":                     "from 1 to 50000",
		"trials: " + strings.Repeat("9", 1<<20):                        "is not a whole number",
	} {
		refused(t, Input{TaskOrFile: yamlFile(t, "task: toy:a\n"+content)}, want)
	}
}

func labels(e experiment.Experiment) (all []string) {
	for _, v := range e.Variants {
		all = append(all, v.Label)
	}
	return all
}

func TestVariantsAlgorithmsAndSweepsMakeAGrid(t *testing.T) {
	in := Input{TaskOrFile: yamlFile(t, study)}
	e := mustLoad(t, in)
	same(t, "labels", labels(e), []string{
		"mbeann small mutation.add_link=0.1", "mbeann small mutation.add_link=0.2",
		"sa-mbeann small mutation.add_link=0.1", "sa-mbeann small mutation.add_link=0.2",
		"<b>=1+1 mutation.add_link=0.1", "<b>=1+1 mutation.add_link=0.2",
	})
	same(t, "varied", e.Variants[5].Varied, map[string]any{"population": 40.0, "mutation.add_link": 0.2})
	same(t, "setting", registry.Section[evolve.Mutation](e.Config(5, 1).Settings, "mutation").AddLink, 0.2)

	in.Flags, in.Set, in.Sweep = map[string]string{"algorithm": "sa-mbeann"}, []string{"mutation.add_link=0.5"}, []string{"episodes=1,2"}
	same(t, "labels under flags", labels(mustLoad(t, in)), []string{"small episodes=1", "small episodes=2"})
}

func firstGenome(t *testing.T, e experiment.Experiment) *genome.Genome {
	t.Helper()
	first, err := trial.New(e.Config(0, 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	return first.Plan()[0].Genome
}

func TestStartFromAFileOrABatch(t *testing.T) {
	g, folder := firstGenome(t, mustLoad(t, Input{TaskOrFile: "toy:a"})), t.TempDir()
	network, err := json.Marshal(export.Controller{Genome: g, Spec: toy{}.Spec()})
	if err != nil {
		t.Fatal(err)
	}
	path := save(t, folder, "net.json", string(network))
	fromFile := mustLoad(t, Input{TaskOrFile: save(t, folder, "e.yaml", "task: toy:a\nstart: net.json")})
	same(t, "from a file", fromFile.Start.Hash(), g.Hash())
	champion := func(_ context.Context, batch string) (export.Controller, error) {
		if batch != "old" {
			return export.Controller{}, errors.New("no such batch")
		}
		return export.Controller{Genome: g, Spec: toy{}.Spec()}, nil
	}
	same(t, "from a batch", mustLoad(t, Input{TaskOrFile: "toy:a", Set: []string{"start=batch:old"}, Champion: champion}).Start, g)
	refused(t, Input{TaskOrFile: "ant-v4", Set: []string{"start=" + path}}, `--set: setting "start": the network has 3 inputs`)
}

func TestAnExperimentSurvivesJSONAndItsOwnFile(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "robot.xml", "<mujoco>\r\n\t<a b='é'/> \n</mujoco>")
	g := firstGenome(t, mustLoad(t, Input{TaskOrFile: "toy:a"}))
	inputs := []Input{{TaskOrFile: "ant-v4", Flags: map[string]string{"algorithm": "mbeann,sa-mbeann"}}, {
		TaskOrFile: save(t, folder, "e.yaml", study+`seed: 18446744073709551615
target: -1e-9
start: batch:old
options: {model: robot.xml, limits: [{index: 1}, {low: 0.5}], arguments: {B: 1.0, a: [null, "1", "yes"], "<<": 1e3}}`),
		Champion: func(context.Context, string) (export.Controller, error) {
			return export.Controller{Genome: g, Spec: toy{}.Spec()}, nil
		},
	}}
	for _, in := range inputs {
		e := mustLoad(t, in)
		roundTrip(t, e)
		var back experiment.Experiment
		if err := json.Unmarshal([]byte(asJSON(t, e)), &back); err != nil {
			t.Fatal(err)
		}
		same(t, "from JSON", asJSON(t, back), asJSON(t, e))
		same(t, "variants from JSON", back.Variants, e.Variants)
	}
}

func asJSON(t *testing.T, e experiment.Experiment) string {
	t.Helper()
	encoded, err := json.Marshal(e)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func roundTrip(t *testing.T, e experiment.Experiment) {
	t.Helper()
	file, err := File(e)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "from\n"+string(file), asJSON(t, mustLoad(t, Input{TaskOrFile: yamlFile(t, string(file))})), asJSON(t, e))
}

func TestTemplateShowsTheDefaults(t *testing.T) {
	for _, kind := range catalogue.Tasks() {
		template, err := Template(t.Context(), kind.Name, catalogue.Access{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := read(Input{TaskOrFile: yamlFile(t, string(template))}); err != nil {
			t.Errorf("%s: %v", kind.Name, err)
		}
		if !kind.BuiltIn && kind.Name != "toy:ID" {
			if uncommented := commentedSetting.ReplaceAllString(string(template), "$1"); strings.Contains(uncommented, "\npopulation: ") {
				t.Errorf("%s cannot be opened, and has a default population:\n%s", kind.Name, template)
			}
			continue
		}
		want := mustLoad(t, Input{TaskOrFile: kind.Name})
		same(t, kind.Name, mustLoad(t, Input{TaskOrFile: yamlFile(t, string(template))}), want)
		uncommented := commentedSetting.ReplaceAllString(string(template), "$1")
		if !strings.Contains(uncommented, "\nepisodes: ") {
			t.Fatalf("nothing was uncommented in\n%s", template)
		}
		same(t, kind.Name+" uncommented", mustLoad(t, Input{TaskOrFile: yamlFile(t, uncommented)}), want)
	}
}

var commentedSetting = regexp.MustCompile(`(?m)^# ([a-z_.0-9]+: [^ #])`)
