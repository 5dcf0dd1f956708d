package activities_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/run/batchtest"
)

// hoarder alternates between a phase that evaluates and one that thinks, and keeps a chunk of each round.
type hoarder struct {
	setup    strategy.Setup
	settings hoardSettings
	state    struct {
		Thinking bool
		Hoard    []*strategy.Chunk[float32]
		Bulk     []byte
	}
}

type hoardSettings struct {
	Think time.Duration `json:"think" help:"time that a thought takes"`
	Bulk  int           `json:"bulk" help:"bytes of state that are no chunk"`
}

const chunkValues = 10_000

func init() {
	trial.Register(strategy.Algorithm{
		Name: "hoarder", Version: 1, Phases: []strategy.Phase{"play", "deep-thought"},
		Part: strategy.Configured("hoard", hoardSettings{}, func(s hoardSettings, setup strategy.Setup) (strategy.Strategy, error) {
			return &hoarder{setup: setup, settings: s}, nil
		}),
	})
}

func (h *hoarder) State() any { return &h.state }

func (h *hoarder) Phase() strategy.Phase {
	if h.state.Thinking {
		return "deep-thought"
	}
	return "play"
}

// members depends on every chunk so far.
func (h *hoarder) members() []evolve.Member {
	p := h.setup.Problem
	g := &genome.Genome{Shape: genome.Dense(genome.Operons, p.Inputs, p.Outputs), Values: make([]float64, p.Weights()+p.Outputs)}
	for _, chunk := range h.state.Hoard {
		g.Values[0] += float64(chunk.Values[chunkValues-1]) / 1000
	}
	return slices.Repeat([]evolve.Member{{Genome: g}}, h.setup.Population)
}

func (h *hoarder) Ask(at strategy.Position) []evolve.Request {
	if h.state.Thinking {
		return nil
	}
	requests := h.setup.Requests(at, h.members())
	requests[0].Record = true
	return requests
}

