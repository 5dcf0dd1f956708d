package export

import (
	"go/format"
	"slices"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/envs"
)

func TestNamesFollowTheSpacesOrderAndStayText(t *testing.T) {
	c := Controller{Genome: genometest.Layered(1, 3, 3, 4), Spec: envs.Spec{
		Observations: 3, Actions: envs.ActionSpace{Low: []float64{0}, High: []float64{1}, Choices: []envs.Choice{{Count: 2}}},
		Layouts: &envs.Layouts{
			Observation: envs.Layout{Kind: "numbers", Shape: []int{3}},
			Action:      envs.Layout{Kind: "tuple", Parts: []envs.Layout{{Kind: "choices", Choices: []envs.Choice{{Count: 2}}}, {Kind: "numbers"}}},
		},
		Names: envs.Names{Observations: []string{"a b", `a"b\`, "θ"}, Actions: []string{"force", "gear"}},
	}}
	for name, parts := range map[string][]string{
		"c":      {"POLICY_IN_A_B 0\n", "POLICY_IN_A_B_1 1\n", "POLICY_IN_2 2\n", "POLICY_OUT_GEAR 0\n", "POLICY_OUT_FORCE 1\n"},
		"go":     {`"a b", "a\"b\\", "\u03b8",`, `"gear", "force",`},
		"python": {`"a b", "a\"b\\", "\u03b8",`, `"gear", "force",`},
		"onnx":   {`"actions":["gear","force"]`},
	} {
		for _, part := range parts {
			if text := string(written(t, name, c)); !strings.Contains(text, part) {
				t.Errorf("%s lacks %q", name, part)
			}
		}
	}
	source := written(t, "go", c)
	if formatted, err := format.Source(source); err != nil || !slices.Equal(formatted, source) {
		t.Errorf("the Go is not formatted (%v):\n%s", err, source)
	}
	if read, err := Read(written(t, "json", c)); err != nil || !slices.Equal(read.Spec.Names.Actions, c.Spec.Names.Actions) {
		t.Errorf("JSON gives back %v: %v", read.Spec.Names, err)
	}
}
