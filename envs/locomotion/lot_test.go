package locomotion

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
)

// episode returns what a lane shows at the start and after each action: its observation, privileged values and excess.
func episode(t *testing.T, task envs.Task, lane int, seed uint64, actions ...[]float64) (shown [][]float64) {
	t.Helper()
	s := vectored.Of(task).NewSimulator()
	frame := s.Frame()
	look := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
		shown = append(shown, vectored.Lane(slices.Concat(frame.Observation, frame.Privileged, frame.Excess), lane))
	}
	frame.Active[lane] = true
	look(s.Reset(t.Context(), lane, envs.Episode{Seed: seed}))
	for _, action := range actions {
		vectored.SetLane(frame.Action, lane, action)
		look(s.Step(t.Context()))
	}
	return shown
}

func TestControlAndPushesMoveTheRobot(t *testing.T) {
	task := load(t, cart, cartRules(func(r *Rules) {
		r.Actions, r.Control = 2, "delay(4*action[0], 1) - 10*before(qvel) + jolt"
		r.Define = map[string]string{"jolt": "uniform(-1, 1)"}
		r.Push = map[string]string{"cart": "concat(action[1] - jolt, 0, 0)"}
		r.Observation.Expression, r.Privileged = []string{"qvel"}, []string{"action"}
	}))
	spec := task.Spec()
	if !slices.Equal(spec.Actions.High, []float64{1, 1}) || spec.Idle != nil || spec.Observations != 1 || spec.Privileged != 2 {
		t.Errorf("the task is %+v", spec)
	}
	got := slices.Concat(episode(t, task, 2, 1, []float64{1, 0}, []float64{0, 0}, []float64{0, -1})...)
	if want := []float64{0, 0, 0, 0, 1, 0, 0.2, 0, 0, 0.05, 0, -1}; !(envtest.Gap(got, want) < 1e-12) {
		t.Errorf("the lane shows %v, not %v", got, want)
	}
}

func TestNumbersAreDrawnAtEachStep(t *testing.T) {
	task := load(t, cart, cartRules(func(r *Rules) {
		r.Define = map[string]string{"noise": "uniform(-1, 1, 2)"}
		r.Observation.Expression = []string{"noise", "before(noise[0])", "normal(3, 2)"}
	}))
	const n = 20_000
	shown, got := episode(t, task, 1, 7, slices.Repeat([][]float64{{0}}, n)...), make([]float64, 6)
	for _, x := range shown {
		for i, term := range []float64{x[0], x[1] * x[1], x[0] * x[1], x[0] * x[2], x[3], (x[3] - 3) * (x[3] - 3) / 4} {
			got[i] += term / n
		}
	}
	if want := []float64{0, 1.0 / 3, 0, 0, 3, 1}; !(envtest.Gap(got, want) < 0.04) {
		t.Errorf("the moments are %v, not %v", got, want)
	}
	if again, other := episode(t, task, 6, 7, nil), episode(t, task, 1, 8, nil); !slices.Equal(again[1], shown[1]) || other[1][0] == shown[1][0] {
		t.Errorf("the same seed gives %v and %v, and another %v", shown[1], again[1], other[1])
	}
}

