package acceptance

import (
	"fmt"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
)

// Kind says what a figure measures.
type Kind string

// The kinds. In all but the score, less is better.
const (
	Score     Kind = "score"
	Offset    Kind = "offset"
	Overshoot Kind = "overshoot"
	Settling  Kind = "settling"
	// Unsettled is 1 for an episode that did not settle, and else 0.
	Unsettled    Kind = "unsettled"
	ActionTravel Kind = "travel"
)

// Figure is a number that each episode has.
type Figure struct {
	Kind Kind
	// Of names the measurement or the action, and is empty for the score.
	Of string
}

// String is the name of the figure's column.
func (f Figure) String() string {
	if f.Kind == Score {
		return string(Score)
	}
	return string(f.Kind) + "." + f.Of
}

// Gauge measures episodes.
type Gauge struct {
	Loops []experiment.Loop
	// Bands holds, by measurement, the error that counts as settled, where the default will not do.
	Bands map[string]float64
	// Names has a name or else a number for every value.
	envs.Names
}

// NewGauge returns the gauge for a task.
func NewGauge(spec envs.Spec, setPoints experiment.SetPoints, bands map[string]float64) Gauge {
	return Gauge{setPoints.Loops(), bands, spec.Names.OrNumbers(spec.Observations, spec.Actions.Size())}
}

// Band says which error counts as settled.
func (g Gauge) Band(loop experiment.Loop) string {
	if band, ok := g.Bands[loop.Measurement]; ok {
		return fmt.Sprintf("±%g", band)
	}
	return fmt.Sprintf("%g%% of the episode's largest step", 100*bandShare)
}

// NeedsTraces says that there are figures besides the score.
func (g Gauge) NeedsTraces() bool { return len(g.Loops) > 0 }

// Figures lists them, the score first.
func (g Gauge) Figures() []Figure {
	figures := []Figure{{Kind: Score}}
	if !g.NeedsTraces() {
		return figures
	}
	for _, loop := range g.Loops {
		for _, kind := range []Kind{Offset, Overshoot, Settling, Unsettled} {
			figures = append(figures, Figure{kind, loop.Measurement})
		}
	}
	for _, action := range g.Actions {
		figures = append(figures, Figure{ActionTravel, action})
	}
	return figures
}

// Values holds an episode's figures. One that failed has none, and a loop without a hold has none.
type Values map[Figure]float64

// Measure fails if the trace lacks a measurement or a set point.
func (g Gauge) Measure(result evolve.Result) (Values, error) {
	if evolve.Failed(result) {
		return nil, nil
	}
	values := Values{{Kind: Score}: result.Fitness}
	if !g.NeedsTraces() {
		return values, nil
	}
	for _, loop := range g.Loops {
		measured, wanted, err := loop.In(result.Trace)
		if err != nil {
			return nil, err
		}
		if r, ok := Respond(measured, wanted, g.Bands[loop.Measurement]); ok {
			unsettled := map[bool]float64{true: 1}[r.Unsettled]
			for kind, x := range map[Kind]float64{Offset: r.Offset, Overshoot: r.Overshoot, Settling: float64(r.Settling), Unsettled: unsettled} {
				values[Figure{kind, loop.Measurement}] = x
			}
		}
	}
	for i, action := range result.Trace.Actions {
		if travel := Travel(action.Values); !math.IsNaN(travel) {
			values[Figure{ActionTravel, g.Actions[i]}] = travel
		}
	}
	return values, nil
}
