package monitor_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/rollout"
	"github.com/evolane/evolane/run/batchtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lab is a user's task that reads its gain from a file at each reset, with a store to run it in.
type lab struct {
	envs.Stepper
	t      *testing.T
	folder string
	store  *storetest.Memory
	run    batchtest.Run
	// quirk, if set, adds to each reward of an episode.
	quirk func(c *cart) float64

	episodes, open, mostOpen atomic.Int64
	mutex                    sync.Mutex
	warnings                 string
}

type cart struct {
	lab                *lab
	seed               uint64
	played             int
	gain, place, extra float64
}

const gainFile = "gain.m"

var labs atomic.Int64

func newLab(t *testing.T, set ...string) *lab {
	l := &lab{t: t, folder: t.TempDir(), store: &storetest.Memory{}}
	name := fmt.Sprint("lab-", labs.Add(1))
	spec := envs.Spec{Name: name, Observations: 1, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{1}}, MaxSteps: 5}
	l.Stepper = envs.Single(spec, func(context.Context) (envs.Environment, error) {
		l.mostOpen.Store(max(l.mostOpen.Load(), l.open.Add(1)))
		return &cart{lab: l}, nil
	})
	catalogue.Register(catalogue.Fixed(name, "", func() envs.Task { return l }))
	l.write("0.2")
	l.run = batchtest.Run{Experiment: batchtest.Experiment(t, name, append([]string{"algorithm=mbeann"}, set...)...), Cores: 2, Warn: l.warn}
	return l
}

func (l *lab) Folder() string  { return l.folder }
func (l *lab) Files() []string { return []string{gainFile} }

func (l *lab) write(content string) {
	next := filepath.Join(l.folder, "next")
	must(0, errors.Join(os.WriteFile(next, []byte(content), 0o600), os.Rename(next, filepath.Join(l.folder, gainFile))))
}

func (l *lab) warn(message string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.warnings += message + "\n"
}

func (c *cart) Reset(_ context.Context, seed uint64) ([]float64, error) {
	c.lab.episodes.Add(1)
	if c.seed, c.played = seed, c.played+1; c.lab.quirk != nil {
		c.extra = c.lab.quirk(c)
	}
	c.place = float64(seed%7) - 3.5
	c.gain = must(strconv.ParseFloat(strings.Fields(string(must(os.ReadFile(filepath.Join(c.lab.folder, gainFile)))))[0], 64))
	return []float64{c.place}, nil
}

func (c *cart) Step(_ context.Context, action []float64) (envs.Outcome, error) {
	c.place += float64(c.gain * action[0])
	return envs.Outcome{Observation: []float64{c.place}, Reward: c.extra - math.Abs(c.place)}, nil
}

func (c *cart) Close() error {
	c.lab.open.Add(-1)
	return nil
}

// create does what the run command does before a batch's first session.
func (l *lab) create(change func(*artifacts.Survey)) *lab {
	survey := must(monitor.Survey(l.t.Context(), l, rollout.DefaultOptions()))
	if survey.EpisodeSeconds = 0; change != nil {
		change(survey)
	}
	b := must(artifacts.Create(l.t.Context(), l.store, batchtest.Name, l.run.Experiment, survey))
	if survey.Probe != nil {
		must(0, monitor.RecordFiles(l.t.Context(), b, l))
	}
	return l
}

func (l *lab) batch() *artifacts.Batch { return batchtest.Open(l.t, l.store) }

func (l *lab) resume() error {
	_, err := monitor.OpenToResume(l.t.Context(), l.batch(), catalogue.Access{}, nil, l.warn)
	return err
}

func (l *lab) mustHaveChanged(err error, mention string) {
	l.t.Helper()
	if _, mismatch := errors.AsType[*provenance.MismatchError](err); !mismatch || !strings.Contains(err.Error(), mention) || l.batch().Noise() != "" {
		l.t.Errorf("got %v and the noise %q, want a change with %q", err, l.batch().Noise(), mention)
	}
}

func (l *lab) mustPassAudit(noisy bool) {
	l.t.Helper()
	r := batchtest.Audit(l.t, l.batch(), audit.All)
	if r.Err() != nil || (r.Replay.Spread != nil) != noisy || (r.Survey.Difference != "") != noisy || strings.Contains(l.warnings, "does not repeat") != noisy {
		l.t.Errorf("the audit gives %v, %+v and %+v after the warnings %q", r.Err(), r.Replay, r.Survey, l.warnings)
	}
}

