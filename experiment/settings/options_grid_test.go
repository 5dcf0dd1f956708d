package settings

import (
	"context"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/cartpole"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

func gridOf(sweep ...string) (experiment.Grid, error) {
	task := experiment.TaskDefinition{Name: "swept", Options: []byte(`{"step": 2, "parameters": {"tank.mass": "40", "loss": "3"}}`)}
	return Grid(experiment.Experiment{Task: task}, sweep)
}

func TestAGridReplacesOneEntryOfAnOption(t *testing.T) {
	grid, err := gridOf("options.parameters.tank.mass=32, uniform(40, 48)", "options.step=1,5")
	if err != nil {
		t.Fatal(err)
	}
	same(t, "points", len(grid.Points), 4)
	same(t, "a run", grid.Run(), 2)
	same(t, "the third", grid.Describe(2), "tank.mass=uniform(40, 48), step=1")
	same(t, "its options", string(grid.Points[2].Task.Options), `{"step":1,"parameters":{"loss":"3","tank.mass":"uniform(40, 48)"}}`)
}

func TestWrongGrids(t *testing.T) {
	ten := "=0,1,2,3,4,5,6,7,8,9"
	for want, sweep := range map[string][]string{
		"is not of the form":                  {"options.step=1,,2"},
		"not one of the task's options":       {"seed=1,2"},
		`did you mean "options.step"`:         {"options.stpe=1,2"},
		"--sweep: options.step":               {"options.step=1,fast"},
		"swept twice":                         {"options.step=1", "options.step=2"},
		"has a value twice":                   {"options.step=1,2,1"},
		"10000 points, and the limit is 1000": {"options.step" + ten, "options.parameters.a" + ten, "options.parameters.b" + ten, "options.parameters.c" + ten},
	} {
		if _, err := gridOf(sweep...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", sweep, err, want)
		}
	}
}

func TestSetPointsNameObservations(t *testing.T) {
	for pairs, want := range map[string]string{"{info.x: info.y}": "", "{info.x: nothing}": `"nothing" is no observation`, "{info.x: info.x}": "its own set point"} {
		_, _, err := Load(t.Context(), Input{TaskOrFile: "cartpole-swingup", Set: []string{"set_points=" + pairs}})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", pairs, err, want)
		}
	}
}

func init() {
	type options struct {
		Step       int               `json:"step" help:"any"`
		Parameters map[string]string `json:"parameters" help:"any"`
	}
	catalogue.Register(catalogue.Kind{
		Name: "swept", Options: func() any { return &options{} },
		Open: func(context.Context, string, any, catalogue.Access) (envs.Task, error) { return cartpole.New(), nil },
	})
}
