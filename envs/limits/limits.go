// Package limits gives limits to a task that has no variables of its own. Its conditions can name
//
//	observation[i], action[i]   those of the step, by their place
//	NAME                        one of them by its name, or else a number of the step's info
//	observation.NAME, action.NAME, info.NAME
package limits

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
	"github.com/evolane/evolane/exact/rng"
)

// variable says where a name's value comes from: a place in the observation, one in the action, or a key of the info.
type variable struct {
	kind  string
	place int
	key   string
}

const observation, action, info = "observation", "action", "info"

type task struct {
	envs.Stepper
	spec      envs.Spec
	variables []variable
	sheet     *sheet.Sheet
	readsInfo bool
}

// Wrap returns a task with some limits. If they need more than its observation and
// action, it takes one step in a simulator, to see what the info holds.
func Wrap(ctx context.Context, inner envs.Stepper, limits []envs.Limit) (envs.Stepper, error) {
	t := &task{Stepper: inner, spec: inner.Spec()}
	t.spec.Limits = limits
	if t.compile(nil) == nil {
		return t, nil
	}
	keys, err := infoKeys(ctx, inner)
	if err != nil {
		return nil, fmt.Errorf("looking for the names of the limits in a step's info: %w", err)
	}
	return t, t.compile(keys)
}

func (t *task) compile(infoKeys []string) (err error) {
	var names []string
	taken := map[string]bool{}
	t.variables = nil
	add := func(v variable, spellings ...string) {
		for _, name := range spellings {
			if !taken[name] {
				taken[name], names, t.variables = true, append(names, name), append(t.variables, v)
			}
		}
	}
	addAll := func(kind string, count int, own []string) {
		for i := range count {
			add(variable{kind: kind, place: i}, kind+"."+strconv.Itoa(i))
		}
		for i, name := range own {
			add(variable{kind: kind, place: i}, name, kind+"."+name)
		}
	}
	addAll(observation, t.spec.Observations, t.spec.Names.Observations)
	addAll(action, t.spec.Actions.Size(), t.spec.Names.Actions)
	for _, key := range infoKeys {
		add(variable{kind: info, key: key}, key, info+"."+key)
	}
	if t.sheet, err = (sheet.Plan{Variables: names, Seconds: 1, Limits: t.spec.Limits}).Compile(); err != nil {
		return err
	}
	t.readsInfo = slices.ContainsFunc(t.sheet.Reads(), func(i int) bool { return t.variables[i].kind == info })
	return nil
}

// infoKeys takes a step that does as little as the task allows.
func infoKeys(ctx context.Context, inner envs.Stepper) (keys []string, err error) {
	simulator, err := inner.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, simulator.Close()) }()
	informer, informs := envs.As[envs.Informer](simulator)
	if !informs {
		return nil, nil
	}
	frame := simulator.Frame()
	clear(frame.Active)
	frame.Active[0] = true
	if err := simulator.Reset(ctx, 0, envs.Episode{}); err != nil {
		return nil, err
	}
	rest(inner.Spec(), frame)
	if err := simulator.Step(ctx); err != nil {
		return nil, err
	}
	numbers, err := informer.Info(ctx, 0)
	return slices.Sorted(maps.Keys(numbers)), err
}

// rest sets the first lane's action to the idle one, with the first legal option of each choice.
func rest(spec envs.Spec, frame *envs.Frame) {
	space, idle := spec.Actions, make([]float64, spec.Actions.Size())
	copy(idle, spec.Idle)
	for i, low := range space.Low {
		frame.Action[i*frame.Lanes] = min(max(idle[i], low), space.High[i])
	}
	first := len(space.Low)
	for i, choice := range space.Choices {
		option := 0
		for frame.Legal != nil && option < choice.Count-1 && !frame.Legal[(first+option)*frame.Lanes] {
			option++
		}
		frame.Action[(len(space.Low)+i)*frame.Lanes], first = float64(choice.Start+option), first+choice.Count
	}
}

func (t *task) Spec() envs.Spec { return t.spec }
func (t *task) Unwrap() any     { return t.Stepper }

func (t *task) Open(ctx context.Context) (envs.Simulator, error) {
	inner, err := t.Stepper.Open(ctx)
	if err != nil {
		return nil, err
	}
	s := &simulator{Simulator: inner, task: t, frame: *inner.Frame()}
	s.frame.Excess, s.lanes = make([]float64, len(t.spec.Limits)*s.frame.Lanes), make([]lane, s.frame.Lanes)
	for i := range s.lanes {
		s.lanes[i].values = make([]float64, len(t.variables))
	}
	return s, nil
}

type simulator struct {
	envs.Simulator
	task *task
	// frame shares all but its excess with the inner one.
	frame envs.Frame
	lanes []lane
}

type lane struct {
	episode sheet.Episode
	values  []float64
	stepped bool
}

func (s *simulator) Frame() *envs.Frame { return &s.frame }
func (s *simulator) Unwrap() any        { return s.Simulator }

func (s *simulator) Reset(ctx context.Context, at int, episode envs.Episode) error {
	if err := s.Simulator.Reset(ctx, at, episode); err != nil {
		return err
	}
	l := &s.lanes[at]
	l.episode, l.stepped = s.task.sheet.Begin(rng.Key(episode.Seed).For("limits")), false
	s.read(at, observation, s.frame.Observation)
	return nil
}

func (s *simulator) Step(ctx context.Context) error {
	if err := s.Simulator.Step(ctx); err != nil {
		return err
	}
	for at, active := range s.frame.Active {
		if !active {
			continue
		}
		if err := s.readInfo(ctx, at); err != nil {
			return err
		}
		l := &s.lanes[at]
		// The start has no action and no info, so before() finds those of the first step there.
		if s.read(at, action, s.frame.Action); !l.stepped {
			l.episode.Next(l.values)
		}
		s.read(at, observation, s.frame.Observation)
		for k, excess := range l.episode.Next(l.values) {
			s.frame.Excess[k*s.frame.Lanes+at] = excess
		}
		l.stepped = true
	}
	return nil
}

func (s *simulator) read(at int, kind string, rows []float64) {
	for _, i := range s.task.sheet.Reads() {
		if v := s.task.variables[i]; v.kind == kind {
			s.lanes[at].values[i] = rows[v.place*s.frame.Lanes+at]
		}
	}
}

// readInfo takes a number that is missing for NaN, which passes any limit on it.
func (s *simulator) readInfo(ctx context.Context, at int) error {
	if !s.task.readsInfo {
		return nil
	}
	informer, _ := envs.As[envs.Informer](s.Simulator) // Or the limits could not have named its numbers.
	numbers, err := informer.Info(ctx, at)
	for _, i := range s.task.sheet.Reads() {
		if v := s.task.variables[i]; v.kind == info {
			x, given := numbers[v.key]
			if !given {
				x = math.NaN()
			}
			s.lanes[at].values[i] = x
		}
	}
	return err
}