func TestEveryAlgorithmsRecordTellsAChangeFromNone(t *testing.T) {
	for _, algorithm := range registry.Algorithms() {
		for _, heldOut := range []string{"held_out=0", "held_out=2"} {
			// Without a probe the log alone must tell, but the learners are younger than format 1.
			l := newLab(t, "algorithm="+algorithm.Name, heldOut, "evaluations=30", "strict=false", "learner.effort=0.01").create(func(survey *artifacts.Survey) {
				if algorithm.Budget == nil {
					survey.Probe = nil
				}
			})
			l.run.Finish(t, l.store)
			l.write("0.21")
			l.mustHaveChanged(l.resume(), "the simulator has changed")
			l.write("0.2")
			before := l.episodes.Load()
			if err := l.resume(); err != nil || l.warnings != "" || l.episodes.Load()-before != 2 {
				t.Errorf("%s with %s: %v after %d episodes, with the warnings %q", algorithm.Name, heldOut, err, l.episodes.Load()-before, l.warnings)
			}
		}
	}
}

func TestChangeIsFoundBeforeAnyResultIsStored(t *testing.T) {
	l := newLab(t).create(nil)
	l.quirk = func(*cart) float64 { return 1 }
	l.mustHaveChanged(l.resume(), "No file on record differs")
}

