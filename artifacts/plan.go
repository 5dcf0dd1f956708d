package artifacts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/evolane/evolane/experiment"
)

// Applied returns an experiment as if it had been run with the plan from the start.
func (p Plan) Applied(e experiment.Experiment) experiment.Experiment {
	if e.Trials, e.Stop = p.Trials, p.Stop; p.HeldOut != 0 {
		e.HeldOut, e.HeldOutShare = p.HeldOut, 0
	}
	return e
}

// InPlan says whether a plan has a trial.
func (b *Batch) InPlan(plan Plan, id TrialID) bool {
	return id.Variant >= 0 && id.Variant < len(b.Experiment.Variants) && id.Number >= 1 && id.Number <= plan.Trials
}

// Compare orders trials variant by variant.
func (id TrialID) Compare(other TrialID) int {
	return cmp.Or(cmp.Compare(id.Variant, other.Variant), cmp.Compare(id.Number, other.Number))
}

// BegunTrials is [Batch.Trials] without those that wait, and costs nothing for them.
func (b *Batch) BegunTrials(ctx context.Context, plan Plan) ([]TrialID, error) {
	begun, err := b.Begun(ctx)
	var ids []TrialID
	for name := range begun {
		var id TrialID
		if _, err := fmt.Sscanf(name, "%d-%d", &id.Variant, &id.Number); err == nil && id.String() == name && b.InPlan(plan, id) {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, TrialID.Compare)
	return ids, err
}
