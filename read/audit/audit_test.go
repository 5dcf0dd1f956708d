package audit_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/algorithms/surrogate"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/heldout"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/read/audit"
	"github.com/evolane/evolane/replay/monitor"
	"github.com/evolane/evolane/run/batchtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func finished(t *testing.T, set ...string) *storetest.Memory {
	s := &storetest.Memory{}
	batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup", set...)}.Finish(t, s)
	return s
}

// verdict is the problem or warning that the audit command gives without a replay.
func verdict(ctx context.Context, s *storetest.Memory) error {
	b, err := artifacts.Open(ctx, s, batchtest.Name)
	if errors.Is(err, artifacts.ErrNoBatch) {
		return artifacts.FindLostManifest(ctx, s, batchtest.Name)
	} else if err != nil {
		return err
	}
	report := must(audit.Verify(ctx, b))
	if report.CheckEnded(); len(report.Warnings) > 0 {
		return errors.New(report.Warnings[0])
	}
	return report.Err()
}

func TestEveryFlipCutAndRemovalIsNamed(t *testing.T) {
	sound := finished(t, "trials=2", "evaluations=60")
	if err := verdict(t.Context(), sound); err != nil {
		t.Fatal(err)
	}
	for _, key := range sound.Keys() {
		data := must(sound.Get(t.Context(), key))
		damages := map[string][]byte{"removed": nil, "emptied": {}, "cut": data[:len(data)-1], "extended": append(slices.Clone(data), 0)}
		for name, at := range map[string]int{"flipped first": 0, "flipped midway": len(data) / 2, "flipped last": len(data) - 1} {
			damages[name] = slices.Clone(data)
			damages[name][at] ^= 1
		}
		for how, damaged := range damages {
			s := sound.Clone()
			if s.Overwrite(key, damaged); damaged == nil {
				_ = s.Delete(t.Context(), key)
			}
			if err := verdict(t.Context(), s); err == nil || !strings.Contains(err.Error(), key) {
				t.Errorf("with %s %s, the audit says: %v", key, how, err)
			}
		}
	}
}

func TestProvenance(t *testing.T) {
	s, run := &storetest.Memory{}, batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup")}
	if _, err := run.Try(t.Context(), &storetest.Faulty{Store: s, FailAt: 30}); err == nil {
		t.Fatal("the first session was not killed")
	}
	digest := run.Finish(t, s)
	b := batchtest.Open(t, s)
	r := batchtest.Audit(t, b, 2)
	var kinds []artifacts.EventKind
	for _, event := range r.Events {
		kinds = append(kinds, event.Kind)
	}
	if !slices.Equal(kinds, []artifacts.EventKind{artifacts.Started, audit.Killed, artifacts.Started, artifacts.Finished}) || r.Digest != digest {
		t.Errorf("the history is %v and the digest %s", kinds, r.Digest)
	}
	got, head := r.Trials[0], must(b.Heads(artifacts.TrialID{Number: 1}).Last(t.Context())).Value
	if got.Interruptions != 1 || len(got.Stretches) != 2 || got.Stretches[1].From != got.Stretches[0].To ||
		got.Stretches[1].To != head.Progress.Evaluations || got.Stretches[0].Origin != provenance.Here() {
		t.Errorf("%d interruptions, advanced by %+v", got.Interruptions, got.Stretches)
	}
	if line := got.Descent; line[0].Evaluation > 10 || line[len(line)-1].Fitness != head.Progress.Best {
		t.Errorf("the descent %+v does not lead from the first generation to the champion", line)
	}
	if r.Replay.Steps != 2 || r.Replay.HeldOut != 3 {
		t.Errorf("replayed %+v", r.Replay)
	}
}

