package locomotion

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
)

// leg has each kind of actuator whose bounds or name need thought.
const leg = `<mujoco><compiler angle="radian"/><option gravity="0 0 0"/>
<default><joint axis="0 1 0" damping="0.5" armature="0.02"/><geom size="0.05" contype="0" conaffinity="0"/></default>
<worldbody><body><freejoint/><geom/>
<body><joint name="hip"/><geom/><body><joint name="knee" range="-2.8 -0.9" margin="0.01"/><geom/>
<body><joint name="ankle" range="0 1"/><geom/><body><joint name="toe" type="slide"/><geom/></body></body></body></body></body></worldbody>
<tendon><fixed name="cord" range="0.5 3"><joint joint="ankle" coef="2"/></fixed></tendon>
<actuator><position name="knee_servo" joint="knee" kp="20"/><position joint="hip" kp="20"/><position tendon="cord" gear="-2"/>
<motor joint="toe" ctrlrange="-3 5" ctrllimited="false"/><velocity joint="toe"/></actuator>
<keyframe><key name="bent" qpos="0 0 1 0.8 0 0.8 0 0.25 -1.8 0.5 0"/>
<key name="braced" qpos="0 0 1 0 0 0 0 0.25 -1.8 0.5 0" ctrl="-1.7 0.2 -2 1 0"/></keyframe></mujoco>`

func legRules(start Start) Rules {
	return Rules{FrameSkip: 5, MaxSteps: 10, Start: start, Observation: Observation{Expression: []string{"qpos[3:7]"}}}
}

func firstObservation(t *testing.T, task envs.Task) []float64 {
	s := opened(t, task)
	if err := s.Reset(t.Context(), 0, envs.Episode{}); err != nil {
		t.Fatal(err)
	}
	return vectored.Lane(s.Frame().Observation, 0)
}

// checkLeg holds for either engine.
func checkLeg(t *testing.T, open func(Rules) envs.Task) {
	same := func(what string, got []float64, want ...float64) {
		t.Helper()
		if len(got) != len(want) || !(envtest.Gap(got, want) < 1e-9) {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	task := open(legRules(Start{Keyframe: "bent"}))
	spec := task.Spec()
	same("the lower bounds", spec.Actions.Low, -2.8, 0.25-math.Pi, -6, -3, -1)
	same("the upper bounds", spec.Actions.High, -0.9, 0.25+math.Pi, -1, 5, 1)
	if want := []string{"knee_servo", "hip", "cord", "toe", "4"}; !slices.Equal(spec.Names.Actions, want) {
		t.Errorf("the actions are %q", spec.Names.Actions)
	}
	same("the first rotation", firstObservation(t, task), math.Sqrt(0.5), 0, math.Sqrt(0.5), 0)

	start := append([]float64{0, 0, 1, 1, 0, 0, 0, 0.25, -1.8, 0.5, 0}, make([]float64, 10)...)
	after := func(action ...float64) []float64 {
		step, err := task.(envs.Probe).StepFrom(start, action)
		if err != nil {
			t.Fatal(err)
		}
		return step.NextState
	}
	same("the state after the idle action", after(spec.Idle...), start...)
	if within, beyond := after(-1.8, 0.25, -2, 5, 0)[10], after(-1.8, 0.25, -2, 10, 0)[10]; !(beyond > 1.9*within && within > 0) {
		t.Errorf("a control without a limit moves the toe by %v, and twice that control by %v", within, beyond)
	}

	braced := open(legRules(Start{Keyframe: "braced"}))
	same("the keyframe's idle action", braced.Spec().Idle, -1.7, 0.2, -2, 1, 0)
	same("a rotation without length", firstObservation(t, braced), 1, 0, 0, 0)
	drawn := open(legRules(Start{Keyframe: "braced", Positions: "concat(qpos[:7], normal(1, 1), uniform(-2, -1), qpos[9:])"}))
	same("the idle action of a drawn start", drawn.Spec().Idle, -1.5, 1, -2, 0, 0)
}

func TestActuatorsGiveTheActions(t *testing.T) {
	checkLeg(t, func(rules Rules) envs.Task { return load(t, leg, rules) })
}

func TestVersion1KeepsItsActionsAndItsStart(t *testing.T) {
	task := first(load(t, leg, legRules(Start{Keyframe: "bent"})))
	want := envs.Spec{Name: "robot", Version: 1, Observations: 4, MaxSteps: 10, Actions: envs.ActionSpace{Low: []float64{-1, -1, -1, -3, -1}, High: []float64{1, 1, 1, 5, 1}}}
	want.Names = task.Spec().Names // No digest covers them.
	if got := firstObservation(t, task); !reflect.DeepEqual(task.Spec(), want) || !slices.Equal(got, []float64{0.8, 0, 0.8, 0}) {
		t.Errorf("the task is %+v, and starts at %v", task.Spec(), got)
	}
}
