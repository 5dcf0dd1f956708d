package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/read/report/chart"
	"github.com/evolane/evolane/read/report/study"
)

// achievedRate is the success at the curriculum's last stage that Akaike et al. count as achieving the task.
const achievedRate = 0.8

func each(trials []*study.Trial, of func(*study.Trial) float64) []float64 {
	values := make([]float64, len(trials))
	for i, t := range trials {
		values[i] = of(t)
	}
	return values
}

// ended returns the trials of a group that had their final and their test at the cut.
func ended(g *study.Group) []*study.Trial {
	return slices.DeleteFunc(slices.Clone(g.Finished), func(t *study.Trial) bool { return !t.AtCut.Done })
}

// akaikeTable has the figures that Akaike et al. give, for a task that has a rate, as theirs do.
func (b *builder) akaikeTable() Table {
	t := Table{
		Name: "akaike", Title: "Akaike et al.'s figures",
		Note: "Mean ± sd of the finished trials. Sizes are those of the controller handed over, the rate is over its held-out episodes, and species are those of the last generation. Seconds depend on the machine.",
	}
	if b.Spec.Rate == "" {
		return t
	}
	last, where := max(0, len(b.Spec.Stages)-1), ""
	if b.Staged() {
		where = " at " + b.stageFigure(last)
		t.Note += " The rate is that of the trials that got to the last stage, and Achieved counts those of them with 80% or more."
	}
	tenths := chart.Fixed(1)
	for _, g := range b.Groups {
		trials := ended(g)
		if len(trials) == 0 {
			continue
		}
		arrived := atStage(trials, last)
		percents := percentsOf(arrived)
		row := slices.Concat(b.groupCells(g, false), trialCells(g, len(trials)), []Cell{
			meanCell("Links", "links", each(trials, func(t *study.Trial) float64 { _, links := t.AtCut.Head.ControllerSize(); return float64(links) }), whole),
		})
		rate := meanCell(b.rateName()+where+", %", b.Spec.Rate+"_percent", percents, tenths)
		if b.Staged() {
			achieved := slices.DeleteFunc(percents, func(percent float64) bool { return percent < 100*achievedRate-1e-7 })
			row = append(row, countCell("Trials"+where, "at_last_stage", len(arrived)), rate, countCell("Achieved", "achieved", len(achieved)))
		} else {
			row = append(row, rate)
		}
		// A trial that was tested anew at an earlier budget has no time.
		seconds := slices.DeleteFunc(each(trials, func(t *study.Trial) float64 { return t.AtCut.Head.Seconds }), func(s float64) bool { return s == 0 })
		t.Rows = append(t.Rows, append(row,
			meanCell("Species", "species", each(study.Scored(trials), func(t *study.Trial) float64 { return float64(t.Curve[len(t.Curve)-1].Species) }), tenths),
			meanCell("Task steps, millions", "million_steps", each(trials, func(t *study.Trial) float64 { return float64(t.AtCut.Head.Progress.Steps) / 1e6 }), chart.Fixed(2)),
			meanCell("Seconds", "seconds", seconds, tenths),
		))
	}
	return t
}

func (b *builder) rateName() string { return capital(strings.ReplaceAll(b.Spec.Rate, "_", " ")) }

func percentsOf(trials []*study.Trial) (percents []float64) {
	for _, t := range trials {
		if rate := t.Rate(); rate != nil {
			percents = append(percents, 100**rate)
		}
	}
	return percents
}

// costTable keeps what the search spent apart from what choosing and testing its controller did.
func (b *builder) costTable() Table {
	t := Table{
		Name: "cost", Title: "What a trial cost",
		Note: "Mean ± sd of the finished trials, each from its start to its end. The final is the race among a trial's candidates that chooses its controller. " +
			"Neither it nor the held-out episodes count towards the budget.",
	}
	for _, g := range b.Groups {
		done := slices.DeleteFunc(slices.Clone(g.Finished), func(t *study.Trial) bool { return !t.Done })
		cell := func(column, key string, of func(artifacts.Head) int) Cell {
			return meanCell(column, key, each(done, func(t *study.Trial) float64 { return float64(of(t.Head)) }), whole)
		}
		if len(done) > 0 {
			t.Rows = append(t.Rows, slices.Concat(b.groupCells(g, false), trialCells(g, len(done)), []Cell{
				cell("Search, evaluations", "evaluations", func(h artifacts.Head) int { return h.Progress.Evaluations }),
				cell("Search, steps", "steps", func(h artifacts.Head) int { return h.Progress.Steps }),
				cell("Final, episodes", "final_episodes", func(h artifacts.Head) int { return finalOf(h).Episodes }),
				cell("Final, steps", "final_steps", func(h artifacts.Head) int { return finalOf(h).Steps }),
				cell("Held-out episodes", "held_out_episodes", func(h artifacts.Head) int { return h.HeldOut.Episodes }),
			}))
		}
	}
	return t
}

func finalOf(h artifacts.Head) *artifacts.Final { return cmp.Or(h.Final, &artifacts.Final{}) }

func (b *builder) trialsPart() Part {
	p := Part{Title: "Trials"}
	t := Table{
		Name: "trials", Title: "Each trial, with its digest", Folded: true, naming: 3,
		Note: "Scores are those within " + b.spent(b.Span()) + ". The counts, the controller's size and the digest are from where the trial ended or stands.",
	}
	if len(b.Trials()) > mostShownRows {
		t.Note += " The page has the first " + plural.Count(mostShownRows, "trial") + ", and the files have all."
	}
	spellings := make([]func(float64) string, len(b.comparisons))
	for i, c := range b.comparisons {
		if spellings[i] = spelling(c); len(c.Samples) == 0 {
			spellings[i] = func(x float64) string { return chart.Number(x, 4) }
		}
	}
	for _, g := range b.Groups {
		for _, trial := range g.Trials {
			progress := trial.Head.Progress
			row := append(b.groupCells(g, false),
				textCell("Batch", "batch", trial.Batch.Name), textCell("", "seed", strconv.FormatUint(trial.Batch.Experiment.Seed, 10)),
				countCell("Trial", "trial", trial.ID.Number), truthCell("Finished", "done", trial.Done),
				countCell("Evaluations", "evaluations_made", progress.Evaluations), countCell(when(b.Unit == study.Steps, "Steps"), "steps", progress.Steps),
				countCell("", "failures", progress.Failures), countCell("", "final_episodes", finalOf(trial.Head).Episodes), countCell("", "final_steps", finalOf(trial.Head).Steps))
			for i, c := range b.comparisons {
				row = append(row, numberCell(capital(c.Name), c.Key, c.Of(trial), spellings[i]))
			}
			digest := textCell("Digest", "digest", progress.Digest)
			digest.Text = progress.Digest[:min(12, len(progress.Digest))]
			nodes, links := trial.Head.ControllerSize()
			t.Rows = append(t.Rows, append(row, countCell("Nodes", "nodes", nodes), countCell("Links", "links", links), digest))
		}
	}
	b.tabulate(&p, t)
	return p
}
