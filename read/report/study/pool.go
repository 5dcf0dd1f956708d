package study

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
)

// key is equal for equal values. They all came from JSON, so they go back to it.
func key(values ...any) artifacts.Hash {
	encoded, _ := json.Marshal(values)
	return artifacts.Sum(encoded)
}

// identity is everything that a trial's path depends on. Two runs with the same
// one are the same trial, even if one of them went further.
type identity struct {
	group  *Group
	seed   uint64
	number int
	// created tells apart the trials of a simulator that does not repeat itself.
	created time.Time
}

// sort puts the runs of each distinct trial into its group, and each group into its
// task. Stopping rules make no group, since they only say how far a trial is followed.
func (s *Study) sort() {
	tasks, groups, places := map[artifacts.Hash]*Task{}, map[artifacts.Hash]*Group{}, map[identity]int{}
	for _, b := range s.Batches {
		e, manifest := b.Experiment, b.Stored.Manifest
		unnamed := e.Spec
		unnamed.Names = envs.Names{} // Older batches of a built-in task have none.
		taskKey, start := key(e.Task, unnamed), key(e.Start)
		if e.Task.WithheldKeys() != nil {
			taskKey = key(manifest.ID) // Nothing shows that another batch had the same task.
		}
		if tasks[taskKey] == nil {
			tasks[taskKey] = &Task{Name: e.Task.Name, Spec: e.Spec}
			s.Tasks = append(s.Tasks, tasks[taskKey])
		}
		task := tasks[taskKey]
		task.Batches = append(task.Batches, b)
		for i, settings := range settingsOf(b) {
			v := e.Variants[i]
			groupKey := key(taskKey, v.Algorithm, settings, start, manifest.Behaviour["algorithm "+v.Algorithm], manifest.Behaviour["numerics"])
			if groups[groupKey] == nil {
				groups[groupKey] = &Group{Label: labelOf(v, settings), Algorithm: v.Algorithm, Batch: b, Settings: settings}
				task.Groups = append(task.Groups, groups[groupKey])
			}
			g := groups[groupKey]
			g.storedLabels = append(g.storedLabels, v.Label)
			for _, stored := range b.Of(i) {
				id := identity{group: g, seed: e.Seed, number: stored.ID.Number}
				if !b.Stored.Repeats() {
					id.created = manifest.Created
				}
				if _, seen := places[id]; seen {
					task.Repeats++
				} else {
					places[id], g.runs = len(g.runs), append(g.runs, nil)
				}
				g.runs[places[id]] = append(g.runs[places[id]], &Trial{Trial: stored, Batch: b})
			}
		}
	}
}

// Seeds returns those that the group's trials come from.
func (g *Group) Seeds() (seeds []uint64) {
	for _, t := range g.Trials {
		if seed := t.Batch.Experiment.Seed; !slices.Contains(seeds, seed) {
			seeds = append(seeds, seed)
		}
	}
	return seeds
}

// runs returns every run of every trial.
func (t *Task) runs() (all []*Trial) {
	for _, g := range t.Groups {
		all = append(all, slices.Concat(g.runs...)...)
	}
	return all
}
