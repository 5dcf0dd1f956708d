package fmu

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
	"github.com/evolane/evolane/exact/rng"
)

// environment plays episodes of a plant, on its own copy of the FMU's files.
type environment struct {
	*plant
	process

	episode sheet.Episode
	steps   int
	// offset is the episode's start in the series.
	offset float64
	// values has one for each of the plant's names.
	values []float64
	// next holds the inputs of the next step, and advice the baseline's action.
	next, advice []float64
}

func (p *plant) open(python string) (*environment, error) {
	folder, err := unpack(p.locate(p.Model))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Model, err)
	}
	return &environment{plant: p, process: process{
		python: python, directory: p.Directory, setup: p.setup(folder),
		lifetime: cmp.Or(p.EpisodesPerProcess, defaultEpisodesPerProcess), substeps: p.internalSteps(),
	}}, nil
}

func (e *environment) Reset(ctx context.Context, seed uint64) ([]float64, error) {
	e.episode, e.steps, e.values = e.sheet.Begin(rng.Key(seed).For("fmu")), 0, append(e.values[:0], e.resting...)
	start, err := e.start()
	if err != nil {
		return nil, err
	}
	outputs, err := e.reset(ctx, start)
	if err != nil {
		return nil, err
	}
	return e.judge(outputs).Observation, nil
}

// start returns the values of the setup's Parameters and Starts.
func (e *environment) start() ([]float64, error) {
	drawn := e.episode.Start
	if e.curves != nil {
		if e.offset = drawn[len(e.parameters)]; !(e.offset >= 0 && e.offset <= e.lastStart) {
			return nil, refuse("series.start", "it gave %g, and an episode must start from 0 to %g s", e.offset, e.lastStart)
		}
	}
	var parameters, starts []float64
	for i, v := range e.parameters {
		if err := v.check(drawn[i]); err != nil {
			return nil, refuse("parameters."+v.name, "%w", err)
		} else if v.isInput() {
			starts = append(starts, drawn[i])
		} else {
			parameters = append(parameters, drawn[i])
		}
	}
	// The FMU is initialised with the first inputs. So those are found first, as if its variables had their start values.
	episode := e.episode
	e.judge(nil)
	e.episode = episode
	for i, v := range e.inputs {
		if v.check(e.next[i]) != nil {
			e.next[i] = v.start
		}
	}
	return slices.Concat(parameters, starts, e.next), nil
}

func (e *environment) Step(ctx context.Context, action []float64) (envs.Outcome, error) {
	values := slices.Concat(action, e.next)
	for i, v := range e.actions {
		values[i] = min(values[i], v.high) // Scaling may round past the bound.
	}
	for i, v := range e.inputs {
		if err := v.check(e.next[i]); err != nil {
			return envs.Outcome{}, refuse("inputs."+v.name, "after %g s: %w", e.seconds(), err)
		}
	}
	outputs, ended, err := e.ask(ctx, "step", values)
	if err != nil {
		return envs.Outcome{}, err
	}
	e.steps++
	outcome := e.judge(outputs)
	outcome.Terminated = outcome.Terminated || ended
	return outcome, nil
}

func (e *environment) seconds() float64 { return float64(float64(e.steps) * e.plant.Step) }

// judge evaluates the expressions on what the FMU shows now.
func (e *environment) judge(outputs []float64) envs.Outcome {
	for i, x := range outputs {
		e.values[e.places[i]] = x
	}
	for i, c := range e.curves {
		e.values[e.curvePlaces[i]] = c.at(e.offset+e.seconds(), e.Series.Hold)
	}
	outcome, rest := e.Outcome(e.episode.Next(e.values))
	e.next, rest = rest[:len(e.inputs)], rest[len(e.inputs):]
	e.advice, outcome.Excess = rest[:len(e.Baseline)], rest[len(e.Baseline):]
	return outcome
}

func (e *environment) Advise(context.Context, int) ([]float64, error) {
	if i := slices.IndexFunc(e.advice, math.IsNaN); i >= 0 {
		return nil, refuse("baseline."+e.actions[i].name, "after %g s it is not a number", e.seconds())
	}
	return slices.Clone(e.advice), nil
}

// Info has the variables that were read and the inputs to come, but for those that a trace has anyway.
func (e *environment) Info(context.Context, int) (map[string]float64, error) {
	info := map[string]float64{}
	for _, place := range slices.Concat(e.places, e.curvePlaces) {
		info[e.names[place]] = e.values[place]
	}
	for i, v := range e.inputs {
		info[v.name] = e.next[i]
	}
	for _, name := range slices.Concat(e.spec.Names.Observations, e.spec.Names.Actions) {
		delete(info, name)
	}
	return info, nil
}

func (e *environment) Close() error {
	e.stop()
	return os.RemoveAll(e.process.setup.Folder)
}
