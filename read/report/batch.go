package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

// Batch says where a batch's figures came from, and how to get them again.
type Batch struct {
	Name  string
	Facts []Fact
	// Repeat and Check are commands. Each is empty where it would not work.
	Repeat, Check string
	// Settings is the start of the file SettingsFile. Both are empty if this build lacks the task or an algorithm.
	Settings, SettingsFile string
}

// Fact is a line of a batch's description.
type Fact struct{ Name, Value string }

// mostShownSettings leaves out the bulk of a model or a network.
const mostShownSettings = 20_000

// Stopped is a batch that goes no further by itself.
type Stopped struct {
	Summary, Error string
	// Resume is empty if that would not help.
	Resume string
}

// StoppedBatch returns nil for a batch that has finished or may be running.
func StoppedBatch(b *results.Batch, state results.State, shell Shell) *Stopped {
	if slices.Contains([]results.State{results.Finished, results.Running, results.Submitted}, state) {
		return nil
	}
	verb := "was " + string(state)
	if b.Event.Value.Kind == artifacts.Failed {
		verb = "failed"
	}
	s := &Stopped{Summary: fmt.Sprintf("Batch %s %s, with %d of %s done.", b.Name, verb, b.Done(), plural.Count(b.Planned(), "trial")), Error: b.Event.Value.Error}
	if b.Event.Value.Kind != artifacts.Deleted && (s.Error == "" || b.Done() < b.Planned()) {
		s.Resume = shell.Script(b, []string{"resume", b.Name})
	}
	return s
}

func (r *Report) addBatch(b *results.Batch, s *study.Study, options Options) error {
	if stopped := StoppedBatch(b, b.State(options.Data), options.Shell); stopped != nil {
		if stopped.Error != "" && !options.Live {
			stopped.Error = fmt.Sprintf(`The error may quote a secret, so it is left out. "evolane status %s" shows it.`, b.Name)
		}
		r.Stopped = append(r.Stopped, *stopped)
	}
	e, manifest := b.Experiment, b.Stored.Manifest
	if !options.Live {
		public, _, err := b.Stored.PublicManifest(options.Include)
		if err != nil {
			return err
		}
		var shown experiment.Experiment
		if err := json.Unmarshal(public.Experiment, &shown); err != nil {
			return err
		}
		e.Task, e.Spec = shown.Task, shown.Spec
	}
	batch := Batch{Name: b.Name, Facts: []Fact{
		{"Task", e.Task.Name},
		{"Trials", fmt.Sprintf("%s of %s finished", whole(float64(b.Done())), whole(float64(len(b.Trials))))},
		{"Seed", fmt.Sprint(e.Seed)},
		{"Started", manifest.Created.UTC().Format("2006-01-02 15:04 UTC")},
		{"Budget", budgetOf(e.Stop)},
		{"Simulated", b.Cost().String()},
		{"Digest", cmp.Or(string(b.Digest()), "none until all trials have finished")},
		{"Builds", strings.Join(builds(b, s), "; ")},
	}}
	for _, name := range slices.Sorted(maps.Keys(e.Spec.Software)) {
		batch.Facts = append(batch.Facts, Fact{name, e.Spec.Software[name]})
	}
	if deadline := b.Event.Value.Plan.Deadline; !deadline.IsZero() {
		batch.Facts = append(batch.Facts, Fact{"Time limit", deadline.UTC().Format(time.DateTime) + " UTC; a repeat will end elsewhere"})
	}
	file, err := settings.File(e)
	if err = cmp.Or(provenance.CheckAlgorithms(e.Variants), err); err != nil {
		batch.Facts = append(batch.Facts, Fact{"Settings", "this build cannot write them: " + err.Error()})
	} else {
		batch.SettingsFile, batch.Settings = b.Name+".settings.yaml", string(file)
		if len(file) > mostShownSettings {
			batch.Settings = strings.ToValidUTF8(batch.Settings[:mostShownSettings], "") + "…"
		}
		batch.Repeat = options.repeat(b, e.Task, batch.SettingsFile)
		r.Files = append(r.Files, File{batch.SettingsFile, ready(file)})
	}
	if digest := string(b.Digest()); digest != "" {
		batch.Check = options.Shell.Script(nil, []string{"audit", b.Name, "--expect", digest})
	}
	r.Batches = append(r.Batches, batch)
	return nil
}

func builds(b *results.Batch, s *study.Study) []string {
	all := []string{b.Stored.Manifest.Origin.Build.String()}
	for _, task := range s.Tasks {
		for _, t := range task.Trials() {
			for _, build := range t.Builds {
				if t.Batch == b && !slices.Contains(all, build.String()) {
					all = append(all, build.String())
				}
			}
		}
	}
	return all
}

func budgetOf(stop experiment.Stop) string {
	var rules []string
	if stop.Episodes > 0 {
		rules = append(rules, plural.Count(stop.Episodes, "episode")+" in all")
	}
	if !stop.StepsBindFirst() && !stop.EpisodesBindFirst() {
		rules = append(rules, plural.Count(stop.Evaluations, string(study.Evaluations)))
	}
	if stop.Steps > 0 {
		rules = append(rules, plural.Count(stop.Steps, string(study.Steps)))
	}
	if stop.Target != nil && stop.Strict {
		rules = append(rules, "until fresh episodes confirm "+inFull(*stop.Target))
	} else if stop.Target != nil {
		rules = append(rules, "until y_max reaches "+inFull(*stop.Target))
	}
	return strings.Join(rules, ", or ")
}
