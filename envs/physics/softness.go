package physics

import "github.com/evolane/evolane/internal/numeric/lanes"

// response is how a violated constraint pushes back. Each of its rows has a
// Jacobian J, and costs ½·weight·min(0, J·a − reference)².
type response struct {
	weight lanes.Value
	// The reference acceleration is spring − damping·J·v.
	spring  lanes.Value
	damping float64
}

// respond returns the response to a violation of some depth, for a row that a
// unit force would accelerate by about mobility.
func (s Softness) respond(depth, mobility lanes.Value) response {
	near, far := clampShare(s.Near), clampShare(s.Far)
	impedance := lanes.Const((near + far) / 2)
	if s.Width > tiny {
		x := lanes.Const(1).Min(depth.Scale(1 / s.Width))
		impedance = s.ramp(x).Scale(far - near).Plus(near)
	}
	time := far * s.TimeConstant
	period := time * s.DampingRatio
	return response{
		weight:  impedance.Div(lanes.Const(1).Sub(impedance).Mul(mobility).Max(impedance.Scale(tiny))),
		spring:  impedance.Mul(depth).Scale(1 / (period * period)),
		damping: 2 / time,
	}
}

func clampShare(x float64) float64 { return min(max(x, 0.0001), 0.9999) }

// ramp rises from 0 to 1 as x does.
func (s Softness) ramp(x lanes.Value) lanes.Value {
	if s.Power <= 1 {
		return x
	}
	curve := func(x lanes.Value, end float64) lanes.Value {
		if s.Power == 2 {
			return x.Mul(x).Scale(1 / end)
		}
		return lanes.Exp(lanes.Log(x.Abs().Scale(1 / end)).Scale(s.Power)).Scale(end)
	}
	one, midpoint := lanes.Const(1), clampShare(s.Midpoint)
	return x.LessEq(lanes.Const(midpoint)).Select(curve(x, midpoint), one.Sub(curve(one.Sub(x), 1-midpoint)))
}
