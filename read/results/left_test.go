package results

import (
	"testing"
	"time"

	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
)

func TestTimeLeftCoversEachVariantAndTheEnding(t *testing.T) {
	began := time.Unix(1e9, 0)
	trial := func(variant, evaluations int, seconds, at float64) Trial {
		return Trial{ID: artifacts.TrialID{Variant: variant, Number: 1}, Head: artifacts.Head{
			Progress: logbook.Progress{Evaluations: evaluations}, Usage: experiment.Usage{Search: evaluations}, Seconds: seconds, Pace: 2, Time: began.Add(duration(at)),
		}}
	}
	quick, ending := trial(0, 100, 200, 200), trial(1, 100, 1000, 1200)
	quick.Done, ending.next = true, artifacts.PhaseHeldOut
	b := &Batch{Experiment: experiment.Experiment{
		Variants: make([]experiment.Variant, 2), Trials: 1, HeldOut: 50, Stop: experiment.Stop{Evaluations: 100}, Spec: envs.Spec{MaxSteps: 10},
	}}
	for _, c := range []struct {
		slow      Trial
		now, want float64
	}{{trial(1, 10, 100, 300), 300, 900 + 100}, {ending, 1200, 100}, {ending, 1260, 40}} {
		b.Trials = []Trial{quick, c.slow}
		if left, known := b.Left(Mark{Time: began}, began.Add(duration(c.now))); !known || left.Round(time.Second) != duration(c.want) {
			t.Errorf("after %v s, %v are left, want %v s", c.now, left, c.want)
		}
	}
}

func TestAFinishedTrialIsBetterThanALuckyUnfinishedOne(t *testing.T) {
	trial := func(best float64, test *artifacts.HeldOut) Trial {
		return Trial{Done: test != nil, Head: artifacts.Head{Progress: logbook.Progress{Champion: 1, Best: best}, HeldOut: test}}
	}
	got, _ := Best([]Trial{
		trial(9, nil), trial(8, &artifacts.HeldOut{Episodes: 10, Mean: 1}), trial(7, &artifacts.HeldOut{Episodes: 10, Failures: 1, Mean: 5}),
		trial(6, &artifacts.HeldOut{Episodes: 10, Mean: 2}),
	})
	if got.Head.Progress.Best != 6 {
		t.Errorf("the best is %+v", got.Head)
	}
}
