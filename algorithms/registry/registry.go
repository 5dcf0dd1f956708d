// Package registry finds an algorithm by its name, with its settings. It knows no algorithm itself.
package registry

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
)

var (
	registered []strategy.Algorithm
	// sectionTypes has the type of each section of [Settings].
	sectionTypes = map[string]reflect.Type{}

	validName    = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	validSection = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	// These names mean something else in an experiment file, or in a trial's history.
	reservedSections = strings.Fields("task options algorithm variants label sweep trials seed evaluations steps target held_out final start columns simulator")
	reservedPhases   = strings.Fields("measurement curriculum-test final held-out done waiting short-steps locate evaluate finish fail")
)

// Register adds an algorithm. Call it when the program starts, before any other use
// of this package. Like database/sql's, it panics on a mistake such as a name that is taken.
func Register(a strategy.Algorithm) {
	if a.Phases == nil {
		a.Phases = []strategy.Phase{strategy.Evolution}
	}
	if a.Defaults == nil {
		a.Defaults = func(evolve.Problem, *strategy.Settings) {}
	}
	if err := admit(a); err != nil {
		panic(fmt.Sprintf("trial: cannot register %q: %v", a.Name, err))
	}
	registered = append(registered, a)
}

func admit(a strategy.Algorithm) error {
	if _, taken := Find(a.Name); taken || !validName.MatchString(a.Name) {
		return fmt.Errorf("its name is taken, or does not match %v", validName)
	}
	if a.Version < 1 || a.New == nil {
		return fmt.Errorf("it needs New, and a Version from 1, not %d", a.Version)
	}
	for _, phase := range a.Phases {
		if !validName.MatchString(string(phase)) || slices.Contains(reservedPhases, string(phase)) {
			return fmt.Errorf("the phase %q is reserved, or does not match %v", phase, validName)
		}
	}
	settings := emptySettings()
	existing := settings.parts()
	for name, section := range defaultsOf(a, evolve.Problem{Inputs: 1, Outputs: 1, StepRewards: true, MaxSteps: 1}).Sections {
		t := reflect.TypeOf(section)
		switch part, exists := existing[name]; {
		case t == nil || t.Kind() != reflect.Struct || !validSection.MatchString(name) || slices.Contains(reservedSections, name):
			return fmt.Errorf("the section %q is reserved, does not match %v, or is no struct", name, validSection)
		case exists && reflect.TypeOf(part).Elem() != t:
			return fmt.Errorf("the section %q exists with another type", name)
		case !exists:
			sectionTypes[name] = t
		}
	}
	return nil
}

// Algorithms returns every algorithm that a trial can run.
func Algorithms() []strategy.Algorithm { return slices.Clone(registered) }

// Find returns the named algorithm, and whether this program has it.
func Find(name string) (strategy.Algorithm, bool) {
	if i := slices.IndexFunc(registered, func(a strategy.Algorithm) bool { return a.Name == name }); i >= 0 {
		return registered[i], true
	}
	return strategy.Algorithm{}, false
}

// Version returns an algorithm's behaviour version, or 0 if it is unknown.
func Version(algorithm string) int {
	a, _ := Find(algorithm)
	return a.Version
}

// whyUnknown explains the combinations of parts that are left out on purpose.
func whyUnknown(name string) string {
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case has("sa-dneat-"):
		return fmt.Sprintf("%q makes no sense: the surrogate loop scores genomes without running them, so they could not learn", name)
	case has("dmbeann"):
		return fmt.Sprintf("%q makes no sense: lifetime learning needs acyclic networks, and MBEANN's are recurrent", name)
	case has("mbeann-prune"):
		return fmt.Sprintf("%q makes no sense: MBEANN adds links with weight 0, which pruning would remove at once", name)
	case name == "neat-c" || name == "mbeann-c":
		return fmt.Sprintf("%q makes no sense: recombination replaces the links that pruning removes after learning", name)
	}
	var names []string
	for _, a := range registered {
		names = append(names, a.Name)
	}
	return fmt.Sprintf("%q is not one of %s", name, strings.Join(names, ", "))
}
