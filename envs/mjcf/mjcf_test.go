package mjcf

import (
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

const sample = `<mujoco model="sample">
  <compiler/>
  <option/>
  <default><geom conaffinity="0"/><default class="a"><joint range="-90 90"/></default></default>
  <worldbody>
    <geom name="floor" type="plane" conaffinity="1"/>
    <body name="trunk" pos="0 0 1">
      <freejoint/>
      <geom name="ball" size="0.1"/>
      <body name="thigh" childclass="a">
        <joint name="hip"/>
        <geom name="bone" type="capsule" size="0.05" fromto="0 0 0 0.3 0 0"/>
        <body name="foot"><joint name="knee"/><geom name="toe" size="0.02"/></body>
      </body>
    </body>
  </worldbody>
  <actuator><motor joint="hip" ctrlrange="-1 1"/></actuator>
</mujoco>`

func load(t *testing.T, text string) physics.Model {
	t.Helper()
	model, err := Load(text, folder(nil))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestClassesAndDegrees(t *testing.T) {
	model := load(t, sample)
	if got := model.Bodies[2].Joints[0].Limit.High; got != math.Pi/2 {
		t.Errorf("the knee bends to %g", got)
	}
	if got, want := model.Bodies[0].Mass, 4*math.Pi/3; math.Abs(got-want) > 1e-14 {
		t.Errorf("the trunk weighs %g, not %g", got, want)
	}
}

func TestRefusalsNameTheElementAndLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`<compiler/>`, `<compiler coordinate="global"/>`, `line 2: <compiler>: coordinate="global"`},
		{`<compiler/>`, `<include file="a.xml"/>`, `line 2: <include>`},
		{`<compiler/>`, `<equality><weld/></equality>`, `line 2: <equality>`},
		{`<compiler/>`, `<contact><pair geom1="toe"/></contact>`, `line 2: <pair>: geom2 must name a geom`},
		{`<option/>`, `<option integrator="implicit"/>`, `line 3: <option>: integrator="implicit"`},
		{`<option/>`, `<option cone="elliptic"/>`, `cone="elliptic"`},
		{`<option/>`, `<option density="1" integrator="implicitfast"/>`, `integrator="implicitfast" is not supported in a fluid`},
		{`<option/>`, `<option noslip_iterations="3"/>`, `noslip_iterations="3"`},
		{`<option/>`, `<tendon><spatial><geom geom="ball"/></spatial></tendon>`, `line 3: <geom>`},
		{`<option/>`, `<tendon><fixed frictionloss="1"><joint joint="hip" coef="1"/></fixed></tendon>`, `frictionloss="1"`},
		{`<option/>`, `<tendon><fixed/></tendon>`, `a tendon needs a joint`},
		{`<option/>`, `<option timestep="0,01"/>`, `"0,01" is not a number`},
		{`<option/>`, `<option timestep="nan"/>`, `"nan" is not a number`},
		{`<option/>`, `<option timestp="1"/>`, `"timestep"`},
		{`<option/>`, `<option><flag override="enable"/></option>`, `<flag>: override="enable"`},
		{`range="-90 90"`, `springdamper="1 1"`, `line 4: <joint>: springdamper="1 1"`},
		{`range="-90 90"`, `range="90 -90"`, `line 4: <joint>: range="90 -90"`},
		{`<geom conaffinity="0"/>`, `<geom type="cylinder" size="1 1"/>`, `line 13: <geom name="toe">: can collide with line 9: <geom name="ball">, and contact of the types cylinder and cylinder`},
		{`<geom conaffinity="0"/>`, `<muscle/>`, `line 4: <muscle>`},
		{`type="plane"`, `type="hfield"`, `line 6: <geom name="floor">: type="hfield"`},
		{`type="plane"`, `type="mesh" mesh="m"`, `the types sphere and mesh`},
		{`pos="0 0 1"`, `pos="0, 0"`, `line 7: <body name="trunk">: pos="0, 0" has 2 numbers`},
		{`pos="0 0 1"`, `quat="1 0 0 0" euler="0 0 0"`, `the orientation is given twice`},
		{`pos="0 0 1"`, `pos="0 0 1" pos="0 0 2"`, `"pos" is given twice`},
		{`pos="0 0 1"`, `gravcomp="1"`, `gravcomp="1"`},
		{`<freejoint/>`, `<replicate/>`, `line 8: <replicate>`},
		{`size="0.1"`, `type="mesh" mesh="m" contype="0"`, `the inertia of a mesh`},
		{`size="0.1"`, `size="0.1" condim="6"`, `condim 6`},
		{`size="0.1"`, `size="0.1" gap="0.1"`, `gap`},
		{`size="0.1"`, `size="0.1" solref="-100 -10"`, `solref="-100 -10"`},
		{`size="0.1"`, ``, `size needs more positive numbers`},
		{`childclass="a"`, `childclass="b"`, `line 10: <body name="thigh">: there is no default class "b"`},
		{`<joint name="hip"`, `<joint name="hip" type="ball"`, `line 11: <joint name="hip">: type="ball"`},
		{`<joint name="hip"`, `<joint name="hip" type="free"`, `a free joint must be`},
		{`name="knee"`, `name="hip"`, `another joint has this name`},
		{`size="0.02"`, `size="0.02" mass="0"`, `line 13: <body name="foot">: a body with a joint needs mass`},
		{`<motor`, `<intvelocity`, `line 17: <intvelocity>`},
		{`<motor`, `<general dyntype="filter"`, `dyntype="filter"`},
		{`<motor`, `<position timeconst="1"`, `timeconst="1"`},
		{`<motor`, `<motor kp="1"`, `"kp" is not supported`},
		{`joint="hip"`, `site="s"`, `site="s" is not supported`},
		{`joint="hip"`, `joint="hop"`, `joint="hop" must name`},
		{`ctrlrange="-1 1"`, `ctrllimited="true"`, `ctrlrange must give`},
	} {
		_, err := Load(strings.Replace(sample, c.old, c.new, 1), folder(nil))
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, and should say %s", c.new, err, c.want)
		}
	}
}

