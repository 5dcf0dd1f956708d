package export

import (
	"bytes"
	"go/format"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/evolane/evolane/algorithms/genome/genometest"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

const handWritten = `{
  "format": "evolane-network", "version": 1, "wiring": "feed-forward", "inputs": 2, "outputs": 1,
  "actions": {"low": [-1], "high": [1]},
  "nodes": [{"id": 7, "bias": 0.25}, {"id": 2, "bias": 0}],
  "links": [{"from": 7, "to": 2, "weight": 1}, {"from": 0, "to": 7, "weight": -0.5}]
}`

func written(t testing.TB, format string, c Controller) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, format, c); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func randomController(seed int) Controller {
	return Controller{
		Genome: genometest.Random(rng.Key(seed), genometest.Wirings[seed%4], 3, 3+seed/4%2),
		Spec:   envs.Spec{Name: "test", Observations: 3, Actions: envs.ActionSpace{Low: []float64{-1}, High: []float64{2}, Choices: []envs.Choice{{Start: 1, Count: 2}}}},
		Origin: &Origin{Batch: "b", Algorithm: "neat", Trial: 2, Fitness: 0.1},
	}
}

func TestJSONRoundTripsExactly(t *testing.T) {
	for seed := range 60 {
		want := randomController(seed)
		got, err := Read(written(t, "json", want))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %+v, %v; want %+v", seed, got, err, want)
		}
	}
}

func TestReadSortsAndIgnoresByteOrderMark(t *testing.T) {
	c, err := Read([]byte("\ufeff" + strings.ReplaceAll(handWritten, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	if want := []float64{0, 0.25, 1, -0.5}; !reflect.DeepEqual(c.Genome.Values, want) {
		t.Errorf("values are %v, want %v", c.Genome.Values, want)
	}
}

func TestReadNamesTheFault(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`evolane-network`, `other`, `"other"`},
		{`"version": 1`, `"version": 2`, "version 2"},
		{`feed-forward`, `forward`, `"forward"`},
		{`"weight": 1`, `"wieght": 1`, `"wieght"`},
		{`, "weight": 1`, ``, "7→2 has no weight"},
		{`"weight": 1`, `"weight": null`, "7→2 has no weight"},
		{`, "bias": 0.25`, ``, "node 7 has no bias"},
		{`"from": 0, `, ``, `link 2 needs "from" and "to"`},
		{`"weight": 1`, `"weight": "1"`, "line 5"},
		{`"weight": 1`, `"weight": 1e200`, "1e+100"},
		{`"bias": 0}]`, `"bias": 0},]`, "line 4"},
		{`"from": 0`, `"from": 9`, "9→7"},
		{`"from": 0`, `"from": 2`, "cycle"},
		{`"id": 7`, `"id": 2`, "node 2"},
		{`"high": [1]`, `"high": [1, 2]`, "2 upper bounds"},
		{`"low": [-1], "high": [1]`, `"choices": [{"start": 0, "count": 3}]`, "needs 2 and 3"},
		{`"bias": 0.25`, `"bias": 0.25, "linear": true`, "node 7 cannot be linear"},
		{`"inputs"`, `"scaling": {"shift": [0, 0], "scale": [1, 1], "clip": 1}, "inputs"`, "only a rectified network clips"},
		{`"inputs"`, `"layouts": {"action": {"kind": "numbers", "shape": [4294967296, 4294967296]}}, "inputs"`, "layout of an action"},
		{`"inputs"`, `"gain": 1, "inputs"`, "gain 5"},
	} {
		if _, err := Read([]byte(strings.Replace(handWritten, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func TestGoSourceIsFormatted(t *testing.T) {
	for seed := range 16 {
		source := written(t, "go", randomController(seed))
		if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
			t.Fatalf("seed %d: gofmt would change the source (%v):\n%s", seed, err, source)
		}
	}
}

func TestDotHasEveryEnabledLink(t *testing.T) {
	c := randomController(1)
	_, links := c.Genome.Shape.Size()
	if got := bytes.Count(written(t, "dot", c), []byte(" -> ")); got != links || links == len(c.Genome.Shape.Links) {
		t.Errorf("%d edges for %d enabled links of %d", got, links, len(c.Genome.Shape.Links))
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(handWritten))
	for seed := range 4 {
		f.Add(written(f, "json", randomController(seed)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Read(data)
		if err != nil {
			return
		}
		if outputs := network.New(c.Genome).Step(make([]float64, c.Spec.Observations)); !network.AllInRange(outputs) {
			t.Fatalf("the outputs are %v", outputs)
		}
		for _, format := range Formats() {
			if err := Write(io.Discard, format, c); err != nil {
				t.Fatal(err)
			}
		}
		if again, err := Read(written(t, "json", c)); err != nil || again.Genome.Hash() != c.Genome.Hash() {
			t.Fatalf("the network changed on its way through JSON: %v", err)
		}
	})
}
