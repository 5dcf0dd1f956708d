package fmu

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/evolane/evolane/envs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func basinXML(version int) []byte {
	return must(os.ReadFile(fmt.Sprintf("testdata/basin%d.xml", version)))
}

func write(t testing.TB, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// pack writes an FMU with one binary under some names.
func pack(t testing.TB, description, binary []byte, names ...string) string {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	must(must(archive.Create(descriptionFile)).Write(description))
	for _, name := range names {
		must(must(archive.Create(name)).Write(binary))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return write(t, "basin.fmu", content.Bytes())
}

// basin returns options for the basin, with some keys in YAML laid over them.
func basin(model, keys string) Options {
	o := Options{Model: model}
	for _, text := range []string{"{step: 1, max_steps: 8, action: [pump], observation: [level], reward: -level}", keys} {
		var document map[string]any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			panic(err)
		}
		must(0, json.Unmarshal(must(json.Marshal(document)), &o))
	}
	return o
}

func TestBothVersionsGiveNamesUnitsAndBounds(t *testing.T) {
	for _, version := range []int{2, 3} {
		model := pack(t, basinXML(version), nil)
		p := must(newPlant(basin(model, `{action: [boost, pump, {"rain[2]": [-1, 1]}], observation: [level, pipe.lag, 'value["der(level)"]']}`), nil))
		names := envs.Names{
			Observations: []string{"level", "pipe.lag", `value["der(level)"]`}, Actions: []string{"pump", "rain[2]", "boost"},
			Units: map[string]string{"level": "m", "pipe.lag": "s", "pump": "m"},
		}
		actions := envs.ActionSpace{Low: []float64{0, -1}, High: []float64{4, 1}, Choices: []envs.Choice{{Count: 2}}}
		if !reflect.DeepEqual(p.spec.Names, names) || !reflect.DeepEqual(p.spec.Actions, actions) || p.states != 1 || p.indicators != 1 {
			t.Errorf("FMI %d gives %+v, with %d states and %d indicators", version, p.spec, p.states, p.indicators)
		}
	}
}

func TestDescriptionsAsToolsWriteThem(t *testing.T) {
	clean := string(basinXML(2))
	want := must(parseDescription([]byte(clean)))
	for name, text := range map[string]string{
		"Latin-1":            must(charmap.ISO8859_1.NewEncoder().String(strings.Replace(clean, "UTF-8", "ISO-8859-1", 1))),
		"Latin-1 undeclared": must(charmap.ISO8859_1.NewEncoder().String(clean)),
		"UTF-16":             must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"a mark and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"against the schema": strings.Replace(clean, "<ModelVariables>", `<Extra by="R & D"/><ModelVariables><Note/>`, 1),
	} {
		if got, err := parseDescription([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestWrongOptionsAreExplained(t *testing.T) {
	model := pack(t, basinXML(2), nil)
	edited := func(old, new string) string {
		return "model: " + pack(t, bytes.Replace(basinXML(3), []byte(old), []byte(new), 1), nil)
	}
	series := func(text string) string {
		return "series: {columns: [outside], file: " + write(t, "weather.csv", []byte("time,outside\n"+text)) + "}"
	}
	for keys, want := range map[string]string{
		"action: [pmup]":                                 `action: the FMU has no input "pmup"; did you mean "pump"?`,
		"action: [level]":                                `no input "level" (it has ["pump" "rain[1]" "rain[2]" "boost"])`,
		`action: ["rain[1]"]`:                            `give it bounds, as in {"rain[1]": [0, 100]}`,
		"action: {pump: [0, 5]}":                         `the FMU takes "pump" from 0 to 4, and not 5`,
		"action: {boost: [0.2, 0.8]}":                    `"boost" takes whole numbers`,
		"observation: [levl]":                            `observation[0]: in ` + "`levl`" + `: unknown name "levl"; did you mean "level"?`,
		"reward: pipe.lg":                                `did you mean "lag"?`,
		"parameters: {brin: '3'}":                        `parameters.brin: the FMU has no parameter or start value "brin"; did you mean "brim"?`,
		"parameters: {room: '3'}":                        `no parameter or start value "room"`,
		"parameters: {brim: level}":                      `unknown name "level"`,
		"inputs: {pump: '1'}":                            `inputs.pump: "pump" is already set by action`,
		"inputs: {boost: '!boost'}":                      `"boost" depends on itself`,
		"draw: {room: '1'}":                              `draw.room: the name "room" is taken`,
		"draw: {pump: '1'}":                              `draw.pump: the name "pump" is taken`,
		"{draw: {brim: '1'}, parameters: {brim: a}}":     `"brim" is already set by parameters.brim`,
		"baseline: {pumb: '1'}":                          `"pumb" is no action; did you mean "pump"?`,
		"{action: [pump, boost], baseline: {pump: '1'}}": `lacks an expression for the action "boost"`,
		"step: 0":                    "step: give the seconds",
		"interface: both":            "neither co-simulation nor model-exchange",
		"model: testdata/basin.c":    "testdata/basin.c: it is no FMU",
		"model: testdata":            "it is no file",
		edited(`"3.0"`, `"1.0"`):     "export it as FMI 2 or 3",
		edited(`"2"/>`, `"1e300"/>`): "more than 1000000 variables",
		series("0,1\n5,2\n"):         "spans 5 s, and an episode takes 8 s",
		series("0,1\n9,2\n0,3\n"):    "line 4: the time goes back",
	} {
		if _, err := newPlant(basin(model, keys), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}

func TestAnotherSystemIsRefusedWithThoseThatItHolds(t *testing.T) {
	m := must(readModel(pack(t, basinXML(2), nil, "binaries/win64/basin.dll", `binaries\win32\basin.dll`, "binaries/linux64/", "sources/basin.c")))
	if err := m.checkPlatform("linux64"); err == nil || !strings.Contains(err.Error(), `binaries for ["win32" "win64"], and this Python needs linux64`) {
		t.Error(err)
	}
	if err := m.checkPlatform("win32"); err != nil {
		t.Error(err)
	}
}

func TestSeriesAreInterpolatedAcrossGaps(t *testing.T) {
	path := write(t, "weather.csv", []byte("Time;Outside (K)\n10;1,5\n12;Bad\n14;3,5\n14;7\n20;7\n"))
	curves, span, err := Series{Columns: []string{"outside"}}.read(path, 1)
	if err != nil || span != 10 {
		t.Fatal(span, err)
	}
	for time, want := range map[float64][2]float64{0: {1.5, 1.5}, 2: {2.5, 1.5}, 4: {7, 7}, 10: {7, 7}} {
		if got := [2]float64{curves[0].at(time, false), curves[0].at(time, true)}; got != want {
			t.Errorf("at %g s: got %v, want %v", time, got, want)
		}
	}
}

func TestTwoRunsThatBlowUpDoNotAgree(t *testing.T) {
	growing := func(factor float64) []trace {
		var run trace
		for x := 1.0; len(run.rows) < probeSteps; x *= factor {
			run.rows = append(run.rows, []float64{x})
		}
		return slices.Repeat([]trace{run}, probes)
	}
	outputs := []variable{{Type: "Real"}}
	for _, pair := range [][2]float64{{-1.5, 2}, {-9, 16}, {0.5, math.MaxFloat64}} {
		if c := largestChange(outputs, growing(pair[0]), growing(pair[1])); c.share <= 1 {
			t.Errorf("the factors %v differ by %g", pair, c.share)
		}
	}
	if c := largestChange(outputs, growing(0.9), growing(0.9001)); c.share == 0 || c.share > mostChange {
		t.Errorf("two close runs differ by %g", c.share)
	}
}

// Whatever an FMU's texts are, its draft has our keys alone.
func FuzzDraft(f *testing.F) {
	f.Add(basinXML(3))
	f.Add(basinXML(2))
	for _, text := range []string{"&#10;task: program", "\u2028task: program", "\ufeff\\&quot;: #"} {
		f.Add([]byte(strings.NewReplacer("Basin", text, "level", "l"+text, "pump", "p"+text, `"m"`, `"m`+text+`"`, "Füll", text).Replace(string(basinXML(2)))))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		d, err := parseDescription(content)
		if err != nil {
			return
		}
		draft, err := model{description: d}.draft("basin.fmu")
		if err != nil {
			return
		}
		var file map[string]any
		if err := yaml.Unmarshal(draft, &file); err != nil || len(file) != 2 || file["task"] != "fmu" || len(file["options"].(map[string]any)) != 6 {
			t.Errorf("%v in:\n%s", err, draft)
		}
	})
}