func (h *hoarder) Tell(_ context.Context, told strategy.Told) (outcome strategy.Outcome, _ error) {
	if h.state.Thinking = !h.state.Thinking; !h.state.Thinking {
		time.Sleep(h.settings.Think)
		h.state.Bulk = make([]byte, h.settings.Bulk)
		return outcome, nil
	}
	outcome = told.Generation(told.Score(h.members()))
	seen := float32(told.Results[0].Transitions.Observations[0])
	h.state.Hoard = append(h.state.Hoard, &strategy.Chunk[float32]{Values: slices.Repeat([]float32{seen}, chunkValues)})
	return outcome, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var firstTrial = artifacts.TrialID{Number: 1}

func TestChunksAreWrittenOnceAndALostOneIsRebuilt(t *testing.T) {
	whole := batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", "algorithm=hoarder")}
	want := whole.Finish(t, &storetest.Memory{})
	half, s := whole, &storetest.Memory{}
	half.Experiment.Stop.Evaluations = 60
	half.Finish(t, s)

	resumed := s.Clone()
	if got := whole.Finish(t, resumed); got != want {
		t.Errorf("the resumed batch has the digest %s, want %s", got, want)
	}
	b := batchtest.Open(t, resumed)
	var chunks []artifacts.Hash
	heads := must(b.Heads(firstTrial).All(t.Context()))
	for _, head := range heads {
		if chunks = append(chunks, head.Value.Chunks...); len(must(head.Value.Snapshot.Get(t.Context(), b))) > chunkValues {
			t.Error("a snapshot holds the contents of a chunk")
		}
	}
	report := batchtest.Audit(t, b, audit.All)
	key := b.Folder() + "objects/" + string(chunks[0])
	if rounds := heads[len(heads)-1].Value.Progress.Evaluations / 10; len(chunks) != rounds || report.Err() != nil || !slices.Contains(report.Keys(), key) {
		t.Errorf("%d rounds wrote %d chunks, and the audit says %v", rounds, len(chunks), report.Err())
	}

	var warnings []string
	whole.Warn = func(message string) { warnings = append(warnings, message) }
	s.Overwrite(key, []byte("cut"))
	if got := whole.Finish(t, s); got != want || len(warnings) == 0 || !strings.Contains(warnings[0], key) {
		t.Errorf("past a damaged chunk the digest is %s, want %s, with the warnings %q", got, want, warnings)
	}
	if err := must(audit.Verify(t.Context(), batchtest.Open(t, s))).Err(); err == nil || !strings.Contains(err.Error(), key) {
		t.Errorf("on a damaged chunk the audit says %v", err)
	}
}

func TestOnlyTheNewestOfSnapshotsTooLargeToKeepStays(t *testing.T) {
	whole := batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", "algorithm=hoarder", "hoard.bulk=1000000")}
	want := whole.Finish(t, &storetest.Memory{})
	whole.Pacing.Replay = time.Nanosecond
	half, s := whole, &storetest.Memory{}
	half.Experiment.Stop.Evaluations = 60
	half.Finish(t, s)
	for _, lost := range []bool{false, true} {
		resumed := s.Clone()
		b := batchtest.Open(t, resumed)
		spares := b.Folder() + "spares/"
		if lost && resumed.Delete(t.Context(), spares) != nil {
			t.Fatal("the spares are still there")
		}
		got := whole.Finish(t, resumed)
		if kept := must(resumed.List(t.Context(), spares+"0-1/")); got != want || len(kept) != 1 || batchtest.Audit(t, b, 5).Err() != nil {
			t.Errorf("the digest is %s, want %s, with the spares %q", got, want, kept)
		}
	}
}

// history returns what the workflow would schedule for a trial, with what each activity then held.
func history(t *testing.T, set ...string) (asked, done []activities.Status) {
	run := batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", set...)}
	b, start, err := run.Start(t.Context(), &storetest.Memory{})
	if err != nil {
		t.Fatal(err)
	}
	machine := &activities.Machine{Pool: cores.NewPool(1), Warn: func(string) {}}
	runner := must(monitor.OpenRunner(t.Context(), b, catalogue.Access{}, machine.Pool))
	defer runner.Close()
	session := activities.NewSession(machine, b, start, runner, activities.LocalPacing())
	for status := must(session.Locate(t.Context(), activities.Page{Size: 1})).Trials[0]; status.Next != activities.Done; {
		asked = append(asked, status)
		status = must(session.Advance(t.Context(), status))
		done = append(done, status)
	}
	return asked, done
}

func TestAnActivityHoldsOnlyWhatItsNameSays(t *testing.T) {
	asked, done := history(t, "algorithm=sa-mbeann", "evaluations=300")
	named, mixed := map[strategy.Phase]bool{}, 0
	for i, status := range asked {
		allowed := []strategy.Phase{status.Next}
		if status.Mixed {
			allowed = status.Short
			mixed++
		} else {
			named[status.Next] = true
		}
		for phase := range done[i].Held {
			if !slices.Contains(allowed, phase) {
				t.Errorf("activity %d is for %v, and held %v", i, allowed, done[i].Held)
			}
		}
	}
	if len(named) != 7 || mixed == 0 {
		t.Errorf("%d activities are mixed, and the others are named %v", mixed, slices.Sorted(maps.Keys(named)))
	}
}

func TestEachLongStepHasAnActivityOfItsName(t *testing.T) {
	asked, _ := history(t, "algorithm=hoarder", "evaluations=40", "hoard.think=110ms")
	var names []string
	for _, status := range asked {
		if names = append(names, string(status.Next)); status.Mixed {
			t.Errorf("the activity for %s is mixed", status.Next)
		}
	}
	if want := strings.Repeat("play deep-thought ", 3) + "play final held-out"; strings.Join(names, " ") != want {
		t.Errorf("the history is %s, want %s", names, want)
	}
}
