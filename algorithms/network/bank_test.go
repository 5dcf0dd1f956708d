package network

import (
	"math"
	"testing"

	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func TestBankHasTheBitsOfNetworks(t *testing.T) {
	for _, backend := range lanes.Available() {
		restore, err := lanes.Use(backend)
		if err != nil {
			t.Fatal(err)
		}
		for _, laneCount := range []int{1, 8, 11, 32} {
			churn(t, backend, laneCount)
		}
		restore()
	}
}

// churn keeps replacing, emptying and resetting lanes of mixed wirings, and
// fills the empty ones with NaN.
func churn(t *testing.T, backend string, laneCount int) {
	const inputs, outputs = 3, 2
	random := rng.Key(laneCount).Stream()
	bank, alone := NewBank(laneCount, inputs, outputs), make([]*Network, laneCount)
	observations, compared := make([]float64, inputs*laneCount), 0
	for step := range 400 {
		want := make([][]float64, laneCount)
		for lane := range laneCount {
			switch draw := random.Float(); {
			case draw < 0.1:
				g := genometest.Random(rng.Key(random.Uint64()), genometest.Wirings[random.Intn(len(genometest.Wirings))], inputs, outputs+random.Intn(2))
				bank.Load(lane, g)
				alone[lane] = New(g)
			case draw < 0.13:
				bank.Load(lane, nil)
				alone[lane] = nil
			case draw < 0.16 && alone[lane] != nil:
				bank.Reset(lane)
				alone[lane].Reset()
			}
			observation := []float64{math.NaN(), math.Inf(1), math.NaN()}
			if alone[lane] != nil {
				observation = []float64{random.Normal(), random.Normal(), []float64{1, 0, -1, 300, -Limit}[random.Intn(5)]}
				want[lane] = alone[lane].Step(observation)[:outputs]
			}
			for i, x := range observation {
				observations[i*laneCount+lane] = x
			}
		}
		got := bank.Step(observations)
		for lane := range want {
			for i, y := range want[lane] {
				if compared++; math.Float64bits(got[i*laneCount+lane]) != math.Float64bits(y) {
					t.Fatalf("%s, step %d, lane %d of %d: output %d is %v, want %v", backend, step, lane, laneCount, i, got[i*laneCount+lane], y)
				}
			}
		}
	}
	if compared == 0 {
		t.Fatal("nothing was compared")
	}
	for _, u := range bank.vectors {
		if rowCount := len(u.state.users); rowCount > 2*lanes.Width*15+1+inputs {
			t.Errorf("a union holds %d rows of state for networks of at most 15 nodes", rowCount)
		}
	}
}
