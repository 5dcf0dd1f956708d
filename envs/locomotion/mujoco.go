package locomotion

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/bridge"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// setup and description are what the bridge's script takes and gives.
type (
	setup struct {
		Files    []file
		Steps    int
		Keyframe string
		Fields   []field
		// A reset gives all values of the Varied parameters, and a step a push on each Pushed body.
		Varied          []physics.Parameter
		Shifted, Pushed []int
	}
	file struct {
		Path    string
		Content []byte
	}
	description struct {
		anatomy
		Version string
	}
)

// onMuJoCo is a robot that MuJoCo moves. The rules run here, as on evolane's physics.
type onMuJoCo struct {
	*referee
	about       envs.Spec
	python      string
	setup       setup
	description description
	start       func(*rng.Stream) []float64
	// Each of these takes as much as it needs of a lane's lot, random numbers, action, memory and reading.
	// parameters returns what a reset tells MuJoCo besides the state, and ordered what a step does.
	parameters, ordered vectored.Function
	// opened and stepped return the reward, the end, what the frame shows and the next memory.
	opened, stepped vectored.Function

	probe *probe
}

type probe struct {
	sync.Mutex
	*mujocoSimulator
}

// OnMuJoCo returns the task of any model that MuJoCo compiles, which a Python with the package mujoco steps.
func OnMuJoCo(ctx context.Context, name, python string, source Source, rules Rules) (envs.Task, error) {
	files, err := source.laidOut()
	if err != nil {
		return nil, err
	}
	t := &onMuJoCo{python: python, probe: &probe{}, setup: setup{
		Files: files, Steps: rules.FrameSkip, Keyframe: rules.Start.Keyframe, Fields: []field{{Name: "actuator_length"}},
	}}
	process, err := bridge.StartMuJoCo(ctx, python, t.setup, &t.description)
	if err != nil {
		return nil, err
	}
	defer process.Close()
	if t.referee, err = newReferee(t.description.anatomy, rules, nil); err != nil {
		return nil, err
	}
	state := slices.Concat(t.startPose(), make([]float64, t.Velocities))
	reading, err := process.Ask(ctx, "reset", []byte{0}, state, len(state)+len(t.Actuators))
	if err != nil {
		return nil, err
	}
	t.about = t.spec(name, reading[len(state):])
	t.about.Software = map[string]string{"mujoco": t.description.Version}
	t.compile()
	return t, nil
}

func (t *onMuJoCo) WithLimits(limits []envs.Limit) (_ envs.Stepper, err error) {
	limited := *t
	if limited.referee, err = newReferee(t.anatomy, t.rules, limits); err != nil {
		return nil, err
	}
	limited.about.Limits, limited.probe = limits, &probe{}
	limited.compile()
	return &limited, nil
}

// laidOut places the files so deep in a folder that MuJoCo finds them all, and looks for none outside it.
func (s Source) laidOut() ([]file, error) {
	const mostLevelsUp = 16
	home := strings.Repeat("_/", mostLevelsUp)
	s, err := Gather(s.XML, true, func(name string) ([]byte, error) {
		if absolute(name) || !filepath.IsLocal(path.Join(home, name)) {
			return nil, fmt.Errorf("the batch stores the model's files, so %q must be a relative path that goes up at most %d folders", name, mostLevelsUp)
		}
		return s.read(name)
	})
	files := []file{{home + "evolane's copy.xml", []byte(s.XML)}}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		files = append(files, file{path.Join(home, name), s.Files[name]})
	}
	return files, err
}

// readingSize is the length of what MuJoCo says of a lane: its positions, its velocities and the fields.
func (t *onMuJoCo) readingSize() int {
	size := len(t.Home) + t.Velocities
	for _, f := range t.fields {
		size += f.Size
	}
	return size
}

