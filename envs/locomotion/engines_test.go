//go:build integration

package locomotion

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
)

// instrumented has a free tree, a tree on slides and one that stands still, with every kind of sensor.
func instrumented(integrator string) (xml string, readings []string) {
	sensors := []string{`jointpos joint="knee"`, `jointvel joint="rail" cutoff="0.1"`, `subtreecom body="thigh"`, `subtreelinvel body="trunk"`,
		`framepos objtype="body" objname="shin"`, `framelinvel objtype="body" objname="cart"`}
	for _, site := range []string{"toe", "tip", "post"} {
		kinds := []string{"gyro", "velocimeter", "accelerometer"}
		for _, kind := range kinds[:map[string]int{"Euler": 3, "RK4": 2, "implicitfast": 3}[integrator]] {
			sensors = append(sensors, fmt.Sprintf(`%s site="%s"`, kind, site))
		}
	}
	for _, kind := range strings.Fields("pos quat xaxis yaxis zaxis linvel angvel") {
		sensors = append(sensors, "frame"+kind+` objtype="site" objname="toe"`, "frame"+kind+` objtype="xbody" objname="shin" reftype="site" refname="tip"`)
	}
	for i, sensor := range sensors {
		xml, readings = xml+fmt.Sprintf(`<%s name="s%d"/>`, sensor, i), append(readings, fmt.Sprint("sensor.s", i))
	}
	for field := range bodyFields {
		readings = append(readings, "bodies."+field)
	}
	readings = append(readings, "site.toe.xpos", "site.tip.xmat", "body.shin.xpos", "joint.knee.qvel", "com", "lagging_qpos", "qfrc_actuator", "qfrc_constraint", "action", "goal", "time")
	return `<mujoco><option tolerance="0" integrator="` + integrator + `"/>
<default><geom type="capsule" size="0.05 0.1" conaffinity="0"/><joint range="-20 20" damping="0.1"/></default>
<worldbody><geom type="plane" size="9 9 1" conaffinity="1"/><site name="post" pos="1 1 1" euler="10 20 30"/>
<body name="trunk" pos="0 0 0.15" euler="0 70 200"><freejoint/><geom pos="0.02 0 0"/>
  <body name="thigh" pos="0.1 0.1 0" euler="30 0 0"><joint name="hip" axis="1 1 0" pos="0 0 0.1" ref="5"/><joint type="slide"/><geom/>
    <body name="shin" pos="0 0.1 0.2"><joint name="knee" axis="0 1 0"/><geom pos="0 0.03 0" euler="20 0 0"/><site name="toe" pos="0.1 0 0.1" euler="0 40 10"/></body></body>
  <body pos="0 -0.2 0"><geom/></body></body>
<body name="cart" pos="1 0 0.1"><joint name="rail" type="slide" axis="1 0 1"/><joint axis="0 1 0"/><geom pos="0.1 0 0"/><site name="tip" pos="0 0.1 0.3" euler="50 0 0"/></body>
<body pos="2 0 1"><geom/></body></worldbody>
<actuator><motor joint="knee"/><position joint="hip" kp="9" ctrlrange="-1 2"/></actuator>
<keyframe><key name="bent" ctrl="0.3 0.4" qpos="0 0 0.1 0.6 0 0.8 0 0.2 0 0.1 0 0.3"/></keyframe>
<sensor>` + xml + `</sensor></mujoco>`, readings
}

func onMuJoCoForTest(t *testing.T, xml string, rules Rules) envs.Task {
	task, err := OnMuJoCo(t.Context(), "robot", os.Getenv("EVOLANE_PYTHON"), Source{XML: xml}, rules)
	if err != nil {
		t.Fatal(err)
	}
	return task
}

// play returns what all lanes show at the start and after each of some steps.
func play(t *testing.T, s envs.Simulator, steps int) (shown []float64) {
	frame := s.Frame()
	for lane := range frame.Lanes {
		frame.Active[lane] = true
		vectored.SetLane(frame.Action, lane, []float64{0.1 * float64(lane), -0.5})
		if err := s.Reset(t.Context(), lane, envs.Episode{Seed: uint64(lane)}); err != nil {
			t.Fatal(err)
		}
	}
	shown = slices.Concat(frame.Observation, frame.Privileged)
	for range steps {
		if err := s.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
		shown = slices.Concat(shown, frame.Observation, frame.Privileged, frame.Excess, frame.Reward)
	}
	return shown
}

func TestIntegrationBothEnginesReadAlike(t *testing.T) {
	for _, integrator := range []string{"Euler", "RK4"} {
		xml, readings := instrumented(integrator)
		rules := Rules{
			FrameSkip: 3, MaxSteps: 9, Start: Start{Keyframe: "bent", PositionNoise: 0.2, VelocitySD: 1}, Draw: map[string]string{"goal": "normal(0, 1, 2)"},
			Observation: Observation{Expression: readings}, Reward: Reward{Forward: 1, Lagging: true, ControlCost: 0.1},
		}
		mujoco := opened(t, onMuJoCoForTest(t, xml, rules))
		ours, theirs := play(t, opened(t, load(t, xml, rules)), 4), play(t, mujoco, 4)
		if gap := envtest.Gap(ours, theirs); !(gap < 1e-7) {
			t.Errorf("under %s, %d values differ by %g", integrator, len(ours), gap)
		}
		if !slices.Equal(theirs, play(t, mujoco, 4)) {
			t.Errorf("under %s, MuJoCo's episodes depend on earlier ones", integrator)
		}
	}
}

