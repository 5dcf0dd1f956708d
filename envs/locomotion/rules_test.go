package locomotion

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/exact/rng"
)

// A force of 1 moves this cart of 2 kg.
const cart = `<mujoco><option timestep="0.1"/><worldbody><body name="cart"><joint name="track" type="slide" axis="1 0 0"/>
<geom size="0.1" mass="2"/></body></worldbody><actuator><motor joint="track" ctrlrange="-5 5"/></actuator></mujoco>`

func cartRules(change func(*Rules)) Rules {
	rules := Rules{FrameSkip: 1, MaxSteps: 10}
	change(&rules)
	return rules
}

func TestRulesRememberAndForget(t *testing.T) {
	s := vectored.Of(load(t, cart, cartRules(func(r *Rules) {
		r.Draw = map[string]string{"goal": "uniform(7, 7)", "first": "normal(3, 0)"}
		r.Start.Positions = "qpos + first"
		r.Observation.Expression = []string{"goal - qpos", "rate(qvel)", "action", "before(action)", "before(before(action))", "time"}
		r.Reward.Expression, r.End = "rate(qpos)", "qvel > 0.25"
	}))).NewSimulator()
	const lane = 3
	s.Frame().Active[lane] = true
	for range 2 {
		if err := s.Reset(t.Context(), lane, envs.Episode{}); err != nil {
			t.Fatal(err)
		}
		if got := s.Transition(lane).Observation; !slices.Equal(got, []float64{4, 0, 0, 0, 0, 0}) {
			t.Errorf("the first observation is %v", got)
		}
		for i, want := range [][]float64{{3.995, 0.5, 1, 0, 0, 0.1, 0.05}, {3.98, 1, 2, 1, 0, 0.2, 0.15}, {3.95, 1.5, 3, 2, 1, 0.3, 0.3}} {
			s.Frame().Action[lane] = float64(i + 1)
			if err := s.Step(t.Context()); err != nil {
				t.Fatal(err)
			}
			if got := s.Transition(lane); !(envtest.Gap(append(got.Observation, got.Reward), want) < 1e-12) || got.Terminated != (i == 2) {
				t.Errorf("step %d gives %+v", i+1, got)
			}
		}
	}
}

func TestDrawsAreIndependent(t *testing.T) {
	task := vectored.Of(load(t, cart, cartRules(func(r *Rules) {
		r.Draw = map[string]string{"a": "uniform(1, 3, 2)", "b": "normal(5, 2)"}
		r.Observation.Expression = []string{"a", "b"}
	})))
	const n = 20_000
	random, got := rng.Key(1).Stream(), make([]float64, 5)
	for range n {
		x := task.Start(&random)[2:]
		for i, term := range []float64{x[0], x[2], (x[1] - 2) * (x[1] - 2), (x[2] - 5) * (x[2] - 5) / 4, (x[0] - 2) * (x[1] - 2)} {
			got[i] += term / n
		}
	}
	if want := []float64{2, 5, 1.0 / 3, 1, 0}; !(envtest.Gap(got, want) < 0.05) {
		t.Errorf("the moments are %v, not %v", got, want)
	}
}

func TestFaultyExpressionsNameTheirKey(t *testing.T) {
	for want, change := range map[string]func(*Rules){
		"reward.expression: the expression has 2 values": func(r *Rules) { r.Reward.Expression = "concat(qpos, qvel)" },
		"observation.expression[1]: in `qvell`":          func(r *Rules) { r.Observation.Expression = []string{"qpos", "qvell"} },
		"define.unused: syntax error":                    func(r *Rules) { r.Define = map[string]string{"unused": "1 +"} },
		"define.unused: in `nothing`":                    func(r *Rules) { r.Define = map[string]string{"unused": "nothing"} },
		`define.qpos: the name "qpos" is taken`:          func(r *Rules) { r.Define = map[string]string{"qpos": "1"} },
		`draw.time: the name "time" is taken`:            func(r *Rules) { r.Draw = map[string]string{"time": "1"} },
		`draw.a b: "a b" cannot be a name`:               func(r *Rules) { r.Draw = map[string]string{"a b": "1"} },
		"start.qvel: the expression has 3 values":        func(r *Rules) { r.Start.Velocities = "normal(0, 1, 3)" },
		"control: it acts during the step":               func(r *Rules) { r.Control, r.Define = "action - x", map[string]string{"x": "rate(qpos)"} },
		"control: the expression has 2 values":           func(r *Rules) { r.Control, r.Actions = "action", 2 },
		"push.cart: it acts during the step":             func(r *Rules) { r.Push = map[string]string{"cart": "-com"} },
		"push.cart: the expression has 1 values":         func(r *Rules) { r.Push = map[string]string{"cart": "1"} },
		"push.card: the model has no body":               func(r *Rules) { r.Push = map[string]string{"card": "1"} },
		"privileged[0]: in `qvell`":                      func(r *Rules) { r.Privileged = []string{"qvell"} },
		"parameters.body.cart.mas: in `body.cart.mas`":   func(r *Rules) { r.Parameters = map[string]string{"body.cart.mas": "1"} },
		"parameters.2*bodies.mass: the key must name":    func(r *Rules) { r.Parameters = map[string]string{"2*bodies.mass": "1"} },
		"parameters.bodies.ipos: the expression has 2":   func(r *Rules) { r.Parameters = map[string]string{"bodies.ipos": "normal(0, 1, 2)"} },
		"parameters.bodies.mass: it can give -":          func(r *Rules) { r.Parameters = map[string]string{"bodies.mass": "normal(1, 1)"} },
		"parameters.joints.ref: it can give +Inf":        func(r *Rules) { r.Parameters = map[string]string{"joints.ref": "joints.high"} },
		"start.keyframe: the model has no keyframe":      func(r *Rules) { r.Start.Keyframe = "home" },
	} {
		_, err := Load(cart, cartRules(change))
		if _, ok := errors.AsType[*RuleError](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, and want %q", err, want)
		}
	}
}

