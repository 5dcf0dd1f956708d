//go:build integration

package physics_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/envs/mjcf"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/exact/rng"
)

var (
	otherModels = flag.String("models", "", "a pattern of further model files to hold against MuJoCo")
	seeds       = flag.Int("seeds", 24, "how many random models to try")
)

func python(t *testing.T, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), os.Getenv("EVOLANE_PYTHON"), args...)
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("EVOLANE_PYTHON must name a Python with gymnasium and MuJoCo 3.3.2: %v", err)
	}
	return output
}

func oracle(t *testing.T, path string, states, steps int) []sample {
	t.Helper()
	return envtest.Parse[sample](t, python(t, "testdata/oracle.py", path, strconv.Itoa(states), strconv.Itoa(steps)))
}

// matchMuJoCo takes two steps, so that the second meets what the first left.
func matchMuJoCo(t *testing.T, xml string, states int, tolerance float64) []sample {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.xml")
	if err := os.WriteFile(path, []byte(xml), 0o600); err != nil {
		t.Fatal(err)
	}
	samples := oracle(t, path, states, 2)
	match(t, newEngine(t, xml), 2, samples, tolerance)
	return samples
}

func loadFile(path string) (physics.Model, error) {
	read := func(name string) (string, error) {
		text, err := os.ReadFile(filepath.Join(filepath.Dir(path), name))
		return string(text), err
	}
	text, err := read(filepath.Base(path))
	if err != nil {
		return physics.Model{}, err
	}
	return mjcf.Load(text, read)
}

func gymnasiumFolder(t *testing.T) string {
	return filepath.Join(string(python(t, "-c", "import gymnasium; print(gymnasium.__path__[0], end='')")), "envs/mujoco/assets")
}

// approximated says whether MuJoCo has to find a body's principal axes, which it does only to about 1e-6.
func approximated(model physics.Model) bool {
	return slices.ContainsFunc(model.Bodies, func(b physics.Body) bool {
		return max(math.Abs(b.Moments[0][1]), math.Abs(b.Moments[0][2]), math.Abs(b.Moments[1][2])) > 1e-14
	})
}

func TestIntegrationPublishedModelsMatchOrAreRefused(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(gymnasiumFolder(t), "*.xml"))
	if err != nil || len(paths) < 12 {
		t.Fatalf("found the models %v: %v", paths, err)
	}
	others, err := filepath.Glob(*otherModels)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range slices.Concat(paths, others) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Log(path)
			model, err := loadFile(path)
			var engine *physics.Engine
			if err == nil {
				engine, err = physics.New(model)
			}
			if errors.Is(err, errors.ErrUnsupported) && (slices.Contains(others, path) || strings.HasPrefix(filepath.Base(path), "pusher")) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			// Of Gymnasium's models, only Point has a geom that slides along the floor at exactly its radius.
			switch err := engine.Undecided(); {
			case !slices.Contains(others, path) && (err != nil) != (filepath.Base(path) == "point.xml"):
				t.Fatalf("whether rounding decides is judged wrongly: %v", err)
			case err != nil:
				t.Skip(err)
			}
			tolerance := 1e-8
			if approximated(model) {
				tolerance = 1e-5
			}
			match(t, engine, 1, oracle(t, path, 150, 1), tolerance)
		})
	}
}

func TestIntegrationRandomModelsMatchMuJoCo(t *testing.T) {
	met, tried := map[string]int{}, 0
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			principal, tolerance := true, 1e-8
			if seed%4 == 0 {
				principal, tolerance = false, 1e-4
			}
			xml := randomModel(rng.Key(seed), principal)
			for _, s := range matchMuJoCo(t, xml, 40, tolerance) {
				for _, kind := range s.Constraints {
					met[kind]++
				}
			}
			if tried++; t.Failed() {
				t.Log(xml)
			}
		})
	}
	// Five shapes meet a plane, six pairs each other, and joints and tendons have three kinds.
	if t.Log(met); tried == *seeds && len(met) != 5+6+3 {
		t.Errorf("the models met only %v", slices.Sorted(maps.Keys(met)))
	}
}

