package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/evolane/evolane/envs/internal/envtest"
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/envs/mjcf"
	"github.com/evolane/evolane/envs/physics"
	"github.com/evolane/evolane/internal/numeric/lanes"
	"github.com/evolane/evolane/internal/numeric/lanes/jit"
)

// sample is some steps from a state, as testdata/oracle.py prints them.
type sample struct {
	State, Action []float64
	Next          []float64 `json:"next_state"`
	Forces        []float64
	Constraints   []string
}

func newEngine(t testing.TB, xml string) *physics.Engine {
	t.Helper()
	model, err := mjcf.Load(xml, nil)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := physics.New(model)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// rig runs an engine's kernel. Its arrays have a row of lanes for each value.
type rig struct {
	machine                             *jit.Machine
	active, state, action, hints, force []float64
}

func newRig(e *physics.Engine, steps int, forces bool) *rig {
	nq, nv, nu, hints := len(e.Home()), e.Velocities(), len(e.Model().Motors), e.Hints()
	rows := func(n int) []float64 { return make([]float64, max(n, 1)*lanes.Width) }
	r := &rig{active: rows(1), state: rows(nq + nv), action: rows(nu), hints: rows(hints), force: rows(3*nv + 6*len(e.Model().Bodies))}
	r.machine = jit.New(lanes.Record("step", func(k *lanes.Kernel) {
		active, state, action, memory, force := k.Array("active"), k.Array("state"), k.Array("action"), k.Array("hints"), k.Array("force")
		load := func(a lanes.Array, first, n int) (values []lanes.Value) {
			for i := range n {
				values = append(values, a.Load(lanes.Index((first+i)*lanes.Width)))
			}
			return values
		}
		store := func(a lanes.Array, values []lanes.Value) {
			for i, x := range values {
				a.Store(lanes.Index(i*lanes.Width), x)
			}
		}
		next := e.Advance(k, physics.Request{
			Steps: steps, Forces: forces, Positions: load(state, 0, nq), Velocities: load(state, nq, nv), Controls: load(action, 0, nu),
			Active: lanes.Const(0).Less(load(active, 0, 1)[0]),
			Hint:   func(i int) lanes.Mask { return lanes.Const(0).Less(load(memory, i, 1)[0]) },
		})
		store(state, slices.Concat(next.Positions, next.Velocities))
		all := slices.Concat(next.Forces.Actuators, next.Forces.Constraints, next.Forces.Accelerations)
		for _, body := range next.Forces.Contacts {
			all = append(all, body[:]...)
		}
		store(force, all)
		for i, hint := range next.Hints {
			memory.Store(lanes.Index(i*lanes.Width), hint.Select(lanes.Const(1), lanes.Value{}))
		}
	})).NewMachine()
	return r
}

func (r *rig) run() { r.machine.Run(r.active, r.state, r.action, r.hints, r.force) }

// replay takes the samples' steps, some at a time, each with the hints that the one before left in its lane.
func (r *rig) replay(samples []sample, width int) (results []sample) {
	for some := range slices.Chunk(samples, width) {
		clear(r.active)
		for lane, s := range some {
			r.active[lane] = 1
			vectored.SetLane(r.state, lane, s.State)
			vectored.SetLane(r.action, lane, s.Action)
		}
		r.run()
		for lane := range some {
			results = append(results, sample{Next: vectored.Lane(r.state, lane), Forces: vectored.Lane(r.force, lane)})
		}
	}
	return results
}

func largest(numbers []float64) float64 { return envtest.Gap(numbers, make([]float64, len(numbers))) }

// match holds an engine against MuJoCo's samples. The tolerance is absolute for states within ±100,
// and a share of the largest force, 100 times over, for forces. A lane's bits must not depend on its neighbours.
func match(t *testing.T, e *physics.Engine, steps int, samples []sample, tolerance float64) {
	t.Helper()
	r := newRig(e, steps, true)
	alone, worst := r.replay(samples, 1), 0.0
	for i, got := range r.replay(samples, lanes.Width) {
		want := samples[i]
		gap := envtest.Gap(got.Next, want.Next) / max(1, largest(want.Next)/100)
		forceGap := envtest.Gap(got.Forces, want.Forces) / max(1, largest(want.Forces))
		if !(gap <= tolerance && forceGap <= 100*tolerance) {
			t.Errorf("sample %d, with %v, is off by %.1e, and its forces by %.1e", i+1, want.Constraints, gap, forceGap)
		}
		if !slices.Equal(got.Next, alone[i].Next) || !slices.Equal(got.Forces, alone[i].Forces) {
			t.Errorf("sample %d differs by %.1e when it runs alone", i+1, envtest.Gap(got.Next, alone[i].Next))
		}
		worst = math.Max(worst, gap)
	}
	t.Logf("%d samples are off by at most %.1e", len(samples), worst)
}
