package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/rollout"
)

const (
	// fewest references are played whenever a simulator is opened.
	fewest = 2
	// thorough references are played if there is reason for doubt, for as long as patience lasts.
	thorough = 2000
	patience = 20 * time.Second
)

// ChangedError says that a user's simulator is not the one that gave a batch's results.
// It wraps a [*provenance.MismatchError].
type ChangedError struct {
	batch    *artifacts.Batch
	evidence string
	// edited holds the recorded files that differ, and newer those that may, where none are recorded.
	edited, newer []string
}

func changed(b *artifacts.Batch, task envs.Task, evidence string) *ChangedError {
	return &ChangedError{b, evidence, editedFiles(b, task), newerFiles(b, task)}
}

func (e *ChangedError) Error() string {
	undo := "No file on record differs, so look at other files, libraries and variables. Undo the change"
	if len(e.edited) > 0 {
		undo = fmt.Sprintf("What differs is %s. Put back what the batch ran with", strings.Join(e.edited, ", "))
	} else if len(e.newer) > 0 {
		undo = fmt.Sprintf("Modified since the batch began: %s. Undo the change", strings.Join(e.newer, ", "))
	}
	if slices.ContainsFunc(e.batch.Note().Files, func(f artifacts.File) bool { return f.Copy != "" && slices.Contains(e.edited, f.Path) }) {
		undo += ` ("archive" packs it under simulator/)`
	}
	if e.batch.Experiment.Spec.Modelled != "" {
		return fmt.Sprintf("the logs have changed: %s.\n%s, or start a new batch", e.evidence, undo)
	}
	return fmt.Sprintf("the simulator has changed: %s.\n%s, or start a new batch from this one's champion by adding --set %s to the run command",
		e.evidence, undo, shellescape.Quote("start=batch:"+e.batch.Manifest.Name))
}

func (e *ChangedError) Unwrap() error {
	return &provenance.MismatchError{Differences: []string{e.evidence}, Needed: e.batch.Manifest.Origin.Build}
}

// finding is what an examination found of a simulator that has not changed.
type finding struct {
	// noise says how it failed to repeat itself.
	noise string
	// edited holds the files that differ, though confirmed evaluations gave what is on record.
	edited    []string
	confirmed int
}

// examine holds a fresh simulator to a batch's record. It fails with a [*ChangedError] if that is another one.
func examine(ctx context.Context, b *artifacts.Batch, runner *rollout.Runner, most int) (finding, error) {
	f := finding{edited: editedFiles(b, runner.Task())}
	if len(f.edited) > 0 {
		if b.Noise() != "" {
			return f, changed(b, runner.Task(), "it is noisy, so no replay can show that an edit is harmless")
		}
		most = thorough
	} else if b.Noise() != "" {
		return f, nil
	}
	references, err := findReferences(ctx, b, runner, most)
	if err != nil {
		return f, err
	}
	var m *mismatch
	f.confirmed, m, err = compare(ctx, runner, references)
	if _, crashed := errors.AsType[*rollout.SimulatorError](err); crashed && len(f.edited) > 0 {
		return f, changed(b, runner.Task(), err.Error())
	} else if err != nil || m == nil {
		return f, err
	}
	if len(f.edited) == 0 {
		if f.noise, err = m.blameNoise(ctx, b, runner); err != nil || f.noise != "" {
			return f, err
		}
	}
	return f, changed(b, runner.Task(), m.String())
}

// mismatch is a reference that a simulator contradicted.
type mismatch struct {
	reference
	got artifacts.Outcome
}

func (m *mismatch) String() string { return m.outcome.Difference(m.got) }

// compare plays references in a fresh simulator until one is contradicted, or patience runs out.
func compare(ctx context.Context, runner *rollout.Runner, references []reference) (confirmed int, _ *mismatch, _ error) {
	fresh, began := runner.Afresh(), time.Now()
	defer fresh.Close()
	// The first few follow each other in one lane. Then groups grow, so that
	// a fast simulator fills its lanes and a slow one is not waited for.
	for len(references) > 0 && (confirmed < fewest || time.Since(began) < patience) {
		group := references[:min(len(references), max(1, confirmed/2))]
		requests := make([]evolve.Request, len(group))
		for i, r := range group {
			requests[i] = r.request
		}
		results, err := fresh.Results(ctx, requests)
		if err != nil {
			return confirmed, nil, err
		}
		for i, r := range group {
			if m, err := r.judge(ctx, fresh, artifacts.OutcomeOf(results[i])); m != nil || err != nil {
				return confirmed + i, m, err
			}
		}
		confirmed, references = confirmed+len(group), references[len(group):]
	}
	return confirmed, nil, nil
}

