package settings

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evolane/evolane/experiment"
)

// FuzzFile checks that any file is refused, or loads and can be written back.
func FuzzFile(f *testing.F) {
	f.Add(study+"options: {arguments: {a: [1.5, null, 'x']}, limits: [{low: 1}]}\nsimulator: {timeout: 3s}\n", uint8(0))
	f.Add("task = 'toy:a'\nsweep.episodes = [1, 2]\n[[variants]]\nlabel = 'a'\nmutation = {step = 1e-1}\n[options.arguments]\nA = 1979-05-27\n", uint8(1))
	f.Add(`{"task": "toy:a", "trials": 2, "options": {"arguments": {"a": [true, "\n"]}}, "variants": [{"population": 1e2}]}`, uint8(2))
	parsers := []func(string, []byte) (*node, error){parseYAML, parseTOML, parseJSON}
	f.Fuzz(func(t *testing.T, content string, format uint8) {
		root, err := parsers[int(format)%len(parsers)]("e", []byte(content))
		r := &request{}
		if err != nil || root.kind != mapping || r.readTask(root) != nil || r.kind.Name != "toy:ID" || namesAFile(root) || r.readSettings(root, Input{}) != nil {
			return
		}
		var e experiment.Experiment
		if e, err = r.resolve(t.Context(), Input{}); err == nil {
			roundTrip(t, e)
		}
	})
}

// namesAFile keeps the fuzzer from reading paths of its own making.
func namesAFile(n *node) bool {
	key := canonical(n.key)
	return key == "start" || strings.HasSuffix(key, "model") || slices.ContainsFunc(n.children, namesAFile)
}

func FuzzParseCount(f *testing.F) {
	for _, seed := range []string{"0", "1e4", "2.5e3", "1_000", "9223372036854775807", "9223372036854775808", "1e-999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		n, err := ParseCount(s)
		if err != nil {
			return
		}
		if x, err := strconv.ParseFloat(plainNumber(strings.TrimSpace(s)), 64); err != nil || n < 0 || x != float64(n) {
			t.Errorf("%q is read as %d, and as a float is %v, %v", s, n, x, err)
		}
	})
}
