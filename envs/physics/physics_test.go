package physics_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/mjcf"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func medley(t *testing.T) (*physics.Engine, []sample) {
	xml, err := os.ReadFile("testdata/medley.xml")
	if err != nil {
		t.Fatal(err)
	}
	return newEngine(t, string(xml)), envtest.Read[sample](t, "testdata/medley.jsonl")
}

func TestMedleyMatchesMuJoCo(t *testing.T) {
	engine, samples := medley(t)
	match(t, engine, 2, samples, 1e-9)
}

func TestBackEndsAgree(t *testing.T) {
	engine, samples := medley(t)
	r := newRig(engine, 2, true)
	want := r.replay(samples, 3)
	for _, backend := range lanes.Available() {
		restore, err := lanes.Use(backend)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range r.replay(samples, lanes.Width) {
			if !slices.Equal(got.Next, want[i].Next) || !slices.Equal(got.Forces, want[i].Forces) {
				t.Errorf("sample %d differs on %s", i+1, backend)
			}
		}
		restore()
	}
}

// Stored batches replay only while their models keep every bit.
func TestModelsKeepTheirBits(t *testing.T) {
	type pinned struct {
		Model   string
		Samples []sample
	}
	for n, p := range envtest.Read[pinned](t, "testdata/pinned.jsonl") {
		engine := newEngine(t, p.Model)
		for _, forces := range []bool{false, true} {
			for i, got := range newRig(engine, 3, forces).replay(p.Samples, lanes.Width) {
				if want := p.Samples[i].Next; !slices.Equal(got.Next, want) {
					t.Errorf("sample %d of model %d is off by %g", i+1, n+1, envtest.Gap(got.Next, want))
				}
			}
		}
	}
}

func world(contents string) string { return "<mujoco><worldbody>" + contents + "</worldbody></mujoco>" }

func TestWhatRoundingWouldDecideIsNamed(t *testing.T) {
	const (
		floor, table = `<geom type="plane" size="1 1 1"/>`, `<geom type="box" size="1 1 1" pos="0 0 -1"/>`
		flat         = `<joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint axis="0 0 1"/>`
		upright      = `<joint type="slide" axis="1 0 0"/><joint type="slide"/><joint axis="0 1 0"/>`
		puck         = `<geom type="capsule" size="0.1" fromto="0 0 0 0.5 0 0"/>`
	)
	for _, c := range []struct{ ground, height, body, want string }{
		{floor, "0.1", flat + puck, "rests exactly"},
		{floor, "0.1", flat + `<geom type="box" size="0.2 0.3 0.1"/>`, "rests exactly"},
		{floor, "0.1", flat + `<geom type="cylinder" size="0.2 0.1"/>`, "rests exactly"},
		{floor, "0.15", flat + `<geom size="0.1" margin="0.05"/>`, "rests exactly"},
		{table, "0.1", flat + puck, "rests exactly"},
		{table, "0.5", upright + `<geom type="box" size="0.1 1 0.1"/>`, "flush"},
		{floor, "0.100001", flat + puck, ""},
		{floor, "0.099999", flat + puck, ""},
		{floor, "0.1", upright + puck, ""},
		{floor, "0.1", `<freejoint/>` + puck, ""},
		{table, "0.1", upright + `<geom type="box" size="0.1 0.999999 0.1"/>`, ""},
	} {
		xml := world(c.ground + `<body pos="0 0 ` + c.height + `">` + c.body + "</body>")
		if err := newEngine(t, xml).Undecided(); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s gives %v", xml, err)
		}
	}
}

func TestTooManyContactsAreRefused(t *testing.T) {
	link := `<body pos="0.1 0 0"><joint/><geom size="0.04"/>`
	for _, xml := range []string{
		world(strings.Repeat(`<body><freejoint/><geom type="box" size="1 1 1"/></body>`, 30)),
		world(strings.Repeat(link, 60) + strings.Repeat("</body>", 60)),
	} {
		model, err := mjcf.Load(xml, nil)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := physics.New(model); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), "the limits are") {
			t.Errorf("got %v", err)
		}
	}
}

func TestShapesShowWhatCanBeTouched(t *testing.T) {
	engine := newEngine(t, world(`<geom type="plane" size="1 1 1" pos="0 0 -1"/><geom size="1" contype="0" conaffinity="0"/>
<geom type="box" size="1 2 3"/><body pos="5 0 0"><freejoint/><geom type="box" size="0.25 1 0.25"/></body>`))
	shapes := engine.Shapes(engine.Home())
	edge := physics.Shape{From: [3]float64{-1, 2, 4}, To: [3]float64{1, 2, 4}}
	box := physics.Shape{From: [3]float64{5, -0.75, 1}, To: [3]float64{5, 0.75, 1}, Radius: 0.25, Moves: true}
	if len(shapes) != 13 || !slices.Contains(shapes, edge) || shapes[12] != box {
		t.Errorf("the shapes are %v", shapes)
	}
}
