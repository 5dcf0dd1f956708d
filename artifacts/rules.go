package artifacts

import (
	"time"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/heldout"
)

// Besides its algorithm's phases, a trial has these.
const (
	PhaseFinal   strategy.Phase = "final"
	PhaseHeldOut strategy.Phase = "held-out"
	PhaseDone    strategy.Phase = "done"
)

// Under returns the batch's experiment under a plan.
func (b *Batch) Under(plan Plan) experiment.Experiment {
	e := plan.Applied(b.Experiment)
	e.Outside = b.HasOutsideSimulator() // Older experiments do not say.
	return e
}

// Position returns where a trial stands at a head.
func (b *Batch) Position(id TrialID, head Head) experiment.Position {
	if head.Usage.Search == 0 {
		head.Usage = b.UsageOfOneRun(id, head, head.HeldOut != nil && head.HeldOut.Recordings != "")
	}
	return experiment.Position{Variant: id.Variant, Progress: head.Progress, Phase: head.Phase, AtRow: head.AtRow, Usage: head.Usage}
}

// UsageOfOneRun works out the usage of a head that has none on record, with or without the most that rivals would play.
func (b *Batch) UsageOfOneRun(id TrialID, head Head, rivals bool) experiment.Usage {
	u := experiment.Usage{Search: head.Progress.Evaluations * b.Experiment.Variants[id.Variant].Settings.Episodes}
	if head.Final != nil {
		u.Final = head.Final.Episodes
	}
	if head.HeldOut != nil {
		u.HeldOut, u.Endings = head.HeldOut.Episodes, 1
	}
	if rivals {
		u.Rivals = map[evolve.FixedPolicy]int{}
		for _, rival := range heldout.Rivals {
			_, u.Rivals[rival] = b.Experiment.RivalEpisodes(rival, u.HeldOut, head.Progress.Evaluations)
		}
	}
	return u
}

// Done says whether a plan asks no more of a trial.
func (b *Batch) Done(plan Plan, id TrialID, head Head) bool {
	return b.Next(plan, id, head) == PhaseDone
}

// Next returns what a trial has to do at a head.
func (b *Batch) Next(plan Plan, id TrialID, head Head) strategy.Phase {
	e, at := b.Under(plan), b.Position(id, head)
	timedOut := !head.Deadline.IsZero() && head.Deadline.Equal(plan.Deadline)
	tested := head.HeldOut != nil && (plan.HeldOut == 0 || head.HeldOut.Episodes == plan.HeldOut || head.Progress.Champion == 0)
	switch {
	case tested && (timedOut || e.Spent(at) || e.Confirms(at, head.HeldOut.Look)):
		return PhaseDone
	case !e.Spent(at) && (!head.AtRow || !plan.IsLate()) && (tested || !e.LookIsDue(at)):
		return head.Phase
	case e.Final > 0 && head.Final == nil:
		return PhaseFinal
	}
	return PhaseHeldOut
}

// IsLate says that the plan's deadline has passed.
func (p Plan) IsLate() bool { return !p.Deadline.IsZero() && time.Now().After(p.Deadline) }