func TestWhatChangesNoMotionIsAccepted(t *testing.T) {
	want := load(t, sample)
	for _, c := range [][2]string{
		{"\n", "\r\n"},
		{`"`, `'`},
		{`<mujoco `, "\ufeff" + `<?xml version="1.0" encoding="ISO-8859-1"?><mujoco xmlns:x="y" `},
		{`<option/>`, `<!-- ---- <option timestep="1"/> ---- --><option/><tendon/>`},
		{`<option/>`, `<asset><mesh file="a.stl"/><include file="b.xml"/></asset><sensor><gyro/></sensor><keyframe><key/></keyframe>`},
		{`<freejoint/>`, `<freejoint/><site/><camera/><geom type="mesh" mesh="a" contype="0" density="0"/>`},
		{`"0 0 1"`, "\" 0\t+0.0  1e0 \""},
	} {
		got := load(t, strings.ReplaceAll(sample, c[0], c[1]))
		if got.Keyframes, got.Sensors = nil, nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%s changes the model", c[1])
		}
	}
}

func TestExcludedBodiesMayOverlap(t *testing.T) {
	count := func(contact string) int {
		return len(load(t, strings.Replace(sample, `<geom conaffinity="0"/>`, `</default><contact>`+contact+`</contact><default>`, 1)).Pairs)
	}
	if all, fewer := count(""), count(`<exclude body1="foot" body2="trunk"/>`); all != 4 || fewer != 3 {
		t.Errorf("there are %d pairs, and %d with an exclusion", all, fewer)
	}
}

func TestOnlyWhatMuJoCoCanRunIsUnsupported(t *testing.T) {
	for option, want := range map[string]bool{`<option cone="elliptic"/>`: true, `<option timestep="x"/>`: false, `<option`: false} {
		if _, err := Load(strings.Replace(sample, `<option/>`, option, 1), folder(nil)); err == nil || errors.Is(err, errors.ErrUnsupported) != want {
			t.Errorf("%s gives %v", option, err)
		}
	}
}

