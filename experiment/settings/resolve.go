package settings

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/rollout"
)

func (r *request) resolve(ctx context.Context, in Input) (e experiment.Experiment, err error) {
	given := merge(r.file, r.variables, r.flags)
	if e.Task, err = r.definition(given); err != nil {
		return e, err
	}
	if r.opened, err = catalogue.OpenTask(ctx, e.Task, in.Access); err == nil {
		err = r.settle(ctx, &e.Task, given, in.Access)
	}
	if err == nil {
		err = r.consult(r.opened)
	}
	if err != nil {
		return e, locate(err, given)
	}
	e.Spec, e.Problem = r.opened.Spec(), rollout.Problem(r.opened)
	preset, err := catalogue.PresetFor(r.task, e.Problem)
	if err != nil {
		return e, err
	}
	own := !catalogue.BuiltIn(e.Task.Name)
	e.Outside = own && e.Problem.Unpausable
	preset.Algorithm = r.defaultAlgorithm(preset, given, e.Problem)
	s := sharedDefaults(preset, own)
	if given.get("held_out") != nil {
		s.HeldOutShare = 0
	} else if budget := given.get("episode_budget"); budget != nil {
		s.HeldOut, s.HeldOutShare = preset.HeldOutWithin(int(budget.value.Int()))
	}
	given.applyTo(&s)
	e.HeldOutShare, e.CommonSeeds, e.SetPoints = s.HeldOutShare, s.CommonSeeds, s.SetPoints
	e.Seed, e.Trials, e.Stop, e.HeldOut, e.Final, e.Simulator = s.Seed, s.Trials, s.Stop, s.HeldOut, s.Final, s.Simulator
	if s.Start != nil {
		if e.Start, err = r.loadStart(ctx, s.Start, in, e.Spec); err != nil {
			return e, s.Start.blame("start", err)
		}
	}
	if s.Experience != nil && in.Batches != nil {
		if e.Experience, err = loadExperience(ctx, s.Experience, in, e.Spec); err != nil {
			return e, err
		}
	}
	entries, err := r.grid(s.Algorithm, given, e.Problem)
	if err != nil {
		return e, err
	}
	for _, entry := range entries {
		variant, err := resolveVariant(entry, preset, e.Problem, r.inForce(entry))
		if err != nil {
			return e, err
		}
		e.Variants = append(e.Variants, variant)
	}
	if given.get("evaluations") == nil {
		s.Evaluations = 0
		e.Stop = preset.Budget(s.Stop, e.Algorithms()...)
	}
	if err := e.Validate(); err != nil {
		return e, r.explain(err, entries, given)
	}
	if err := catalogue.CheckBudget(e, 1); err != nil {
		return e, err
	}
	r.warnOfIgnored(e, entries, preset)
	return e, setVaried(e.Variants, e.Problem, entries, given.get("columns"))
}

func (r *request) defaultAlgorithm(preset catalogue.Preset, given layer, problem evolve.Problem) string {
	var asked shared
	given.applyTo(&asked)
	all := slices.Clone(given)
	for _, entry := range r.entries {
		all = append(all, entry.own...)
	}
	for _, axis := range r.axes {
		all = append(all, axis...)
	}
	return preset.Default(asked.Stop, func(algorithm string) bool {
		unread := func(a *assignment) bool { return a.field.owner == settingsType && !a.field.readBy(algorithm, problem) }
		return asked.Start == nil && asked.Experience == nil && !slices.ContainsFunc(all, unread)
	})
}

func sharedDefaults(preset catalogue.Preset, outside bool) shared {
	preset.Strict = true
	return shared{
		Algorithm:    []string{preset.Algorithm},
		Trials:       preset.Trials,
		Seed:         1,
		Stop:         preset.Stop,
		HeldOut:      preset.HeldOut,
		HeldOutShare: preset.HeldOutShare,
		CommonSeeds:  outside,
		Final:        experiment.DefaultFinal,
		Simulator:    rollout.DefaultOptions(),
	}
}

func (r *request) grid(algorithms []string, given layer, problem evolve.Problem) ([]entry, error) {
	var err error
	if a := given.get(algorithmKey); a != nil {
		if algorithms, err = a.algorithms(); err != nil {
			return nil, err
		}
	}
	entries, err := crossAlgorithms(r.entries, algorithms, slices.Concat(r.flags, r.variables).get(algorithmKey))
	if err != nil {
		return nil, err
	}
	return crossAxes(entries, r.axes, problem)
}

// inForce returns what the user gave for a variant. The axes that a flag or
// variable overrides are gone by now, so a point of the grid beats all else.
func (r *request) inForce(e entry) layer {
	return merge(r.file, e.own, r.variables, r.flags, e.swept)
}

func resolveVariant(e entry, preset catalogue.Preset, problem evolve.Problem, given layer) (experiment.Variant, error) {
	population := 0
	if a := given.get("population"); a != nil {
		population = int(a.value.Int())
	}
	settings, err := preset.Settings(e.algorithm, population)
	loop := registry.Section[surrogate.Settings](settings, "surrogate")
	if a := given.get("surrogate.model"); a != nil {
		loop.Choose(surrogate.Kind(a.value.Int()), problem, settings.Population)
	} else if slices.ContainsFunc(surrogate.ProcessKeys, func(key string) bool { return given.get(key) != nil }) {
		loop.Choose(surrogate.GaussianProcess, problem, settings.Population)
	}
	given.applyTo(&settings)
	return experiment.Variant{Label: e.label, Algorithm: e.algorithm, Settings: settings}, err
}

func (r *request) explain(err error, entries []entry, given layer) error {
	var invalid *experiment.VariantError
	if !errors.As(err, &invalid) {
		return locate(err, given)
	}
	entry := entries[invalid.Variant]
	if len(entries) > 1 {
		err = fmt.Errorf("%w (in the variant %s)", err, quote(entry.label))
	}
	return locate(err, r.inForce(entry))
}

// setVaried gives each variant its value of the columns, which is nil where its algorithm reads none.
func setVaried(variants []experiment.Variant, problem evolve.Problem, entries []entry, columns *assignment) error {
	fields, err := columnFields(variants, entries, columns)
	if err != nil || len(fields) == 0 {
		return err
	}
	for i := range variants {
		values := map[string]any{}
		for _, f := range fields {
			if values[f.key] = nil; f.readBy(variants[i].Algorithm, problem) {
				values[f.key] = f.in(variants[i].Settings).Interface()
			}
		}
		// Through JSON, so that the values have the types that a stored batch gives back.
		encoded, err := json.Marshal(values)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(encoded, &variants[i].Varied); err != nil {
			return err
		}
	}
	return nil
}

func columnFields(variants []experiment.Variant, entries []entry, columns *assignment) (schema, error) {
	all := variantSchema()
	if columns == nil {
		return slices.DeleteFunc(all, func(f field) bool {
			named := slices.ContainsFunc(entries, func(e entry) bool { return e.own.get(f.key) != nil || e.swept.get(f.key) != nil })
			return !named || !differs(f, variants)
		}), nil
	}
	var fields schema
	for _, key := range columns.written.items() {
		f, ok := all.find(key.text)
		if !ok {
			return nil, all.unknown(key.text, key)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func differs(f field, variants []experiment.Variant) bool {
	first := f.in(variants[0].Settings).Interface()
	return slices.ContainsFunc(variants, func(v experiment.Variant) bool {
		return !reflect.DeepEqual(f.in(v.Settings).Interface(), first)
	})
}
