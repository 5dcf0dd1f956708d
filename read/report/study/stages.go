package study

import (
	"context"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/read/results"
)

// Open returns a batch's task as the batch ran it, or nil if opening it would start a program.
func Open(ctx context.Context, b *results.Batch) (envs.Task, error) {
	e := b.Experiment
	if catalogue.StartsProgram(e) {
		return nil, nil
	}
	task, err := catalogue.OpenTask(ctx, e.Task, catalogue.Access{})
	if revised, ok := task.(envs.Revised); ok {
		task = revised.As(e.Spec)
	}
	return task, err
}

// Staged says that the task has a curriculum.
func (t *Task) Staged() bool { return len(t.Spec.Stages) > 1 }

func (t *Task) findStageUnit(ctx context.Context) {
	if t.Staged() {
		task, _ := Open(ctx, t.Batches[0]) // Without it, the figures have no unit.
		if staged, ok := envs.As[envs.Staged](task); ok {
			t.StageUnit = staged.StageUnit()
		}
	}
}

// StageFigure returns the figure that the task gives to a stage of its curriculum.
func (t *Task) StageFigure(index int) float64 {
	return t.Spec.Stages[max(0, min(index, len(t.Spec.Stages)-1))]
}

// Stage returns the index of the trial's stage at the cut.
func (t *Trial) Stage() int {
	switch {
	case t.AtCut.Done:
		return t.AtCut.Head.Progress.Stage
	case len(t.Curve) > 0:
		return t.Curve[len(t.Curve)-1].Stage
	}
	return 0
}

// Stages returns those of some trials at the cut, in order.
func Stages(trials []*Trial) (stages []int) {
	for _, t := range trials {
		stages = append(stages, t.Stage())
	}
	slices.Sort(stages)
	return stages
}