// Two free solids meet in every way that their shapes can, if there are enough states.
func TestIntegrationSolidsTouchAsInMuJoCo(t *testing.T) {
	shapes := []string{"sphere", "capsule", "box"}
	for i, first := range shapes {
		for _, second := range shapes[i:] {
			for _, margin := range []string{"0", "0.05"} {
				t.Run(first+"-"+second+"-"+margin, func(t *testing.T) {
					matchMuJoCo(t, fmt.Sprintf(`<mujoco><default><geom margin="%s"/></default><worldbody>
<body><freejoint/><geom type="%s" size="0.15 0.5 0.3"/></body>
<body pos="0.3 0.2 0.1"><freejoint/><geom type="%s" size="0.4 0.25 0.2"/></body></worldbody></mujoco>`, margin, first, second), 400, 1e-8)
				})
			}
		}
	}
}

// MuJoCo takes short cuts for a body that only slides, and a contact's rows change with what can move.
func TestIntegrationPlainModelsMatchMuJoCo(t *testing.T) {
	for name, body := range map[string]string{
		"piston":  `<joint name="j" type="slide" range="-0.1 0.5" armature="2"/><geom size="0.1"/>`,
		"puck":    `<joint name="j" type="slide" axis="1 0 0" range="-0.1 0.1"/><joint type="slide"/><geom type="capsule" size="0.1 0.05"/>`,
		"rails":   `<joint name="j" type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><geom type="capsule" size="0.05 0.2"/></body><body pos="0.05 0 0.2"><joint type="slide"/><geom type="capsule" size="0.1 0.3"/>`,
		"wide":    `<joint name="j" type="slide"/><geom size="0.1" pos="0.1 0 0"/><geom size="0.1" pos="-0.1 0 0"/>`,
		"tall":    `<joint name="j" type="slide"/><geom size="0.1"/><geom type="capsule" size="0.05 0.1"/>`,
		"upright": `<freejoint/><geom type="capsule" size="0.1 0.05"/><body pos="0 0 1"><joint name="j"/><geom size="0.1" contype="0" conaffinity="0"/></body>`,
	} {
		t.Run(name, func(t *testing.T) {
			matchMuJoCo(t, `<mujoco><worldbody><geom type="plane" size="1 1 1"/><body pos="0 0 0.1">`+body+
				`</body></worldbody><actuator><motor joint="j" ctrlrange="-1 1"/></actuator></mujoco>`, 60, 1e-9)
		})
	}
}

// Newton's method cycles on this robot, and the fallback needs hundreds of rounds.
func TestIntegrationStiffRobotWithManyLegsMatchesMuJoCo(t *testing.T) {
	var legs, motors string
	for leg := range 12 {
		for link, turn := range []int{30 * leg, 5, 5, 5} {
			legs += fmt.Sprintf(`<body euler="%d 15 %d" pos="0.15 0 0"><joint name="j%d"/><geom fromto="0 0 0 0.15 0 0"/>`, 7*link, turn, 4*leg+link)
			motors += fmt.Sprintf(`<motor joint="j%d"/>`, 4*leg+link)
		}
		legs += strings.Repeat("</body>", 4)
	}
	matchMuJoCo(t, `<mujoco><default><joint axis="0 1 0.3" range="-10 10" solimplimit="0.99 0.999"/><motor ctrlrange="-1 1"/>
<geom type="capsule" size="0.02" solimp="0.99 0.9999" friction="2" conaffinity="0"/></default>
<worldbody><geom type="plane" size="1 1 1" conaffinity="1"/><body pos="0 0 0.4"><freejoint/><geom type="sphere" size="0.2"/>`+
		legs+`</body></worldbody><actuator>`+motors+`</actuator></mujoco>`, 150, 1e-6)
}

