package sadneat

import (
	"testing"

	"github.com/evolane/evolane/algorithms/internal/tasktest"
)

func TestOddRewardsAndInputsDoNoHarm(t *testing.T) {
	for _, odd := range tasktest.Oddities {
		t.Run(odd.Name, func(t *testing.T) {
			t.Parallel()
			odd.Check(t, newBench(t, odd.Task(), nil, unchanged).runTo(6000).newest)
		})
	}
}
