package control

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/envs"
)

func TestRangesCoverWhatTrainingDrew(t *testing.T) {
	// An even draw from 305 to 330, of which one episode showed 320; a wider episode; an input that is not read; and one that was always 0.
	scaling := &genome.Scaling{Shift: []float64{317.5, 0, 0, 0}, Scale: []float64{math.Sqrt(12) / 25, 1, 0, 1}}
	got := TrainedOn(envs.Ranges{Low: []float64{320, -5, 1, 0}, High: []float64{320, 9, 2, 0}}, scaling)
	for i, want := range [][2]float64{{305, 330}, {-5, 9}, {1, 2}, {0, 0}} {
		if math.Abs(got.Low[i]-want[0]) > 1e-9 || math.Abs(got.High[i]-want[1]) > 1e-9 {
			t.Errorf("input %d has the range %v to %v, want %v", i, got.Low[i], got.High[i], want)
		}
	}
}

func TestRangesInJSON(t *testing.T) {
	const file = `{"format": "evolane-network", "version": 1, "wiring": "feed-forward", "inputs": 1, "outputs": 1,
		"actions": {"low": [0], "high": [1]}, "nodes": [{"id": 1, "bias": 0}], "links": [], "ranges": RANGES}`
	read := func(ranges string) (Controller, error) {
		return Read([]byte(strings.Replace(file, "RANGES", ranges, 1)))
	}
	c, err := read(`{"low": [290], "high": [300], "margin": 0.5}`)
	if err != nil {
		t.Fatal(err)
	}
	written, _ := json.Marshal(c)
	if again, err := Read(written); err != nil || !reflect.DeepEqual(again.Trained.Accepted(), &envs.Ranges{Low: []float64{285}, High: []float64{305}}) {
		t.Errorf("%s gives %+v, %v", written, again.Trained, err)
	}
	for _, wrong := range []string{`{}`, `{"low": [1], "high": [0]}`, `{"low": [0], "high": [1e101]}`, `{"low": [0], "high": [1], "margin": -1}`} {
		if _, err := read(wrong); err == nil || !strings.Contains(err.Error(), "range") {
			t.Errorf("%s: %v", wrong, err)
		}
	}
}