func TestLimitsReadTheRobot(t *testing.T) {
	task, err := load(t, cart, cartRules(func(r *Rules) { r.Observation.Expression = []string{"qvel"} })).(envs.Limiter).WithLimits([]envs.Limit{
		{Name: "jerk", Condition: "action - before(action) > 1"}, {Name: "aside", Condition: "body.cart.xpos[1] > 2"},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := episode(t, task, 0, 0, []float64{4})[1]; !(envtest.Gap(got, []float64{0.2, 3, -2}) < 1e-12) {
		t.Errorf("the lane shows %v", got)
	}
}

// written is a model with each kind of parameter, as its file has them or as drawnRules sets them.
func written(drawn bool) string {
	xml := `<mujoco><compiler angle="radian"/><option density="300" viscosity="0.1"/><worldbody>
<body name="trunk" pos="0 0 0.09"><freejoint/><inertial pos="0 0 {0|0.03}" mass="{2|3}" diaginertia="{0.02 0.03 0.04|0.04 0.06 0.08}"/>
  <geom name="belly" type="capsule" size="0.1" fromto="-0.1 0 0 0.1 0 0" friction="{0.5|0.9}"/>
  <body pos="0.2 0 0"><inertial pos="0.1 0 0" mass="{1|1.5}" diaginertia="0.01 0.02 0.02"/>
    <joint name="hip" axis="0 1 0" range="-0.01 0.01" damping="{0|0.4}" armature="{0.1|0.2}" frictionloss="{0|0.3}" ref="{0|0.05}"/>
    <geom size="0.1" pos="0.1 0 0" friction="0.1"/></body></body>
<geom name="floor" type="plane" size="1 1 1" friction="{1|0.7}"/></worldbody>
<actuator><position joint="hip" kp="{5|9}" kv="{0|0.2}" ctrlrange="-1 1"/></actuator>
<keyframe><key name="start" qpos="0 0 0.09 1 0 0 0 0.02" qvel="1 0.5 0 0.1 0.2 0.3 1"/></keyframe></mujoco>`
	parts := strings.FieldsFunc(xml, func(r rune) bool { return r == '{' || r == '}' })
	for i := 1; i < len(parts); i += 2 {
		own, other, _ := strings.Cut(parts[i], "|")
		parts[i] = map[bool]string{false: own, true: other}[drawn]
	}
	return strings.Join(parts, "")
}

func drawnRules(drawn bool) Rules {
	rules := Rules{FrameSkip: 4, MaxSteps: 9, Start: Start{Keyframe: "start"}, Observation: Observation{Expression: []string{
		"qpos", "qvel", "com", "bodies.cinert", "bodies.cfrc_ext", "bodies.mass", "geoms.friction", "geoms.contacts", "joints.low", "joint.hip.ref",
	}}}
	if drawn {
		rules.Parameters = map[string]string{
			"bodies.mass": "uniform(1.5, 1.5)", "body.trunk.mass": "body.trunk.mass + 1", "body.trunk.inertia": "2*body.trunk.inertia", "body.trunk.ipos[2]": "0.03",
			"geom.belly.friction": "0.9", "geom.floor.friction": "0.7", "actuator.hip.kp": "9", "actuators.kv": "0.2",
			"joints.damping": "0.4", "joint.hip.armature": "0.2", "joints.frictionloss": "0.3", "joints.ref": "0.05",
		}
		for key := range rules.Parameters {
			rules.Parameters[key] += " + uniform(0, 1e-20)" // A constant would be folded in.
		}
	}
	return rules
}

func TestParametersActAsIfTheFileHadThem(t *testing.T) {
	steps := func(inFile, inRules bool) []float64 {
		return slices.Concat(episode(t, load(t, written(inFile), drawnRules(inRules)), 3, 1, []float64{0.5}, []float64{-1}, []float64{1})...)
	}
	if gap := envtest.Gap(steps(false, true), steps(true, false)); !(gap < 1e-10) {
		t.Errorf("they differ by %g", gap)
	}
}

func TestAStateHoldsOnlyTheParametersThatVary(t *testing.T) {
	task := load(t, cart, cartRules(func(r *Rules) {
		r.Parameters = map[string]string{"bodies.mass": "4", "joints.frictionloss": "joints.frictionloss*uniform(1, 2)", "bodies.ipos": "concat(0, normal(0, 1), 0)"}
	}))
	if got, err := task.(envs.Probe).StepFrom([]float64{0, 0, 7}, []float64{4}); err != nil || !(envtest.Gap(got.NextState, []float64{0.01, 0.1, 7}) < 1e-15) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestRareNegativeParametersAreZero(t *testing.T) {
	probe := load(t, cart, cartRules(func(r *Rules) { r.Parameters = map[string]string{"joints.damping": "normal(1, 0.1)"} })).(envs.Probe)
	if got, err := probe.StepFrom([]float64{0, 1, -5}, []float64{0}); err != nil || math.Abs(got.NextState[1]-1) > 1e-15 {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestDrawnBitsArePinned(t *testing.T) {
	rules := drawnRules(true)
	rules.Parameters["bodies.mass"], rules.Control = "uniform(1, 2, 2)", "delay(action, uniform(0, 2), 2)"
	rules.Push, rules.Reward.Expression = map[string]string{"trunk": "normal(0, 3, 6)"}, "before(qpos[0], 1)"
	envtest.Pins{{Task: "robot", Version: 2}: "4054f487eacb4304"}.Check(t, load(t, written(false), rules), 5)
}

func TestAPictureHasTheEpisodesZerosAndArrows(t *testing.T) {
	s := vectored.Of(load(t, cart, cartRules(func(r *Rules) {
		r.Parameters, r.Arrows = map[string]string{"joints.ref": "-3"}, []string{"concat(body.cart.xpos, 0, 2, 0)"}
	}))).NewSimulator()
	if err := s.Reset(t.Context(), 1, envs.Episode{}); err != nil {
		t.Fatal(err)
	}
	parts, shaft := s.Draw(1), envs.Capsule{From: [3]float64{3}, To: [3]float64{3, 2}, Role: envs.Arrow}
	if len(parts) != 4 || parts[0].From != shaft.From || parts[1] != shaft {
		t.Errorf("the picture is %v", parts)
	}
}

func TestFrictionThatCannotCountGetsANote(t *testing.T) {
	for _, c := range []struct {
		parameters map[string]string
		notes      int
	}{
		{map[string]string{"geom.belly.friction": "uniform(0.4, 1.5)"}, 1},
		{map[string]string{"geom.belly.friction": "uniform(1, 1.5)"}, 0},
		{map[string]string{"geom.belly.friction": "uniform(0.4, 1)", "geom.floor.friction": "0"}, 0},
		{map[string]string{"geoms.friction": "uniform(0, 1)"}, 0},
	} {
		rules := drawnRules(false)
		rules.Parameters = c.parameters
		if notes, _ := vectored.Of(load(t, written(false), rules)).Advise(); len(notes) != c.notes {
			t.Errorf("%v has the notes %q", c.parameters, notes)
		}
	}
}

// sensed is a sled with both ends of a runner on the floor, and a ball that touches that runner and the floor.
const sensed = `<mujoco><worldbody><geom name="floor" type="plane" size="1 1 1"/>
<body name="sled" pos="0 0 0.09"><joint name="j" type="slide"/><geom size="0.01" pos="0 0 1"/>
  <body name="runner"><geom name="runner" type="capsule" size="0.1" fromto="-1 0 0 1 0 0"/></body></body>
<body pos="0 0.19 0.09"><freejoint/><geom name="ball" size="0.1"/></body></worldbody><actuator><motor joint="j"/></actuator><sensor>
<contact name="a" geom1="floor" geom2="runner" reduce="mindist" num="1" data="found"/><contact name="b" geom2="ball"/>
<contact name="c" body1="sled"/><contact name="d" subtree1="sled"/><contact name="e" body1="world" subtree2="sled"/><contact name="f"/>
<contact name="force" data="force"/></sensor></mujoco>`

// The counts are those of MuJoCo 3.12. Version 3.3.2 has no such sensor.
func TestContactSensorsCount(t *testing.T) {
	rules := cartRules(func(r *Rules) {
		r.Observation.Expression = strings.Fields("sensor.a sensor.b sensor.c sensor.d sensor.e sensor.f geoms.contacts")
	})
	got := episode(t, load(t, sensed, rules), 0, 0, []float64{0})
	if slices.Max(got[0]) != 0 || !slices.Equal(got[1], []float64{2, 2, 0, 3, 2, 4, 3, 0, 3, 2}) {
		t.Errorf("the lane shows %v", got)
	}
	rules.End = "sensor.force"
	if _, err := Load(sensed, rules); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a sensor of the force gives %v", err)
	}
}
