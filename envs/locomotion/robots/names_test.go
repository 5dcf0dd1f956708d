package robots

import (
	"regexp"
	"slices"
	"testing"
)

func TestEveryValueHasAName(t *testing.T) {
	// The places are those of Gymnasium's documentation.
	known := map[string]map[int]string{
		"halfcheetah-v4":            {0: "height.position", 1: "pitch.position", 2: "back hip.position", 8: "x.velocity"},
		"ant-v4":                    {0: "torso.z", 1: "torso.qw", 13: "torso.vx", 18: "torso.wz"},
		"inverteddoublependulum-v5": {1: "sin(lower.position)", 4: "cos(upper.position)", 5: "track.velocity"},
	}
	each(t, func(t *testing.T, r Robot) {
		spec := r.Task().Spec()
		all := slices.Concat(spec.Names.Observations, spec.Names.Actions)
		if err := spec.CheckNames(); err != nil || len(all) != spec.Observations+spec.Actions.Size() || slices.ContainsFunc(all, regexp.MustCompile(`^(joint)?\d`).MatchString) {
			t.Fatalf("%q: %v", all, err)
		}
		for i, want := range known[r.Name] {
			if all[i] != want {
				t.Errorf("observation %d is %q, want %q", i, all[i], want)
			}
		}
	})
}
