package provenance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
)

// Behaviour maps each thing that decides a batch's bits, besides its settings, to its version.
type Behaviour map[string]string

// BehaviourOf returns this build's behaviour on a task, as it is installed here.
func BehaviourOf(spec envs.Spec, variants []experiment.Variant) Behaviour {
	b := Behaviour{
		"numerics":          Here().Numerics,
		"task " + spec.Name: fmt.Sprint(spec.Version),
		"spaces": fmt.Sprintf("%d observations, actions from %v to %v, choices %v, %d steps",
			spec.Observations, spec.Actions.Low, spec.Actions.High, spec.Actions.Choices, spec.MaxSteps),
	}
	for _, v := range variants {
		b["algorithm "+v.Algorithm] = fmt.Sprint(registry.Version(v.Algorithm))
	}
	if spec.Baseline != "" {
		b["baseline"] = spec.Baseline
	}
	for name, version := range spec.Software {
		b["software "+name] = version
	}
	return b
}

// MismatchError says that this build would give other results than the one that began a batch.
type MismatchError struct {
	Differences []string
	Needed      Build
	// Lacks, if set, names a part of a user's own program that the batch needs.
	Lacks string
}

func (e *MismatchError) Error() string {
	if e.Lacks != "" {
		return "it needs the program that has " + e.Lacks
	}
	return fmt.Sprintf("this installation would give other results (%s); use the versions that the batch did, with evolane %s",
		strings.Join(e.Differences, "; "), e.Needed)
}

// CheckAlgorithms returns a [*MismatchError] if this program lacks a variant's algorithm.
func CheckAlgorithms(variants []experiment.Variant) error {
	for _, v := range variants {
		if _, known := registry.Find(v.Algorithm); !known {
			return &MismatchError{Lacks: fmt.Sprintf("algorithm %.80q", v.Algorithm)}
		}
	}
	return nil
}

// Check returns a [*MismatchError] unless b is the behaviour that a build recorded.
func (b Behaviour) Check(recorded Behaviour, by Build) error {
	all := maps.Clone(b)
	maps.Copy(all, recorded)
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if b[name] != recorded[name] && recorded[name] != experiment.Withheld {
			differences = append(differences, fmt.Sprintf("%s was %q and is %q", name, recorded[name], b[name]))
		}
	}
	if differences == nil {
		return nil
	}
	return &MismatchError{Differences: differences, Needed: by}
}
