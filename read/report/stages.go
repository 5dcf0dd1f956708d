package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// stageFigure spells what the task says of a stage, such as "10 cm".
func (b *builder) stageFigure(index int) string {
	return strings.TrimSpace(inFull(b.StageFigure(index)) + " " + b.StageUnit)
}

func (b *builder) stageName(index int) string {
	return fmt.Sprintf("%s, stage %d of %d", b.stageFigure(index), index+1, len(b.Spec.Stages))
}

func (b *builder) stageQuantity() quantity {
	return quantity{
		name: "stages", subject: "Stage", axis: b.axisOf(b.StageMeasure()),
		of: func(r *logbook.Row) float64 { return b.StageFigure(r.Stage) },
	}
}

func atStage(trials []*study.Trial, stage int) []*study.Trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t *study.Trial) bool { return t.Stage() != stage })
}

func (b *builder) stageVerdict(c study.Comparison) string {
	ranked, last := c.Ranked(), len(b.Spec.Stages)-1
	arrived := 0
	for _, s := range ranked {
		arrived += len(atStage(s.Group.Finished, last))
	}
	ending := "None"
	if arrived > 0 {
		ending = plural.Count(arrived, "trial")
	}
	ending += fmt.Sprintf(" reached %s, the last stage.", b.stageFigure(last))
	top := ranked[0].Group
	middle := b.stageName(study.Stages(top.Finished)[len(top.Finished)/2])
	if !b.MixesStages() {
		return fmt.Sprintf("Every finished trial is at %s, and its scores are from there. %s", middle, ending)
	}
	if len(ranked) == 1 {
		return fmt.Sprintf("Stage: the median trial is at %s. %s", middle, ending)
	}
	return sentences(fmt.Sprintf("Stage: %s %s, with its median trial at %s.", top.Label, lead(ranked), middle), ending, significance(c))
}

// stageTable has the scores stage by stage, which is the only way that they compare.
func (b *builder) stageTable() Table {
	t := Table{
		Name: "by-stage", Title: "Scores at each stage", naming: 2,
		Note: "Mean ± sd of the finished trials that are at the stage. A later stage is harder, so only rows of one stage compare.",
	}
	if !b.Staged() {
		return t
	}
	for stage := range slices.Backward(b.Spec.Stages) {
		for _, g := range b.Groups {
			trials := atStage(g.Finished, stage)
			if len(trials) == 0 {
				continue
			}
			name := numberCell("Stage", "stage", new(b.StageFigure(stage)), func(float64) string { return b.stageName(stage) })
			row := append(b.groupCells(g, false), name, countCell("Trials", "trials", len(trials)))
			for _, c := range b.comparisons {
				if scores := c.Scores(trials); c.Key == study.Best || c.Key == study.HeldOut {
					row = append(row, meanCell(capital(c.Name), c.Key, scores, chart.Alike(3, scores...)))
				}
			}
			if b.Spec.Rate != "" {
				row = append(row, meanCell(b.rateName()+", %", b.Spec.Rate+"_percent", percentsOf(trials), chart.Fixed(1)))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}
