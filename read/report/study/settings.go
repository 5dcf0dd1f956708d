package study

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/read/results"
)

// settingsOf returns, for each variant, the settings that decide its results, under their full keys.
func settingsOf(b *results.Batch) []map[string]any {
	e := b.Experiment
	var stored struct {
		Variants []struct{ Settings json.RawMessage }
	}
	_ = json.Unmarshal(b.Stored.Manifest.Experiment, &stored) // The experiment was read from it.
	all := make([]map[string]any, len(e.Variants))
	for i, v := range e.Variants {
		var tree map[string]any
		if _, known := trial.Find(v.Algorithm); known {
			encoded, _ := json.Marshal(v.Settings)
			_ = json.Unmarshal(encoded, &tree)
			read := registry.Sections(v.Algorithm, e.Problem)
			maps.DeleteFunc(tree, func(section string, _ any) bool { return !slices.Contains(read, section) })
		} else {
			// Only the stored text has its own section, and it may read any other.
			_ = json.Unmarshal(stored.Variants[i].Settings, &tree)
		}
		all[i] = map[string]any{"final": e.Final}
		flatten(all[i], "", tree)
	}
	return all
}

func flatten(flat map[string]any, prefix string, section map[string]any) {
	for name, value := range section {
		if inner, ok := value.(map[string]any); ok {
			flatten(flat, prefix+name+".", inner)
		} else {
			flat[prefix+name] = value
		}
	}
}

// labelOf drops from a variant's label the swept settings that its algorithm does not read.
func labelOf(v experiment.Variant, read map[string]any) string {
	label := v.Label
	for name := range v.Varied {
		if read[name] == nil {
			label = regexp.MustCompile(" "+regexp.QuoteMeta(name)+`=\S*`).ReplaceAllString(label, "")
		}
	}
	return label
}

// findVaried takes the batches' own columns, and what differs between groups that
// those do not tell apart. Settings that merely follow a swept population stay out.
func (t *Task) findVaried() {
	varied := map[string]bool{}
	for _, g := range t.Groups {
		for _, name := range g.Batch.Experiment.VariedKeys() {
			varied[name] = true
		}
	}
	columns, firsts := slices.Sorted(maps.Keys(varied)), map[artifacts.Hash]*Group{}
	for _, g := range t.Groups {
		row := []any{g.Algorithm}
		for _, name := range columns {
			row = append(row, g.Settings[name])
		}
		first := cmp.Or(firsts[key(row)], g)
		firsts[key(row)] = first
		for name, value := range g.Settings {
			if !reflect.DeepEqual(value, first.Settings[name]) {
				varied[name] = true
			}
		}
	}
	t.Varied = slices.Sorted(maps.Keys(varied))
}

// nameGroups adds the batch's name to a label that several groups have.
func (t *Task) nameGroups() {
	uses, taken := map[string]int{}, map[string]bool{}
	for _, g := range t.Groups {
		uses[g.Label]++
	}
	for _, g := range t.Groups {
		for shared := uses[g.Label] > 1; shared || taken[g.Label]; shared = false {
			g.Label += " (" + g.Batch.Name + ")"
		}
		taken[g.Label] = true
	}
}