func TestKeyframesAreFilledInOrLeftOut(t *testing.T) {
	model := load(t, strings.Replace(sample, `<option/>`, `<option solver="PGS"/><keyframe><key name="short" qpos="1"/><key name="k" ctrl="0.5"/></keyframe>`, 1))
	want := []physics.Keyframe{{Name: "k", Positions: []float64{0, 0, 1, 1, 0, 0, 0, 0, 0}, Velocities: make([]float64, 8), Controls: []float64{0.5}}}
	if !reflect.DeepEqual(model.Keyframes, want) {
		t.Errorf("the keyframes are %v", model.Keyframes)
	}
	if len(model.Notes) != 2 || !strings.Contains(model.Notes[0], "solved exactly") || !strings.Contains(model.Notes[1], `<key name="short">`) {
		t.Errorf("the notes are %q", model.Notes)
	}
}

func TestLimits(t *testing.T) {
	world := func(text string) string { return "<mujoco><worldbody>" + text + "</worldbody></mujoco>" }
	for want, text := range map[string]string{
		"the limit is 4194304":       strings.Repeat(" ", MaxBytes+1),
		"the limit of 200":           strings.Repeat("<body>", 100_000),
		"the limit is 1000 of these": world(strings.Repeat("<body/>", 100_000)),
		"200 degrees of freedom":     world(strings.Repeat(`<body><freejoint/><geom size="1"/></body>`, 34)),
		"1000 default attributes":    "<mujoco><default>" + strings.Repeat(`<geom size="1"/>`, 100_000) + "</default></mujoco>",
		"one outermost element":      `<robot name="urdf"/>`,
		"line 2":                     "<mujoco>\n<worldbody></mujoco>",
	} {
		if _, err := Load(text, folder(nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, and want an error with %q", err, want)
		}
	}
}

// FuzzLoad takes a model and the one file that it may include. What loads must also record.
func FuzzLoad(f *testing.F) {
	medley, err := os.ReadFile("../physics/testdata/medley.xml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(medley), "")
	f.Add(including("a"), sample)
	f.Add(strings.NewReplacer(
		`<compiler/>`, `<compiler eulerseq="zYx" settotalmass="2"/><contact><exclude body1="foot" body2="world"/></contact>`,
		`<option/>`, `<option density="1"><flag limit="disable"/></option><include file="a"/>`,
		`<freejoint/>`, `<joint type="slide"/><inertial pos="0 0 0" mass="1" fullinertia="1 1.2 1.4 0.1 0 0"/>`,
		`pos="0 0 1"`, `euler="1 2 3"`, `size="0.02"`, `size="1" xyaxes="1 0 0 0 -1 0"`).Replace(sample),
		`<a><keyframe><key qpos="0 1 0"/></keyframe><sensor><gyro/></sensor><actuator><position joint="knee" inheritrange="1"/></actuator></a>`)
	f.Fuzz(func(t *testing.T, text, included string) {
		model, err := Load(text, folder(map[string]string{"a": included}))
		if err != nil {
			return
		}
		engine, err := physics.New(model)
		if err != nil || engine.Undecided() != nil {
			return
		}
		for _, shape := range engine.Shapes(engine.Home()) {
			if sum := shape.From[0] + shape.To[2] + shape.Radius; math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Errorf("a geom is at %v", shape)
			}
		}
		lanes.Record("step", func(k *lanes.Kernel) {
			some := func(n int) []lanes.Value { return slices.Repeat([]lanes.Value{k.Float("x")}, n) }
			engine.Advance(k, physics.Request{
				Steps: 1, Forces: true, Active: lanes.Mask{}.Not(), Hint: func(int) lanes.Mask { return lanes.Mask{} },
				Positions: some(len(engine.Home())), Velocities: some(engine.Velocities()), Controls: some(len(model.Motors)),
			})
		})
	})
}