// constants are those of a compiled model that are not seen directly in a step.
type constants struct {
	Qpos0          []float64
	BodyMass       []float64    `json:"body_mass"`
	BodyPos        [][3]float64 `json:"body_pos"`
	BodyIpos       [][3]float64 `json:"body_ipos"`
	BodyIquat      [][4]float64 `json:"body_iquat"`
	BodyInertia    [][3]float64 `json:"body_inertia"`
	BodyInvweight0 [][2]float64 `json:"body_invweight0"`
	JntPos         [][3]float64 `json:"jnt_pos"`
	JntAxis        [][3]float64 `json:"jnt_axis"`
	JntRange       [][2]float64 `json:"jnt_range"`
	DofInvweight0  []float64    `json:"dof_invweight0"`
	GeomPos        [][3]float64 `json:"geom_pos"`
	GeomQuat       [][4]float64 `json:"geom_quat"`
	GeomSize       [][3]float64 `json:"geom_size"`
}

// tensor returns moments on the body's axes, since principal axes are not unique.
func tensor(rotation [4]float64, moments spatial.Mat) []float64 {
	axes := spatial.Quat(spatial.Constants(rotation[:])).Matrix()
	m := axes.Mul(moments).Mul(axes.Transposed()).Numbers()
	return slices.Concat(m[0][:], m[1][:], m[2][:])
}

func TestIntegrationGymnasiumsModelsGiveMuJoCosConstants(t *testing.T) {
	folder := gymnasiumFolder(t)
	for file, name := range map[string]string{"ant.xml": "ant-v4", "half_cheetah.xml": "halfcheetah-v4", "walker2d.xml": "walker2d-v4"} {
		want := envtest.Read[constants](t, "testdata/"+name+".model.json")[0]
		model, err := loadFile(filepath.Join(folder, file))
		if err != nil {
			t.Fatal(err)
		}
		engine, err := physics.New(model)
		if err != nil {
			t.Fatal(err)
		}
		same := func(what string, got []float64, want ...float64) {
			if !(envtest.Gap(got, want) <= 1e-11) {
				t.Errorf("%s: %s is %v, not %v", file, what, got, want)
			}
		}
		same("qpos0", engine.Home(), want.Qpos0...)
		bodyMobility, dofMobility := engine.Mobility()
		// MuJoCo counts the world as body 0.
		joint, dof := 0, 0
		for i, b := range model.Bodies {
			same("mass and invweight", []float64{b.Mass, bodyMobility[i]}, want.BodyMass[i+1], want.BodyInvweight0[i+1][0])
			same("body_pos", b.Pose.Position[:], want.BodyPos[i+1][:]...)
			same("body_ipos", b.Center.Position[:], want.BodyIpos[i+1][:]...)
			same("inertia", tensor(b.Center.Rotation, spatial.NewMat(b.Moments)),
				tensor(want.BodyIquat[i+1], spatial.Diagonal(spatial.NewVec(want.BodyInertia[i+1])))...)
			for _, j := range b.Joints {
				same("jnt_pos", j.Anchor[:], want.JntPos[joint][:]...)
				same("jnt_axis", j.Axis[:], want.JntAxis[joint][:]...)
				if j.Limit != nil {
					same("jnt_range", []float64{j.Limit.Low, j.Limit.High}, want.JntRange[joint][:]...)
					same("dof_invweight0", dofMobility[dof:][:1], want.DofInvweight0[dof])
				}
				joint, dof = joint+1, dof+j.Type.Velocities()
			}
		}
		for i, g := range model.Geoms {
			alignment := spatial.Dot(spatial.Vec{}[0], spatial.Constants(g.Pose.Rotation[:]), spatial.Constants(want.GeomQuat[i][:]))
			same("geom_quat", []float64{math.Abs(spatial.Numbers(alignment)[0])}, 1)
			same("geom_pos", g.Pose.Position[:], want.GeomPos[i][:]...)
			if g.Shape != physics.Plane {
				same("geom_size", g.Size[:2], want.GeomSize[i][:2]...)
			}
		}
		same("the counts", []float64{float64(joint), float64(len(model.Geoms))}, float64(len(want.JntPos)), float64(len(want.GeomPos)))
	}
}
