package logs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dynamics"
	"github.com/evolane/evolane/algorithms/parts/experience"
	"github.com/evolane/evolane/algorithms/strategies/samodel"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/text/plural"
)

const (
	leastSteps = 500
	// Of an action's moves, a share of leastFree must be its own, and as much as leastMoves of the usual size.
	leastFree, leastMoves = 0.003, 30
	// Their effect must have so many standard errors.
	leastEffect = 5
	// The model is tested on the last games, which hold up to one in unseenPart of the steps. It looks farAhead beyond a dead time.
	unseenPart, farAhead = 4, 5

	remedy = "Add logs in which the set point changes, or in which the action is stepped by hand"
)

func checkAmount(games []segment, rows int) error {
	if n := steps(games); n < leastSteps || len(games) < 2 {
		return fmt.Errorf("the logs are too short: their %s make %s in runs of %d or more, and a model needs %d, and twice max_steps",
			plural.Count(rows, "row"), plural.Count(n, "step"), shortest, leastSteps)
	}
	return nil
}

// fit learns from the first games, and returns the world of all.
func (t *Task) fit(ctx context.Context, games int) (*dynamics.World, error) {
	layout := experience.Layout{Observations: t.spec.Observations, Actions: action.SpaceOf(t.spec.Actions), Robust: true, Limits: len(t.spec.Limits)}
	buffer := &experience.Buffer{Layout: layout}
	buffer.Add(t.episodes[:games])
	var model dynamics.Model
	w, err := model.Fit(ctx, buffer, samodel.Fitting(t.learned(), steps(t.games[:games]), rng.Key(0).For("logs")))
	if err == nil && games < len(t.games) {
		buffer.Add(t.episodes[games:])
		w = model.World(buffer, t.learned())
	}
	return w, err
}

// assess tests a model on the end of the logs, and returns what a reader of the task's scores must know.
func (t *Task) assess(ctx context.Context, rows int) (string, error) {
	seen := len(t.games) - 1
	for seen > 1 && steps(t.games[seen-1:]) <= steps(t.games)/unseenPart {
		seen--
	}
	w, err := t.fit(ctx, seen)
	if err == nil {
		err = t.checkEvidence(w)
	}
	if err != nil {
		return "", err
	}
	misses, err := t.misses(w, seen)
	return fmt.Sprintf("These scores are a model's: the controller has not run on the plant. The model is fitted to %s from the logs' %s, "+
		"and the baseline is what the logs did. Fitted without the last %s, it missed there, on average, %s.%s",
		plural.Count(steps(t.games), "step"), plural.Count(rows, "row"), plural.Count(steps(t.games[seen:]), "step"), misses, t.constants()), err
}

func (t *Task) checkEvidence(w *dynamics.World) error {
	for i, e := range w.Evidence() {
		switch name := t.spec.Names.Actions[i]; {
		case e.Free < max(leastFree, leastMoves/float64(steps(t.games))):
			return fmt.Errorf("the logs cannot show what %s does: its moves follow from the observation and any other action, as under a controller whose set point stays put. "+
				"%s. A set point that the reward does not use is taken for a load: leave it out of observation", name, remedy)
		case e.Effect < leastEffect:
			return fmt.Errorf("the logs cannot show what %s does: nothing in the observation clearly answers its moves. Check the columns, and raise step if the plant is slow. %s", name, remedy)
		}
	}
	return nil
}

// misses describes the model's errors on the games from one on, for each observation that moves and is rewarded.
func (t *Task) misses(w *dynamics.World, unseen int) (string, error) {
	ahead := w.Delay() + farAhead
	near, far := w.Accuracy(unseen, 1), w.Accuracy(unseen, ahead)
	var misses []string
	for i, name := range t.spec.Names.Observations {
		switch {
		case w.Held[i] || !slices.Contains(t.sheet.Reads(), i):
		case far == nil:
			return "", fmt.Errorf("the last runs of the logs are too short to test a model on: one needs %d steps", w.Delay()+ahead)
		case near[i].Model > near[i].Unchanged && far[i].Model > far[i].Unchanged:
			return "", fmt.Errorf("a model of the earlier logs does not hold in their last %d steps: a step ahead it misses %s by %.3g, and expecting no change by only %.3g. "+
				"Leave out times in which the plant was different, or add what moves it to observation", steps(t.games[unseen:]), name, near[i].Model, near[i].Unchanged)
		default:
			misses = append(misses, fmt.Sprintf("%s by %.3g a step ahead and by %.3g at %d steps (expecting no change: %.3g and %.3g)",
				name, near[i].Model, far[i].Model, ahead, near[i].Unchanged, far[i].Unchanged))
		}
	}
	if misses == nil {
		return "", evolve.Refuse("reward", "neither it nor a definition reads a measurement that moves from step to step, so there is nothing to control")
	}
	return strings.Join(misses, "; "), nil
}

// constants names the observations from which a controller can learn nothing.
func (t *Task) constants() (text string) {
	for i, name := range t.spec.Names.Observations {
		if low, high := t.reach(i); low == high {
			text += fmt.Sprintf(" The logs have %s only at %g, so the controller ignores it.", name, low)
		}
	}
	return text
}
