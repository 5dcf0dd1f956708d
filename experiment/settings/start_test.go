package settings

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/evolane/evolane/export"
)

func TestStartWarnsOfOtherBounds(t *testing.T) {
	e := mustLoad(t, Input{TaskOrFile: "ant-v4", Flags: map[string]string{"algorithm": "mbeann"}})
	for high, warned := range map[float64]bool{1: false, 7: true} {
		c := export.Controller{Genome: firstGenome(t, e), Spec: e.Spec}
		c.Spec.Actions.High = append([]float64{high}, e.Spec.Actions.High[1:]...)
		network, err := json.Marshal(c)
		if err != nil {
			t.Fatal(err)
		}
		for _, start := range []string{"batch:old", save(t, t.TempDir(), "net.json", string(network))} {
			_, warnings, err := Load(t.Context(), Input{
				TaskOrFile: "ant-v4", Set: []string{"start=" + start}, Flags: map[string]string{"algorithm": "mbeann"},
				Champion: func(context.Context, string) (export.Controller, error) { return c, nil },
			})
			if got := strings.Join(warnings, "\n"); err != nil || (got != "") != warned || strings.Contains(got, "from -1 to 7 in the network") != warned {
				t.Errorf("a start from %s with the bound %v: %v, and the warnings %q", start, high, err, got)
			}
		}
	}
}