// judge returns nil if the reference is confirmed.
func (r reference) judge(ctx context.Context, runner *rollout.Runner, got artifacts.Outcome) (*mismatch, error) {
	if r.rebuild != nil && r.outcome.Difference(got) != "" {
		request, err := r.rebuild(ctx)
		if err == nil && !artifacts.Same(request, r.request) {
			r.request = request
			got, err = play(ctx, runner, request)
		}
		if err != nil {
			return nil, err
		}
	}
	if r.outcome.Difference(got) == "" {
		return nil, nil
	}
	return &mismatch{r, got}, nil
}

// blameNoise returns how the simulator, as it is now, fails to repeat itself, if that can explain the mismatch.
func (m *mismatch) blameNoise(ctx context.Context, b *artifacts.Batch, runner *rollout.Runner) (string, error) {
	fresh := runner.Afresh()
	again, err := play(ctx, fresh, m.request)
	_ = fresh.Close() // Its result is in.
	noise := m.got.Difference(again)
	switch {
	case err != nil || m.pristine && m.outcome.Difference(again) != "":
		return "", err
	case noise != "":
		return noise, nil
	}
	return findNoise(ctx, b, runner)
}

// findNoise plays logged evaluations in one simulator, forward and then backward, and says how two
// runs of one differed, or "". That shows rare noise, and state that only some episodes leave behind.
func findNoise(ctx context.Context, b *artifacts.Batch, runner *rollout.Runner) (string, error) {
	references, err := findReferences(ctx, b, runner, thorough)
	if err != nil {
		return "", err
	}
	worn, began := runner.Afresh(), time.Now()
	defer worn.Close()
	var forward []artifacts.Outcome
	for i := 0; i < len(references) && (i < fewest || time.Since(began) < patience); i++ {
		got, err := play(ctx, worn, references[i].request)
		if err != nil {
			return "", err
		}
		forward = append(forward, got)
	}
	for i, first := range slices.Backward(forward) {
		second, err := play(ctx, worn, references[i].request)
		if err != nil {
			return "", err
		} else if noise := first.Difference(second); noise != "" {
			return noise, nil
		}
	}
	return "", nil
}

// checkSameFiles keeps a cluster's workers on one version, as two that agree so far may part later.
func checkSameFiles(b *artifacts.Batch, task envs.Task) error {
	change := changed(b, task, "all workers need the files that the batch was last run or resumed with")
	if kind, _ := catalogue.Find(b.Experiment.Task.Name); len(change.edited) == 0 || kind.Vouches && len(task.Spec().Software) > 0 {
		return nil
	}
	return change
}

// vet examines the simulator, records what it finds, and tells the user of it.
func vet(ctx context.Context, b *artifacts.Batch, runner *rollout.Runner, most int, warn func(string)) error {
	task := runner.Task()
	for round := 1; ; round++ {
		before := stampsOf(b, task)
		f, err := examine(ctx, b, runner, most)
		switch {
		case err != nil:
			return err
		case f.noise != "":
			return recordNoise(ctx, b, f.noise, warn)
		case len(f.edited) == 0:
			return nil
		}
		// A file that changes during each of three examinations is the simulator's output.
		if touched := stampsOf(b, task).touchedSince(before); len(touched) == 0 || round == 3 {
			warn(fmt.Sprintf("%s changed, but %d evaluations on record gave the same results again, so the batch goes on", strings.Join(f.edited, ", "), f.confirmed))
			return RecordFiles(ctx, b, task, touched...)
		}
	}
}

func recordNoise(ctx context.Context, b *artifacts.Batch, noise string, warn func(string)) error {
	warn(NoiseWarning(noise))
	return b.AddNote(ctx, func(n *artifacts.Note) { n.Noise = cmp.Or(n.Noise, noise) })
}

// NoiseWarning says what follows from a difference between two runs of one episode.
func NoiseWarning(difference string) string {
	return fmt.Sprintf("the simulator does not repeat itself: %s. The batch is recorded as noisy: "+
		"the first stored result of an episode stands, and another run will have another digest", difference)
}

// Explain is for a replay that did not reproduce. It fails with a [*ChangedError] if a file of the
// simulator differs, and makes this process take the batch for noisy if the simulator proves to be.
func Explain(ctx context.Context, b *artifacts.Batch, runner *rollout.Runner, problem error) error {
	if change := changed(b, runner.Task(), problem.Error()); len(change.edited) > 0 {
		return change
	}
	noise, err := findNoise(ctx, b, runner)
	if noise != "" {
		b.AssumeNoise(noise)
	}
	return err
}
