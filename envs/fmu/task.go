package fmu

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"sync"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/bridge"
)

// Task is an FMU with its options. It is an [envs.Stepper], an [envs.Limiter] and [envs.Sourced].
type Task struct {
	python  string
	options Options
	spec    envs.Spec

	mutex sync.Mutex
	// plant was made of the user's files when they had the stamp.
	plant *plant
	stamp string
}

// Open reads an FMU and checks the options, but runs none of its code. An empty python means the interpreter on the PATH.
func Open(ctx context.Context, python string, options Options) (*Task, error) {
	t := &Task{python: python, options: options}
	p, err := t.current()
	if err != nil {
		return nil, err
	}
	var fmpy library
	script, err := bridge.StartFMU(ctx, python, options.Directory, nil, &fmpy)
	if err != nil {
		return nil, err
	}
	defer script.Close()
	if err := p.checkPlatform(fmpy.Platforms[p.version]); err != nil {
		return nil, refuse("model", "%s: %w", options.Model, err)
	}
	t.spec = p.spec
	t.spec.Software = map[string]string{"fmpy": fmpy.Version}
	return t, nil
}

// current returns the plant of the files as they are now, so that the checks of an edit see it.
func (t *Task) current() (*plant, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	stamp := ""
	for _, file := range t.Files() {
		if info, err := os.Stat(t.options.locate(file)); err == nil {
			stamp += fmt.Sprintln(info.Size(), info.ModTime())
		}
	}
	if t.plant != nil && stamp == t.stamp {
		return t.plant, nil
	}
	p, err := newPlant(t.options, t.spec.Limits)
	if err != nil {
		return nil, err
	} else if t.plant != nil && !reflect.DeepEqual(p.spec.Actions, t.plant.spec.Actions) {
		return nil, errors.New("the bounds of its actions have changed since the run began")
	}
	t.plant, t.stamp = p, stamp
	return p, nil
}

// Spec is part of [envs.Task].
func (t *Task) Spec() envs.Spec { return t.spec }

// Folder is part of [envs.Sourced].
func (t *Task) Folder() string { return t.options.Directory }

// Files is part of [envs.Sourced].
func (t *Task) Files() []string { return t.options.files() }

// WithLimits lets limits name any variable of the FMU.
func (t *Task) WithLimits(limits []envs.Limit) (envs.Stepper, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	p, err := t.plant.compile(limits)
	limited := &Task{python: t.python, options: t.options, spec: t.spec, plant: p, stamp: t.stamp}
	limited.spec.Limits = limits
	return limited, err
}

// Open is part of [envs.Stepper].
func (t *Task) Open(ctx context.Context) (envs.Simulator, error) {
	return envs.Single(t.spec, func(context.Context) (envs.Environment, error) { return t.open() }).Open(ctx)
}

func (t *Task) open() (*environment, error) {
	p, err := t.current()
	if err != nil {
		return nil, err
	}
	return p.open(t.python)
}
