package locomotion

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evolane/evolane/envs/internal/envtest"
)

func TestVectorsTurn(t *testing.T) {
	rules := cartRules(func(r *Rules) {
		r.Define = map[string]string{"x": "concat(3, -4, 0.5)", "quarter": "concat(1, 0, 0, 1)"}
		r.Observation.Expression = []string{"cross(x, concat(0, 0, 1))", "to_world(quarter, x)", "to_local(quarter, x)"}
	})
	if got := firstObservation(t, load(t, cart, rules)); !(envtest.Gap(got, []float64{-4, -3, 0, 4, 3, 0.5, -4, -3, 0.5}) < 1e-12) {
		t.Errorf("got %v", got)
	}
	rules.Observation.Expression = []string{"to_local(x, x)"}
	if _, err := Load(cart, rules); !strings.Contains(fmt.Sprint(err), "must have 4 and 3") {
		t.Errorf("a quaternion of three values gives %v", err)
	}
}