// compile prepares all that follows from the rules.
func (t *onMuJoCo) compile() {
	t.start, t.setup.Fields, t.setup.Pushed = t.starter(), t.fields, nil
	t.setup.Varied, t.setup.Shifted = t.varied()
	for _, p := range t.pushes {
		t.setup.Pushed = append(t.setup.Pushed, p.body)
	}
	t.parameters = t.function(true, func(m moment) (values []lanes.Value) {
		for _, name := range t.setup.Varied {
			values = append(values, m.parameters[name]...)
		}
		return values
	})
	t.ordered = t.function(false, func(m moment) []lanes.Value {
		o := t.order(m)
		values := o.controls
		for _, p := range o.pushes {
			values = slices.Concat(values, p.Force[:], p.Torque[:])
		}
		return values
	})
	judge := func(m moment) []lanes.Value {
		v := t.verdict(m)
		return slices.Concat([]lanes.Value{v.reward, v.ended.Select(lanes.Const(1), lanes.Value{})}, v.observation, v.privileged, v.excess, v.memory)
	}
	t.opened, t.stepped = t.function(true, judge), t.function(false, judge)
}

// function compiles what record makes of an episode's start, or of a later moment.
func (t *onMuJoCo) function(opening bool, record func(moment) []lanes.Value) vectored.Function {
	return vectored.NewFunction(t.lotSize()+len(t.stepDice)+t.actions()+t.memory+t.readingSize(), func(in []lanes.Value) []lanes.Value {
		take := func(n int) (taken []lanes.Value) {
			taken, in = in[:n], in[n:]
			return taken
		}
		m := t.opening(t.unpack(take(t.lotSize())), take(len(t.stepDice)))
		if !opening {
			action, memory := take(t.actions()), take(t.memory)
			m.action, m.recall = action, func(i int) lanes.Value { return memory[i] }
		}
		take(len(t.Home) + t.Velocities)
		values := map[field][]lanes.Value{}
		for _, f := range t.fields {
			values[f] = take(f.Size)
		}
		m.read = func(f field) []lanes.Value { return values[f] }
		return record(m)
	})
}

func (t *onMuJoCo) Spec() envs.Spec { return t.about }

// As returns the task in the version of a stored description. Version 1 passed over a ctrlrange that is no limit.
func (t *onMuJoCo) As(stored envs.Spec) envs.Task {
	if stored.Version == version {
		return t
	}
	actuators := slices.Clone(t.Actuators)
	for i, a := range actuators {
		if !a.Limited {
			actuators[i] = actuator{}
		}
	}
	earlier := *t
	earlier.about, earlier.probe = t.plainSpec(t.about.Name, actuators), &probe{}
	earlier.about.Software = t.about.Software
	return &earlier
}

func (t *onMuJoCo) Open(ctx context.Context) (envs.Simulator, error) {
	s, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (t *onMuJoCo) open(ctx context.Context) (*mujocoSimulator, error) {
	var now description
	process, err := bridge.StartMuJoCo(ctx, t.python, t.setup, &now)
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(now, t.description) {
		return nil, errors.Join(fmt.Errorf("MuJoCo has changed from %s to %s since the run began", t.description.Version, now.Version), process.Close())
	}
	frame := envs.NewFrame(t.about, lanes.Width)
	frame.Sequential = true
	return &mujocoSimulator{task: t, process: process, frame: frame, shown: vectored.JoinShown(frame)}, nil
}

// StepFrom keeps one process for all its steps, until the task is collected.
func (t *onMuJoCo) StepFrom(state, action []float64) (envs.Transition, error) {
	if err := vectored.CheckStep(t.about, len(t.Home)+t.Velocities+t.lotSize(), state, action); err != nil {
		return envs.Transition{}, err
	}
	ctx := context.Background()
	t.probe.Lock()
	defer t.probe.Unlock()
	if t.probe.mujocoSimulator == nil {
		s, err := t.open(ctx)
		if err != nil {
			return envs.Transition{}, err
		}
		t.probe.mujocoSimulator, s.frame.Active[0] = s, true
		runtime.AddCleanup(t, func(process *bridge.Script) { _ = process.Close() }, s.process) // It always succeeds.
	}
	return t.probe.stepFrom(ctx, state, action)
}
