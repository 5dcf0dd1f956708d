package sheet_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
	"github.com/evolane/evolane/exact/rng"
)

func formulas(texts ...string) (list []sheet.Formula) {
	for _, text := range texts {
		list = append(list, sheet.Formula{Key: "key", Text: text})
	}
	return list
}

func compile(t *testing.T, p sheet.Plan) *sheet.Sheet {
	t.Helper()
	s, err := p.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestMomentsLookBack(t *testing.T) {
	e := compile(t, sheet.Plan{
		Variables: []string{"x"}, Seconds: 2, Define: map[string]string{"twice": "2*x"},
		Step: formulas("time", "before(twice)", "rate(x)", "dt"),
	}).Begin(1)
	for i, want := range [][]float64{{0, 6, 0, 2}, {2, 6, 2, 2}, {4, 14, -3, 2}} {
		if got := e.Next([]float64{3, 7, 1}[i:]); !slices.Equal(got, want) {
			t.Errorf("moment %d gives %v, want %v", i, got, want)
		}
	}
}

func TestAnyVariableCanBeSpelt(t *testing.T) {
	names := []string{"level", "tank", "tank.level", "der(h)", "x[1]", `TIC-101 "PV"`, "rate", "min", "value", "value.level", "range", "Füllstand", "unused"}
	var texts []string
	var values []float64
	for i, name := range names {
		texts, values = append(texts, "min("+sheet.Spell(name)+", 100)"), append(values, float64(i))
	}
	used := len(names) - 1
	s := compile(t, sheet.Plan{Variables: names, Seconds: 1, Step: formulas(texts[:used]...)})
	e := s.Begin(1)
	if got := e.Next(values); !slices.Equal(got, values[:used]) || len(s.Reads()) != used {
		t.Errorf("%q give %v, and read %v", texts, got, s.Reads())
	}
}

func TestDrawsLastAnEpisodeAndNoiseAMoment(t *testing.T) {
	s := compile(t, sheet.Plan{
		Seconds: 1, Draw: map[string]string{"a": "uniform(0, 1, 2)", "b": "uniform(5, 6)"},
		Start: formulas("b + a[1]"), Step: formulas("b + a[1]", "normal(0, 1)"),
	})
	e, random := s.Begin(7), rng.Key(7).Stream()
	random.Float()
	want := random.Float() + (5 + random.Float())
	for range 3 {
		if got := e.Next(nil); e.Start[0] != want || got[0] != want || got[1] != random.Normal() {
			t.Errorf("the start gives %v and a moment %v, want %v and the stream's next number", e.Start, got, want)
		}
	}
}

func TestComputedVariablesAndLimits(t *testing.T) {
	s := compile(t, sheet.Plan{
		Variables: []string{"x", "pipe.flow"}, Seconds: 1, Step: formulas("pipe.flow", `value["pipe.flow"] - pipe.flow`),
		Computed: map[string]sheet.Formula{"pipe.flow": {Text: "x + (uniform(0, 1) < 2)"}, "x": {Text: "3"}},
		Limits:   []envs.Limit{{Name: "flood", Condition: "pipe.flow > 1.5"}},
	})
	e := s.Begin(1)
	if got := e.Next([]float64{100, 100}); !slices.Equal(got, []float64{4, 0, 2.5}) || len(s.Reads()) > 0 {
		t.Errorf("got %v, and read %v", got, s.Reads())
	}
}

func TestActionsKeepTheirOrder(t *testing.T) {
	got, err := sheet.ParseActions([]byte(`[{"z": [0, 2], "a": null}, "m"]`))
	if want := []sheet.Action{{Name: "z", High: 2, Bounded: true}, {Name: "a"}, {Name: "m"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, wrong := range []string{``, `[]`, `3`, `{"a": [1]}`, `{"a": [0, 1, 2]}`, `{"a": [2, 1]}`, `{"a": [null, 1]}`, `["a", "a"]`, `[["a"]]`} {
		if _, err := sheet.ParseActions([]byte(wrong)); err == nil {
			t.Errorf("%s was accepted", wrong)
		}
	}
}

func TestFaultsNameTheirKey(t *testing.T) {
	for want, p := range map[string]sheet.Plan{
		`key: in ` + "`levl`" + `: unknown name "levl"; did you mean "level"?`: {Step: formulas("levl")},
		`draw.level: the name "level" is taken`:                                {Draw: map[string]string{"level": "1"}},
		`unknown name "level"`:                                                 {Start: formulas("level")},
		"key: the expression has 2 values":                                     {Step: formulas("concat(1, 2)")},
	} {
		p.Variables = []string{"level"}
		if _, err := p.Compile(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
