package settings

import (
	"errors"
	"slices"

	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

// File returns an experiment as one YAML file that loads to the same
// experiment. It spells out every setting, and holds any model or network itself, but no logs.
func File(e experiment.Experiment) ([]byte, error) {
	return write(e, func(f field) bool { return !f.absentFrom(e.Variants[0].Settings) })
}

// Brief is [File] without the settings that no variant reads.
func Brief(e experiment.Experiment) ([]byte, error) {
	return write(e, func(f field) bool {
		return slices.ContainsFunc(e.Algorithms(), func(algorithm string) bool { return f.readBy(algorithm, e.Problem) })
	})
}

// write leaves out a setting that all variants share, unless it is wanted.
func write(e experiment.Experiment, wanted func(field) bool) ([]byte, error) {
	kind, err := catalogue.Find(e.Task.Name)
	if err != nil {
		return nil, err
	}
	options, err := kind.DecodeOptions(e.Task)
	if err != nil {
		return nil, err
	}
	s := shared{
		Limits: e.Task.Limits, SetPoints: e.SetPoints, Trials: e.Trials, Seed: e.Seed, Stop: e.Stop, HeldOut: e.HeldOut, HeldOutShare: e.HeldOutShare, CommonSeeds: e.CommonSeeds,
		Final: e.Final, Simulator: e.Simulator, Columns: append([]string{}, e.VariedKeys()...),
	}
	if e.Start != nil {
		if s.Start, err = startNode(e); err != nil {
			return nil, err
		}
	}
	if sources := e.Experience.Settings; sources != nil {
		if s.Experience, err = parseJSON("experience", sources); err != nil {
			return nil, err
		}
	}
	var common, varying schema
	for _, f := range variantSchema() {
		if differs(f, e.Variants) {
			varying = append(varying, f)
		} else if wanted(f) {
			common = append(common, f)
		}
	}
	root := &node{kind: mapping, children: []*node{{kind: text, key: "task", text: e.Task.Name}}}
	variants := &node{kind: list}
	problems := []error{
		root.addFields(optionsSchema(kind), options),
		root.addFields(schemaOf(sharedType, ""), s),
		root.addFields(common, e.Variants[0].Settings),
		root.add("variants", variants),
	}
	for _, v := range e.Variants {
		n := &node{kind: mapping, children: []*node{
			{kind: text, key: "label", text: v.Label},
			{kind: text, key: algorithmKey, text: v.Algorithm},
		}}
		problems = append(problems, n.addFields(varying, v.Settings))
		variants.children = append(variants.children, n)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return root.yaml(3)
}