func TestEditIsJudgedByTheWholeLog(t *testing.T) {
	l := newLab(t).create(nil)
	l.run.Finish(t, l.store)
	l.write("0.2 with a comment")
	_, err := monitor.OpenToAdvance(t.Context(), l.batch(), catalogue.Access{}, nil, l.warn)
	l.mustHaveChanged(err, "all workers need")
	if err := l.resume(); err != nil || !strings.Contains(l.warnings, gainFile+" changed, but") {
		t.Fatalf("a harmless edit gives %v and %q", err, l.warnings)
	}
	if copied := must(l.batch().Note().Files[0].Copy.Get(t.Context(), l.batch())); string(copied) != "0.2 with a comment" {
		t.Errorf("the batch holds %q", copied)
	}

	// This one alters a single evaluation.
	head := must(l.batch().Heads(artifacts.TrialID{Number: 1}).Get(t.Context(), 9)).Value
	seed := must(head.Log.Get(t.Context(), l.batch()))[0].Entries[3].Seed
	l.write("0.2 with a rare branch")
	l.quirk = func(c *cart) float64 { return indicator(c.seed == seed) }
	l.mustHaveChanged(l.resume(), gainFile)
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func TestEditInMidRunIsNeverStored(t *testing.T) {
	for name, pace := range map[string]float64{"fast": 0, "journaled": 1} {
		t.Run(name, func(t *testing.T) {
			whole := newLab(t).create(nil)
			whole.run.Finish(t, whole.store)

			l := newLab(t).create(func(s *artifacts.Survey) { s.EpisodeSeconds = pace })
			at := l.episodes.Load() + 7
			var once sync.Once
			l.quirk = func(*cart) float64 {
				if l.episodes.Load() >= at {
					once.Do(func() { l.write("-0.2") })
				}
				return 0
			}
			if _, err := l.run.Try(t.Context(), l.store); err == nil || !strings.Contains(err.Error(), gainFile) {
				t.Fatalf("the batch ends with %v", err)
			}
			l.write("0.2")
			l.run.Finish(t, l.store)
			digest := func(l *lab) string {
				return must(l.batch().Heads(artifacts.TrialID{Number: 1}).Last(t.Context())).Value.Progress.Digest
			}
			if l.mustPassAudit(false); digest(l) != digest(whole) {
				t.Error("the trial has another digest than an unbroken one")
			}
		})
	}
}

func TestUnrecordedChangeInMidRunStopsTheBatch(t *testing.T) {
	l := newLab(t, "evaluations=3000").create(nil)
	l.quirk = func(*cart) float64 { return indicator(l.episodes.Load() > 100) }
	if _, err := l.run.Try(t.Context(), l.store); err == nil || !strings.Contains(err.Error(), "the simulator has changed") {
		t.Errorf("the batch ends with %v", err)
	}
}

// wears keeps state, but only after more episodes than a survey plays.
func wears(c *cart) float64 { return indicator(c.played > 30) }

func TestLateNoiseIsRecorded(t *testing.T) {
	l := newLab(t, "evaluations=10", "final=0")
	l.quirk = wears
	l.run.Cores = 1
	l.create(nil)
	l.run.Finish(t, l.store)
	if l.batch().Noise() != "" {
		t.Fatal("the first session was not too short to show it")
	}
	l.run.Experiment.Stop.Evaluations = 300
	l.run.Finish(t, l.store)
	l.mustPassAudit(true)

	l.write("0.2 with a comment")
	if err := l.resume(); err == nil || !strings.Contains(err.Error(), "no replay can show") {
		t.Errorf("an edit to a noisy simulator gives %v", err)
	}
	must(0, l.store.Delete(t.Context(), l.batch().Notes().Key(2)))
	if err := must(audit.Verify(t.Context(), l.batch())).Err(); err == nil || !strings.Contains(err.Error(), "simulator/000002 is missing") {
		t.Errorf("without the note, the audit says: %v", err)
	}
}

// The state is gone after one episode, so that most results of the batch are right.
func TestStateThatOnlyTheControllerLeavesIsFound(t *testing.T) {
	settings := []string{"evaluations=100", "held_out=20"}
	clean := newLab(t, settings...).create(nil)
	clean.run.Finish(t, clean.store)
	b := clean.batch()
	id := artifacts.TrialID{Number: 1}
	head := must(b.Heads(id).Last(t.Context())).Value
	episodes := must(head.HeldOut.Results.Get(t.Context(), b))
	best := slices.MaxFunc(episodes, func(a, b artifacts.Entry) int { return cmp.Compare(a.Fitness, b.Fitness) })
	good := map[any]bool{}
	for i, request := range b.HeldOutRequests(id, must(b.Controller(t.Context(), head)), 0, len(episodes)) {
		good[request.Seed] = episodes[i].Fitness == best.Fitness
	}

	l := newLab(t, settings...)
	var left sync.Map
	l.quirk = func(c *cart) float64 {
		before, _ := left.Swap(c, c.seed)
		return -indicator(good[before])
	}
	l.create(nil).run.Finish(t, l.store)
	l.mustPassAudit(true)
}

func TestNoiseIsNotTakenForAChange(t *testing.T) {
	for name, quirk := range map[string]func(*cart) float64{
		"state": wears,
		"noise": func(c *cart) float64 { return indicator(c.seed != 1) * rand.Float64() },
	} {
		l := newLab(t, "evaluations=50", "final=0")
		l.quirk = quirk
		l.run.Cores = 1
		l.create(nil).run.Finish(t, l.store)
		// As if no spot check had met it.
		b := l.batch()
		must(0, b.AddNote(t.Context(), func(n *artifacts.Note) { n.Noise = "" }))
		if err := l.resume(); err != nil || l.batch().Noise() == "" {
			t.Errorf("%s: got %v and the noise %q", name, err, l.batch().Noise())
		}
	}
}

func TestSurveyFindsStateThatAnExtremeEpisodeLeaves(t *testing.T) {
	l := newLab(t)
	l.write("9")
	l.quirk = func(c *cart) float64 { return c.extra + indicator(math.Abs(c.place) > 40) }
	if survey := must(monitor.Survey(t.Context(), l, rollout.Options{})); survey.Difference == "" {
		t.Error("no difference")
	}
}

// Batches hold later builds to this outcome.
func TestProbeNeverChanges(t *testing.T) {
	got := *must(monitor.Survey(t.Context(), newLab(t), rollout.Options{})).Probe
	if want := (artifacts.Outcome{Fitness: -13.173831262612609, Steps: 5, Observed: "7c3dbc82c563c6c54c1d90024c9dcaf280706383f65c16ca51df50402b336759"}); got != want {
		t.Errorf("got %#v", got)
	}
}

func TestChecksAreFewAndASoleSimulatorStaysAlone(t *testing.T) {
	l := newLab(t, "evaluations=2000", "population=50")
	l.run.Cores = 1
	l.create(nil)
	before := l.episodes.Load()
	l.run.Finish(t, l.store)
	head := must(l.batch().Heads(artifacts.TrialID{Number: 1}).Last(t.Context())).Value
	needed := head.Progress.Evaluations + head.Final.Episodes + head.HeldOut.Episodes
	const atTheStart = 1
	if extra := int(l.episodes.Load()-before) - needed - atTheStart; extra < 4 || extra > needed/50 || l.mostOpen.Load() != 1 {
		t.Errorf("%d episodes beside %d, in up to %d simulators at once", extra, needed, l.mostOpen.Load())
	}
	l.mustPassAudit(false)
}

func TestRetriesAreToldAndRecorded(t *testing.T) {
	l := newLab(t).create(nil)
	l.run.Cores = 1
	l.quirk = func(*cart) float64 {
		if l.episodes.Load() == 30 {
			panic("hiccup")
		}
		return 0
	}
	l.run.Finish(t, l.store)
	if note := l.batch().Note(); note.Retries != 1 || !strings.Contains(note.Failure, "hiccup") || !strings.Contains(l.warnings, "hiccup") {
		t.Errorf("got %+v and the warnings %q", note, l.warnings)
	}
}