// forge runs a batch whose results are altered on their way to the store, so that
// every hash, chain and later step is as sound as in an honest one.
func forge(t *testing.T, alter func(phase strategy.Phase, evaluations int, results []evolve.Result)) *artifacts.Batch {
	ctx, run := t.Context(), batchtest.Run{Experiment: batchtest.Experiment(t, "cartpole-swingup")}
	b, start, err := run.Start(ctx, &storetest.Memory{})
	if err != nil {
		t.Fatal(err)
	}
	runner := must(monitor.OpenRunner(ctx, b, catalogue.Access{}, nil))
	defer runner.Close()
	id, forged := artifacts.TrialID{Number: 1}, must(trial.New(b.Experiment.Config(0, 1), nil))
	head := artifacts.Head{Spent: map[strategy.Phase]int{}, Session: start.Number, Origin: provenance.Here()}
	var log []artifacts.Step
	var curve []logbook.Row
	var champions []logbook.Champion
	for !head.AtRow || !b.Experiment.Spent(b.Position(id, head)) {
		results := must(runner.Results(ctx, forged.Plan()))
		alter(forged.Phase(), head.Progress.Evaluations, results)
		step := forged.Apply(results)
		log = append(log, b.NewStep(step, results))
		if step.Row != nil {
			curve = append(curve, *step.Row)
		}
		if step.Champion != nil {
			champions = append(champions, *step.Champion)
		}
		head.Progress, head.Phase, head.Steps, head.AtRow = forged.Progress(), forged.Phase(), len(log), step.Row != nil
		head.Spent[step.Phase] += len(results)
	}
	head.Log, head.Curve, head.Champions = must(artifacts.Put(ctx, b, log)), must(artifacts.Put(ctx, b, curve)), must(artifacts.Put(ctx, b, champions))
	race := must(forged.Final(b.Experiment.Final, func(requests []evolve.Request) ([]evolve.Result, error) {
		results, err := runner.Results(ctx, requests)
		alter("final", head.Progress.Evaluations, results)
		return results, err
	}))
	head.Final = new(must(b.PutFinal(ctx, race)))
	scores := must(runner.Results(ctx, b.HeldOutRequests(id, race.Winner.Genome, 0, b.Experiment.HeldOut)))
	alter("held-out", head.Progress.Evaluations, scores)
	head.LastChampions, head.HeldOut = head.Champions, new(artifacts.Summarise(scores))
	head.HeldOut.Results = must(artifacts.Put(ctx, b, artifacts.Entries(scores)))
	head.HeldOut.Look = heldout.Test{Own: scores}.Look(b.Experiment, experiment.Looks{})
	must(b.Heads(id).Append(ctx, b.Heads(id).Start(), head))
	must(run.Work(ctx, b, start))
	return b
}

func TestForgeriesWithSoundHashes(t *testing.T) {
	if err := batchtest.Audit(t, forge(t, func(strategy.Phase, int, []evolve.Result) {}), audit.All).Err(); err != nil {
		t.Fatalf("the forger's tools spoil an honest batch: %v", err)
	}
	for name, c := range map[string]struct {
		alter   func(strategy.Phase, int, []evolve.Result)
		steps   int
		mention string
	}{
		"one bit of one evaluation": {func(_ strategy.Phase, evaluations int, r []evolve.Result) {
			if evaluations == 10 {
				r[2].Fitness = math.Nextafter(r[2].Fitness, -1)
			}
		}, audit.All, "evaluation 13 "},
		"the best fitness, without a sample": {func(_ strategy.Phase, evaluations int, r []evolve.Result) {
			if evaluations == 10 {
				r[0].Fitness = 999
			}
		}, 0, "evaluation 11 is logged as 999"},
		"the final, without a sample": {func(phase strategy.Phase, _ int, r []evolve.Result) {
			if phase == "final" {
				r[3].Fitness += 999
			}
		}, 0, "episode 4 of the final"},
		"a held-out score, without a sample": {func(phase strategy.Phase, _ int, r []evolve.Result) {
			if phase == "held-out" {
				r[1].Fitness++
			}
		}, 0, "held-out episode 2 "},
	} {
		b := forge(t, c.alter)
		if r := must(audit.Verify(t.Context(), b)); r.Err() != nil || r.Digest == "" {
			t.Fatalf("forging %s broke a hash: %v", name, r.Err())
		}
		if err := batchtest.Audit(t, b, c.steps).Err(); err == nil || !strings.Contains(err.Error(), c.mention) {
			t.Errorf("on forging %s, the audit says: %v", name, err)
		}
	}
}

// rewrite changes each head of the first trial, and computes the hashes that follow anew.
func rewrite(t *testing.T, s *storetest.Memory, change func(*artifacts.Batch, *artifacts.Head)) *artifacts.Batch {
	ctx, b := t.Context(), batchtest.Open(t, s)
	heads := b.Heads(artifacts.TrialID{Number: 1})
	old, link := must(heads.All(ctx)), heads.Start()
	_, _ = s.Delete(ctx, b.Folder()+"trials/"), s.Delete(ctx, b.Events().Key(2))
	for _, head := range old {
		change(b, &head.Value)
		link = must(heads.Append(ctx, link, head.Value)).Link
	}
	must(batchtest.Run{}.Work(ctx, b, must(b.Events().Get(ctx, 1))))
	return b
}

