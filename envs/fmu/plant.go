package fmu

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
	"github.com/evolane/evolane/internal/text/spelling"
)

const (
	// taskVersion rises when the same FMU, options and seed would give other bits.
	taskVersion = 1
	maxChoices  = 1000
	// mostShown bounds the outputs that are read though no expression uses them.
	mostShown = 100
)

// plant ties an FMU's variables to the options. It never changes.
type plant struct {
	Options
	model
	spec   envs.Spec
	plan   sheet.Plan
	sheet  *sheet.Sheet
	byName map[string]variable
	// names are those that expressions can use. resting holds their values before an episode.
	names   []string
	resting []float64

	// parameters are set at the start, and actions and inputs before each step.
	parameters, actions, inputs []variable
	// outputs are read after each step, to these places among the names.
	outputs []variable
	places  []int

	// curves are the series' columns, for these places among the names. An episode starts in it by lastStart.
	curves      []curve
	curvePlaces []int
	lastStart   float64
}

// binder makes a plant.
type binder struct {
	*plant
	// setBy holds the key that sets each variable.
	setBy map[string]string
}

func newPlant(o Options, limits []envs.Limit) (*plant, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	m, err := readModel(o.locate(o.Model))
	if err != nil {
		return nil, refuse("model", "%s: %w", o.Model, err)
	}
	if o.Interface != "" && m.library(o.Interface) == "" {
		return nil, refuse("interface", "%s was not exported for %s", o.Model, o.Interface)
	}
	b := binder{plant: &plant{Options: o, model: m, byName: map[string]variable{}}, setBy: map[string]string{}}
	for _, v := range m.variables {
		b.byName[v.name] = v
	}
	if b.plan, err = o.Plan(nil, o.Step); err != nil {
		return nil, err
	}
	b.spec = envs.Spec{Name: "fmu", Version: taskVersion, Observations: len(o.Observation), MaxSteps: o.MaxSteps}
	for _, bind := range []func() error{b.bindActions, b.bindParameters, b.bindInputs, b.bindBaseline, b.bindNames, b.bindSeries} {
		if err := bind(); err != nil {
			return nil, err
		}
	}
	b.nameValues()
	if err := b.spec.Check(); err != nil {
		return nil, err
	}
	return b.compile(limits)
}

// compile returns a copy of the plant that evaluates its plan with some limits.
func (p plant) compile(limits []envs.Limit) (_ *plant, err error) {
	p.plan.Variables, p.plan.Limits = p.names, limits
	if p.sheet, err = p.plan.Compile(); err != nil {
		return nil, err
	}
	p.chooseOutputs()
	return &p, nil
}

func (d *description) library(kind string) string {
	if kind == modelExchange {
		return d.exchange
	}
	return d.coSimulation
}

// claim returns a variable for a key to set. It must be of a kind, which a filter knows.
func (b *binder) claim(key, name, kind string, fits func(variable) bool) (variable, error) {
	v, known := b.byName[name]
	if other := b.setBy[name]; other != "" {
		return v, refuse(key, "%.60q is already set by %s", name, other)
	} else if known && fits(v) {
		b.setBy[name] = key
		return v, nil
	}
	var fitting []string
	for _, v := range b.variables {
		if fits(v) {
			fitting = append(fitting, v.name)
		}
	}
	hint := spelling.Hint(name, fitting)
	if known || hint == "" {
		hint = fmt.Sprintf(" (it has %.60q)", fitting[:min(len(fitting), 40)])
	}
	return v, refuse(key, "the FMU has no %s %.60q%s", kind, name, hint)
}

// bindActions puts the continuous actions first, as a frame has them.
func (b *binder) bindActions() error {
	actions, err := sheet.ParseActions(b.Action)
	if err != nil {
		return err
	}
	var whole []variable
	space := &b.spec.Actions
	for _, a := range actions {
		v, err := b.claim("action", a.Name, "input", variable.isInput)
		if err != nil {
			return err
		}
		if a.Bounded {
			if err := cmp.Or(v.check(a.Low), v.check(a.High)); err != nil {
				return refuse("action", "%w", err)
			}
			v.low, v.high = a.Low, a.High
		}
		switch low, high := math.Ceil(v.low), math.Floor(v.high); {
		case !v.isBounded():
			return refuse("action", "%.60q runs from %g to %g: give it bounds, as in {%[1]q: [0, 100]}", v.name, v.low, v.high)
		case v.isReal():
			b.actions, space.Low, space.High = append(b.actions, v), append(space.Low, v.low), append(space.High, v.high)
		case low > high:
			return refuse("action", "%.60q takes whole numbers, and its bounds hold none", v.name)
		default:
			whole, space.Choices = append(whole, v), append(space.Choices, envs.Choice{Start: int(low), Count: int(high-low) + 1})
		}
	}
	b.actions = append(b.actions, whole...)
	return nil
}

