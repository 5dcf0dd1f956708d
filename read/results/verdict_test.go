package results

import (
	"testing"

	"github.com/evolane/evolane/algorithms/logbook"
)

func TestRising(t *testing.T) {
	for want, curves := range map[bool][][]float64{
		true:  {{0, 1, 2, 3, 4, 5}, {-100, -10, -9, -9, -9, -5}},
		false: {{0, 5, 5, 5, 5, 5}, {-1000, -10, -9, -9, -9, -5}, {0, 3, 5, 5, 4, 4}},
	} {
		for _, bests := range curves {
			var curve []logbook.Row
			for i, best := range bests {
				curve = append(curve, logbook.Row{Progress: logbook.Progress{Evaluations: i + 1, Steps: 10 * (i + 1), Champion: i + 1, Best: best}})
			}
			if *Rising(curve) != want {
				t.Errorf("Rising(%v) is not %t", bests, want)
			}
		}
	}
}

func TestARisingMeanCountsWhereLuckHidesItInTheBest(t *testing.T) {
	for slope, want := range map[float64]bool{0: false, 1: true} {
		var curve []logbook.Row
		for i := range 30 {
			curve = append(curve, logbook.Row{Progress: logbook.Progress{Evaluations: i + 1, Champion: 1, Best: 50}, MeanFitness: slope*float64(i) + float64(i%4)})
		}
		if *Rising(curve) != want {
			t.Errorf("with the slope %v, rising is not %t", slope, want)
		}
	}
}

func TestOneRowShowsNoTrend(t *testing.T) {
	if got := Rising([]logbook.Row{{Progress: logbook.Progress{Evaluations: 1, Steps: 10, Champion: 1}}}); got != nil {
		t.Errorf("rising is %t", *got)
	}
}
