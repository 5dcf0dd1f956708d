package acceptance

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// sampled returns a step response from 0 to 1 at every dt.
func sampled(steps int, dt float64, y func(t float64) float64) (measured, wanted []float64) {
	for step := range steps {
		measured, wanted = append(measured, y(float64(step)*dt)), append(wanted, 1)
	}
	return measured, wanted
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

// A lag of first order never overshoots, and is within a band b after τ·ln(1/b): 3τ for 5%, and 3.9τ for 2%.
func TestFirstOrderLag(t *testing.T) {
	const tau, dt = 7, 0.01
	measured, wanted := sampled(20_000, dt, func(t float64) float64 { return 1 - math.Exp(-t/tau) })
	for band, share := range map[float64]float64{0: 0.05, 0.02: 0.02} {
		r, _ := Respond(measured, wanted, band)
		near(t, "the settling time", float64(r.Settling)*dt, tau*math.Log(1/share), dt)
		near(t, "the offset", r.Offset, 0, 1e-9)
		if r.Overshoot != 0 || r.Unsettled {
			t.Errorf("%+v", r)
		}
	}
}

// A system of second order overshoots by exp(−πζ/√(1−ζ²)). Its error has an extreme every half
// period, each smaller by that factor, so it settles between the last one outside the band and the next zero.
func TestSecondOrderSystem(t *testing.T) {
	const omega, dt = 2, 0.001
	for _, zeta := range []float64{0.1, 0.2, 0.3, 0.5, 0.6} {
		damped := omega * math.Sqrt(1-zeta*zeta)
		measured, wanted := sampled(80_000, dt, func(t float64) float64 {
			return 1 - math.Exp(-zeta*omega*t)*math.Sin(damped*t+math.Acos(zeta))*omega/damped
		})
		r, _ := Respond(measured, wanted, 0)
		peak := math.Exp(-math.Pi * zeta * omega / damped)
		near(t, "the overshoot", r.Overshoot, peak, 1e-6)
		last := math.Floor(math.Log(0.05) / math.Log(peak))
		from, to := last*math.Pi/damped, ((last+1)*math.Pi-math.Acos(zeta))/damped
		near(t, "the settling time", float64(r.Settling)*dt, (from+to)/2, (to-from)/2)
		near(t, "the error at that time", math.Abs(measured[r.Settling]-1), 0.05, 1e-3)
	}
}

// Under proportional control with a loop gain K, a lag is left with 1/(1+K) of the step.
func TestProportionalControlLeavesAnOffset(t *testing.T) {
	const gain, steps = 4, 500
	measured, action := make([]float64, steps), make([]float64, steps)
	for step := range steps - 1 {
		action[step] = gain * (1 - measured[step])
		measured[step+1] = measured[step] + 0.05*(action[step]-measured[step])
	}
	r, _ := Respond(measured, slices.Repeat([]float64{1}, steps), 0)
	near(t, "the offset", r.Offset, 1.0/(1+gain), 1e-12)
	if !r.Unsettled || r.Settling != steps {
		t.Errorf("%+v", r)
	}
	// The action only falls, from K to K/(1+K).
	near(t, "the travel", Travel(action[:steps-1])*(steps-2), gain-gain/(1.0+gain), 1e-12)
}

func TestASineTravelsFourAmplitudesInAPeriod(t *testing.T) {
	action, _ := sampled(1001, 2*math.Pi/100, func(t float64) float64 { return 3 * math.Sin(t) })
	near(t, "the travel", Travel(action), 4*3/100.0, 1e-12)
}

func TestWhichHoldsCount(t *testing.T) {
	for _, c := range []struct {
		lengths []int
		want    []hold
	}{
		{[]int{10, 200}, []hold{{0, 10}, {10, 210}}},
		{[]int{40, 60, 29}, []hold{{0, 40}, {40, 100}}},
		{[]int{40, 60, 30}, []hold{{0, 40}, {40, 100}, {100, 130}}},
		{[]int{1, 1, 4, 20}, []hold{{6, 26}}},
		{[]int{1, 1, 1, 1, 1, 1}, nil},
	} {
		var wanted []float64
		for i, length := range c.lengths {
			wanted = append(wanted, slices.Repeat([]float64{float64(i)}, length)...)
		}
		if got := holdsOf(wanted); !slices.Equal(got, c.want) {
			t.Errorf("%v has the holds %v, want %v", c.lengths, got, c.want)
		}
	}
}

func TestAResponseIsTheSameUpsideDownAndInOtherUnits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var measured, wanted, flipped, flippedWanted []float64
		for _, level := range rapid.SliceOfN(rapid.IntRange(-9, 9), 1, 4).Draw(t, "set points") {
			for _, y := range rapid.SliceOfN(rapid.IntRange(-20, 20), shortestHold, 20).Draw(t, "readings") {
				measured, wanted = append(measured, float64(y)), append(wanted, float64(level))
				flipped, flippedWanted = append(flipped, 273-4*float64(y)), append(flippedWanted, 273-4*float64(level))
			}
		}
		r, _ := Respond(measured, wanted, 0)
		r.Offset, r.Overshoot = 4*r.Offset, 4*r.Overshoot
		if got, _ := Respond(flipped, flippedWanted, 0); got != r {
			t.Errorf("got %+v, want %+v", got, r)
		}
	})
}