// bindParameters also lets a draw set the variable of its name.
func (b *binder) bindParameters() error {
	bind := func(key, name, text string) error {
		v, err := b.claim(key, name, "parameter or start value", func(v variable) bool { return v.settable })
		b.parameters, b.plan.Start = append(b.parameters, v), append(b.plan.Start, sheet.Formula{Key: key, Text: text})
		return err
	}
	// An action's start value is what the plant is initialised with.
	actions := b.setBy
	b.setBy = map[string]string{}
	defer maps.Copy(b.setBy, actions)
	for _, name := range slices.Sorted(maps.Keys(b.Parameters)) {
		if err := bind("parameters."+name, name, b.Parameters[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Draw)) {
		if b.byName[name].settable && actions[name] == "" && b.Parameters[name] != name {
			if err := bind("draw."+name, name, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// bindInputs also lets a column of the series set the input of its name.
func (b *binder) bindInputs() error {
	bind := func(key, name string) error {
		v, err := b.claim(key, name, "input", variable.isInput)
		b.inputs, b.plan.Step = append(b.inputs, v), append(b.plan.Step, sheet.Formula{Key: key, Text: sheet.Spell(name)})
		return err
	}
	b.plan.Computed = map[string]sheet.Formula{}
	for _, name := range slices.Sorted(maps.Keys(b.Inputs)) {
		b.plan.Computed[name] = sheet.Formula{Key: "inputs." + name, Text: b.Inputs[name]}
		if err := bind("inputs."+name, name); err != nil {
			return err
		}
	}
	for _, name := range b.Series.Columns {
		if _, taken := b.byName[name]; taken {
			if err := bind("series.columns", name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *binder) bindBaseline() error {
	if len(b.Baseline) == 0 {
		return nil
	}
	names := namesOf(b.actions)
	for _, name := range slices.Sorted(maps.Keys(b.Baseline)) {
		if !slices.Contains(names, name) {
			return refuse("baseline."+name, "%.60q is no action%s", name, spelling.Hint(name, names))
		}
	}
	for _, name := range names {
		if b.Baseline[name] == "" {
			return refuse("baseline", "it lacks an expression for the action %.60q", name)
		}
		b.plan.Step = append(b.plan.Step, sheet.Formula{Key: "baseline." + name, Text: b.Baseline[name]})
	}
	b.spec.Baseline = "options.baseline"
	return nil
}

// bindNames leaves out the variables that a draw stands for.
func (b *binder) bindNames() error {
	for _, v := range b.variables {
		if b.Draw[v.name] == "" || !slices.ContainsFunc(b.parameters, func(p variable) bool { return p.name == v.name }) {
			b.names, b.resting = append(b.names, v.name), append(b.resting, v.start)
		}
	}
	return nil
}

// bindSeries adds the episode's start in the series to the plan, after the parameters.
func (b *binder) bindSeries() (err error) {
	s := b.Series
	if s.File == "" {
		return nil
	}
	var span float64
	if b.curves, span, err = s.read(b.locate(s.File), b.Step); err != nil {
		return refuse("series.file", "%s: %w", s.File, err)
	}
	episode := float64(float64(b.MaxSteps) * b.Step)
	if span < episode-b.Step/2 {
		return refuse("series.file", "%s spans %g s, and an episode takes %g s", s.File, span, episode)
	}
	b.lastStart = max(0, span-episode)
	for _, name := range s.Columns {
		if !slices.Contains(b.names, name) {
			b.names, b.resting = append(b.names, name), append(b.resting, 0)
		}
		b.curvePlaces = append(b.curvePlaces, slices.Index(b.names, name))
	}
	b.plan.Start = append(b.plan.Start, sheet.Formula{Key: "series.start", Text: cmp.Or(s.Start, fmt.Sprintf("uniform(0, %v)", b.lastStart))})
	return nil
}

// chooseOutputs takes the variables that expressions use, and the FMU's own outputs for traces.
func (p *plant) chooseOutputs() {
	shown := 0
	p.outputs, p.places = nil, nil
	for place, name := range p.names {
		v := p.byName[name]
		_, used := slices.BinarySearch(p.sheet.Reads(), place)
		if v.causality == "output" {
			shown++
			used = used || shown <= mostShown
		}
		if used && !slices.Contains(p.curvePlaces, place) {
			p.outputs, p.places = append(p.outputs, v), append(p.places, place)
		}
	}
}

func (b *binder) nameValues() {
	names := envs.Names{Observations: b.Names(), Actions: namesOf(b.actions), Units: map[string]string{}}
	for _, v := range b.variables {
		for _, name := range []string{v.name, sheet.Spell(v.name)} {
			if envs.IsName(v.unit) && (slices.Contains(names.Observations, name) || slices.Contains(names.Actions, name)) {
				names.Units[name] = v.unit
			}
		}
	}
	b.spec.Names = names
}

func namesOf(variables []variable) (names []string) {
	for _, v := range variables {
		names = append(names, v.name)
	}
	return names
}
