package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
)

// advise warns of settings that are valid but can hardly be meant.
func advise(e experiment.Experiment) []string {
	var warnings []string
	for i, v := range e.Variants {
		same := func(other experiment.Variant) bool {
			return other.Algorithm == v.Algorithm && reflect.DeepEqual(other.Settings, v.Settings)
		}
		if j := slices.IndexFunc(e.Variants[:i], same); j >= 0 {
			warnings = append(warnings, fmt.Sprintf("the variants %q and %q have the same settings, so their trials will be the same", e.Variants[j].Label, v.Label))
		}
		switch a, _ := trial.Find(v.Algorithm); {
		case a.Offline:
		case e.Problem.Modelled != "":
			warnings = append(warnings, fmt.Sprintf("%s does not keep to where the logs have been, so its score may rest on the model's errors; sa-model does", v.Algorithm))
		case e.Experience.Episodes != nil:
			warnings = append(warnings, fmt.Sprintf("%s makes no use of experience; sa-model does", v.Algorithm))
		}
		if forecast, _ := trial.Forecast(e.Config(i, 1), e.Stop.Evaluations); forecast.Warning != "" { // The experiment is valid.
			warnings = append(warnings, fmt.Sprintf("in %q, %s", v.Label, forecast.Warning))
		}
	}
	return warnings
}

// warnOfIgnored names the settings that were changed for variants none of which reads them.
func (r *request) warnOfIgnored(e experiment.Experiment, entries []entry, preset catalogue.Preset) {
	changedFor, read := map[string][]string{}, map[string]bool{}
	for i, entry := range entries {
		defaults, _ := preset.Settings(entry.algorithm, e.Variants[i].Settings.Population) // The variant was made from them.
		for _, a := range r.inForce(entry) {
			switch f := a.field; {
			case f.owner != settingsType:
			case f.readBy(entry.algorithm, e.Problem):
				read[f.key] = true
			case !reflect.DeepEqual(f.in(defaults).Interface(), a.value.Interface()) && !slices.Contains(changedFor[f.key], entry.algorithm):
				changedFor[f.key] = append(changedFor[f.key], entry.algorithm)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(changedFor)) {
		if !read[key] {
			r.warnings = append(r.warnings, fmt.Sprintf("the setting %q has no effect on %s with this task", key, strings.Join(changedFor[key], " or ")))
		}
	}
}