// Besides the usual parts it has some for which MuJoCo takes short cuts: a ball and a piston with their centres at their origins.
func TestIntegrationBothEnginesDrawAlike(t *testing.T) {
	for _, integrator := range []string{"Euler", "RK4", "implicitfast"} {
		xml, readings := instrumented(integrator)
		xml = strings.Replace(xml, "</worldbody>", `<body name="ball" pos="3 0 0.04"><freejoint/><geom type="sphere"/></body>
<body name="piston" pos="4 0 0.04"><joint name="lift" type="slide" range="-0.01 0.01"/><geom type="sphere"/></body>
<body pos="5 0 0.04"><joint type="slide" armature="1"/><geom type="sphere"/></body></worldbody>
<worldbody><geom name="rock" type="sphere" pos="3.08 0 0.04" conaffinity="1"/></worldbody>
<tendon><fixed range="-0.01 0.01"><joint joint="knee" coef="1"/><joint joint="lift" coef="2"/></fixed></tendon>`, 1)
		rules := Rules{
			FrameSkip: 3, MaxSteps: 9, Start: Start{PositionNoise: 0.02, VelocitySD: 1}, Draw: map[string]string{"goal": "uniform(0, 2)"},
			Control:     "keyframe.bent.ctrl + delay(action, goal, 2) - before(joints.qvel[:2])/9",
			Push:        map[string]string{"shin": "normal(0, 5, 6)", "cart": "uniform(0, 9, 3)"},
			Observation: Observation{Expression: readings}, Reward: Reward{Expression: "before(qpos[0], 0) + uniform(0, 1)"},
			Privileged: []string{"geoms.contacts", "geom.rock.friction", "bodies.inertia", "actuators.gain", "clip(concat(joints.low, joints.high), -9, 9)"},
			Parameters: map[string]string{"joints.ref": "uniform(joints.ref - 0.1, joints.ref + 0.1)", "actuators.kv": "uniform(0, 1, 2)"},
		}
		xml = strings.Replace(xml, ` qpos="0 0 0.1 0.6 0 0.8 0 0.2 0 0.1 0 0.3"`, "", 1)
		for _, name := range strings.Fields("bodies.mass bodies.inertia geoms.friction actuators.gain") {
			rules.Parameters[name] = fmt.Sprintf("uniform(0.5*%s, 2*%[1]s)", name)
		}
		for _, name := range strings.Fields("joints.damping joints.armature joints.frictionloss body.trunk.ipos body.shin.ipos body.ball.ipos body.piston.ipos") {
			rules.Parameters[name] = fmt.Sprintf("uniform(%s, %[1]s + 0.05)", name)
		}
		var shown [2][]float64
		for i, task := range []envs.Task{load(t, xml, rules), onMuJoCoForTest(t, xml, rules)} {
			limited, err := task.(envs.Limiter).WithLimits([]envs.Limit{{Name: "fast", Condition: "rate(site.toe.xpos) > 1"}})
			if err != nil {
				t.Fatal(err)
			}
			s := opened(t, limited)
			if shown[i] = play(t, s, 6); !slices.Equal(shown[i], play(t, s, 6)) {
				t.Errorf("under %s, episodes depend on earlier ones", integrator)
			}
		}
		if gap := envtest.Gap(shown[0], shown[1]); !(gap < 1e-7) {
			t.Errorf("under %s, %d values differ by %g", integrator, len(shown[0]), gap)
		} else {
			t.Logf("under %s, %d values differ by %g", integrator, len(shown[0]), gap)
		}
	}
}

// MuJoCo itself puts such a robot back at its start, and goes on.
func TestIntegrationDivergenceOnMuJoCoIsNotHidden(t *testing.T) {
	xml := strings.Replace(cart, "</actuator>", `<motor joint="track" gear="1e30"/></actuator>`, 1)
	if shown := play(t, opened(t, onMuJoCoForTest(t, xml, DefaultRules())), 1); !math.IsNaN(shown[len(shown)-1]) {
		t.Errorf("the lanes show %v", shown)
	}
}

func TestIntegrationActuatorsGiveTheSameActionsOnMuJoCo(t *testing.T) {
	checkLeg(t, func(rules Rules) envs.Task { return onMuJoCoForTest(t, leg, rules) })
	spec := first(onMuJoCoForTest(t, leg, DefaultRules())).Spec()
	if spec.Version != 1 || spec.Idle != nil || slices.Min(spec.Actions.Low) != -1 || slices.Max(spec.Actions.High) != 1 {
		t.Errorf("version 1 is %+v", spec)
	}
}
