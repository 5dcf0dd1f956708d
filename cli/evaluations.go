package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
)

// writeEvaluations prints a row for each true evaluation, up to a budget unless that is 0.
func writeEvaluations(ctx context.Context, w io.Writer, b *results.Batch, budget int, format table.Format) error {
	identities := identity(b.Experiment, format)
	all := tabulate(identities, nil)
	all.Columns = append(all.Columns, "evaluation", "phase", "seed", "parent", "other_parent", "predicted", "fitness", "steps", "failed")
	limited := len(b.Experiment.Spec.Limits) > 0
	if limited {
		all.Columns = append(all.Columns, "violations", "rescues")
	}
	for i := range b.Trials {
		log, err := b.Log(ctx, b.Trials[i])
		if err != nil {
			return err
		}
		who := tabulate(identities, []point{{Trial: &b.Trials[i]}}).Rows[0]
		for _, step := range log {
			phase := any(string(step.Phase))
			for _, e := range step.Entries {
				// A curriculum's test has no number.
				if e.Number > 0 && (budget == 0 || e.Number <= budget) {
					row := appendEvaluation(append(make([]any, 0, len(all.Columns)), who...), phase, e)
					if limited {
						safety := cmp.Or(e.Safety, &evolve.Safety{})
						row = append(row, safety.Violations, safety.Rescues)
					}
					all.Add(row...)
				}
			}
		}
	}
	return all.Write(w, format)
}

func appendEvaluation(row []any, phase any, e artifacts.Entry) []any {
	var fitness any
	if !e.Failure() {
		fitness = e.Fitness
	}
	return append(row, e.Number, phase, e.Seed, unlessZero(e.Parents[0]), unlessZero(e.Parents[1]), unlessZero(e.Predicted), fitness, e.Steps, e.Failure())
}

func unlessZero[T int | float64](x T) any {
	if x == 0 {
		return nil
	}
	return x
}