func TestKeysThatAnExpressionReplacesAreRefused(t *testing.T) {
	for _, rules := range []Rules{
		cartRules(func(r *Rules) { r.Reward = Reward{Expression: "1", Alive: 1} }),
		cartRules(func(r *Rules) { r.Observation = Observation{Expression: []string{"1"}, SkipPositions: 1} }),
	} {
		if _, err := Load(cart, rules); err == nil || !strings.Contains(err.Error(), "would do nothing") {
			t.Errorf("got %v", err)
		}
	}
}

// Rules that load must also compile and run.
func FuzzRules(f *testing.F) {
	f.Add("uniform(0, 1, 2)", "qpos + a[0]", "rate(body.cart.xpos) * time", "sum(before(b)) + com[0]")
	f.Add("normal(qpos0, dt)", "a", "concat(bodies.cfrc_ext, qfrc_constraint, a)", "pow(b[0], joint.track.qvel) > 1")
	f.Add("uniform(1, 2)", "joints.damping", "before(b, 0) + delay(geoms.contacts, a, 2)", "normal(b, joints.ref)")
	f.Fuzz(func(t *testing.T, drawn, start, defined, reward string) {
		robot, err := Load(cart, cartRules(func(r *Rules) {
			r.Draw, r.Start.Positions, r.Define = map[string]string{"a": drawn}, start, map[string]string{"b": defined}
			r.Observation.Expression, r.Reward.Expression, r.End = []string{"b"}, reward, reward
			r.Control, r.Parameters = "action + before(sum(b))", map[string]string{"bodies.mass": "1 + sum(square(a))"}
		}))
		if err != nil {
			return
		}
		if _, err := robot.Task("cart").(envs.Stepper).Open(t.Context()); err != nil {
			t.Error(err)
		}
	})
}

func TestGatherFindsWhatMuJoCoWouldRead(t *testing.T) {
	disk := map[string]string{
		"parts/leg.xml":     `<mujoco><include file="foot.xml"/><asset><mesh file="leg.stl"/></asset></mujoco>`,
		"parts/foot.xml":    `<mujoco><include file="./parts/leg.xml"/><compiler meshdir="../meshes"/><texture fileup="sky.png"/></mujoco>`,
		"../meshes/leg.stl": "", "sky.png": "", "unnamed.xml": "",
	}
	read := func(path string) ([]byte, error) {
		if text, ok := disk[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	for assets, want := range map[bool]string{false: "parts/foot.xml parts/leg.xml", true: "../meshes/leg.stl parts/foot.xml parts/leg.xml sky.png"} {
		source, err := Gather(`<mujoco><include file="parts\leg.xml"/></mujoco>`, assets, read)
		if got := strings.Join(slices.Sorted(maps.Keys(source.Files)), " "); err != nil || got != want {
			t.Errorf("got %q and %v, not %q", got, err, want)
		}
	}
}

func TestGatherEndsOnEndlessFolders(t *testing.T) {
	const deeper = `<include file="more/more.xml"/>`
	if _, err := Gather(deeper, false, func(string) ([]byte, error) { return []byte(deeper), nil }); err == nil {
		t.Error("there was no limit")
	}
}

func TestMuJoCoReadsNoFileThatTheBatchLacks(t *testing.T) {
	for _, inner := range []string{
		`<include file="/models/leg.xml"/>`, `<mesh file="C:\leg.stl"/>`, `<compiler meshdir="/models"/><mesh file="leg.stl"/>`,
		`<hfield file="` + strings.Repeat("../", 17) + `ground.png"/>`,
	} {
		if _, err := (Source{XML: "<mujoco>" + inner + "</mujoco>"}).laidOut(); err == nil || !strings.Contains(err.Error(), "relative path") {
			t.Errorf("%s gives %v", inner, err)
		}
	}
}