func TestForgedSummaries(t *testing.T) {
	ctx, sound := t.Context(), finished(t)
	for mention, change := range map[string]func(*artifacts.Batch, *artifacts.Head){
		"champion": func(_ *artifacts.Batch, h *artifacts.Head) { h.Progress.Best++ },
		"its log":  func(_ *artifacts.Batch, h *artifacts.Head) { h.Progress.Steps-- },
		"numerics": func(_ *artifacts.Batch, h *artifacts.Head) { h.Origin.Numerics = "other" },
		"held-out score": func(_ *artifacts.Batch, h *artifacts.Head) {
			if h.HeldOut != nil {
				h.HeldOut.Mean++
			}
		},
		"its winner": func(b *artifacts.Batch, h *artifacts.Head) {
			if h.Final != nil {
				winner := must(h.Final.Winner.Get(ctx, b))
				winner.Values[0]++
				h.Final.Winner = must(artifacts.Put(ctx, b, winner))
			}
		},
		"the curve has other rows": func(b *artifacts.Batch, h *artifacts.Head) {
			if rows := must(h.Curve.Get(ctx, b)); rows != nil {
				rows[0].MeanFitness++
				h.Curve = must(artifacts.Put(ctx, b, rows))
			}
		},
		"predictions": func(b *artifacts.Batch, h *artifacts.Head) {
			if log := must(h.Log.Get(ctx, b)); log != nil && log[0].Phase == surrogate.Infill {
				log[0].Entries[0].Predicted++
				h.Log = must(artifacts.Put(ctx, b, log))
			}
		},
		"state is another": func(b *artifacts.Batch, h *artifacts.Head) {
			if snapshot := must(h.Snapshot.Get(ctx, b)); snapshot != nil {
				snapshot[len(snapshot)/2] ^= 1
				h.Snapshot = must(artifacts.Put(ctx, b, snapshot))
			}
		},
	} {
		if err := batchtest.Audit(t, rewrite(t, sound.Clone(), change), audit.All).Err(); err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("want a problem with %q, got: %v", mention, err)
		}
	}
}

func TestDroppedTrials(t *testing.T) {
	s := finished(t, "trials=2", "evaluations=20")
	run := batchtest.Run{Experiment: batchtest.Open(t, s).Experiment}
	run.Experiment.Trials = 1
	run.Finish(t, s)
	if err := verdict(t.Context(), s); err == nil || !strings.Contains(err.Error(), "drops trials") {
		t.Errorf("the audit says: %v", err)
	}
}

// noisy adds to each episode's rewards a number that no seed decides.
type noisy struct{ envs.Stepper }

type noisySimulator struct {
	envs.Simulator
}

func (n noisy) Open(ctx context.Context) (envs.Simulator, error) {
	simulator, err := n.Stepper.Open(ctx)
	return &noisySimulator{Simulator: simulator}, err
}

func (n *noisySimulator) Step(ctx context.Context) error {
	err := n.Simulator.Step(ctx)
	for lane := range n.Frame().Reward {
		n.Frame().Reward[lane] += rand.Float64()
	}
	return err
}

func init() {
	catalogue.Register(catalogue.Kind{Name: "noisy", Open: func(ctx context.Context, _ string, _ any, access catalogue.Access) (envs.Task, error) {
		task, err := catalogue.OpenTask(ctx, experiment.TaskDefinition{Name: "cartpole-swingup"}, access)
		return noisy{task.(envs.Stepper)}, err
	}})
}

func TestNoisySimulatorIsReplayedFromItsLog(t *testing.T) {
	for _, algorithm := range []string{"sa-mbeann", "dneat-c"} {
		s := &storetest.Memory{}
		batchtest.Run{Experiment: batchtest.Experiment(t, "noisy", "algorithm="+algorithm), Survey: &artifacts.Survey{Difference: "noise"}}.Finish(t, s)
		r := batchtest.Audit(t, batchtest.Open(t, s), audit.All)
		if r.Err() != nil || r.Replay.Steps != r.Replay.Of || r.Replay.Spread.Count < 120 || r.Replay.Spread.SD == 0 {
			t.Errorf("%s: %v, replayed %+v", algorithm, r.Err(), r.Replay)
		}
	}
}

// A release may build in a task with the name of a user's own, so only a replay can refuse it.
func TestBuiltInTaskCannotPassForNoisy(t *testing.T) {
	b := must(artifacts.Create(t.Context(), &storetest.Memory{}, batchtest.Name, batchtest.Experiment(t, "cartpole-swingup"), &artifacts.Survey{Difference: "noise"}))
	if err := must(audit.Verify(t.Context(), b)).Err(); err != nil {
		t.Error(err)
	}
	_, err := monitor.OpenRunner(t.Context(), b, catalogue.Access{}, nil)
	if _, refused := errors.AsType[*provenance.MismatchError](err); !refused {
		t.Errorf("opening it for a replay gives %v", err)
	}
}

func TestAReplayCatchesAForgedRival(t *testing.T) {
	b := rewrite(t, finished(t), func(b *artifacts.Batch, h *artifacts.Head) {
		if h.HeldOut != nil {
			recordings := must(h.HeldOut.Recordings.Get(t.Context(), b))
			recordings[1].Entries[0].Fitness--
			h.HeldOut.Recordings = must(artifacts.Put(t.Context(), b, recordings))
		}
	})
	if err := batchtest.Audit(t, b, 0).Err(); err == nil || !strings.Contains(err.Error(), `"random" controller`) {
		t.Errorf("the audit says: %v", err)
	}
}
