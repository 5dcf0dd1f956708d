package physics

import (
	"math"
	"slices"

	"github.com/evolane/evolane/envs/internal/spatial"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// drive holds what the motors do for as long as the controls are held.
type drive struct {
	controls []lanes.Value
	// steady is the force on each degree of freedom of the motors that do not depend on the state.
	steady []lanes.Value
	// damping is the motors' on each degree of freedom, if the integrator is implicit in it.
	damping []lanes.Value
}

// motor is a motor with its parameters, and with its damping ratio worked out.
type motor struct {
	Motor
	gain, damping lanes.Value
}

// law returns Gain and Bias with the parameters in their places.
func (m motor) law() (gain, bias spatial.Vec) {
	gain, bias = spatial.NewVec(m.Gain), spatial.NewVec(m.Bias)
	if m.Gain[0] != 0 && m.Bias[1] == -m.Gain[0] {
		bias[1] = m.gain.Neg()
	}
	gain[0], bias[2] = m.gain, m.damping.Neg()
	return gain, bias
}

func (m motor) isSteady() bool {
	gain, bias := m.law()
	return !m.OnTendon && [4]lanes.Value{gain[1], gain[2], bias[1], bias[2]} == [4]lanes.Value{}
}

// force returns the force on the motor's joint or tendon, which has a position and a velocity.
func (m motor) force(control, position, velocity lanes.Value) lanes.Value {
	state := spatial.Vec{lanes.Const(1), position.Scale(m.Gear), velocity.Scale(m.Gear)}
	if !m.Unclamped {
		control = control.Clamp(m.Low, m.High)
	}
	gain, bias := m.law()
	return m.ForceRange.clamp(control.Mul(gain.Dot(state)).Add(bias.Dot(state))).Scale(m.Gear)
}

func (e *Engine) newDrive(controls []lanes.Value) drive {
	d := drive{controls, make([]lanes.Value, e.velocities), make([]lanes.Value, e.velocities)}
	for i, m := range e.motors {
		if m.OnTendon {
			continue
		}
		v := e.joints[m.Target].v
		if m.isSteady() {
			d.steady[v] = d.steady[v].Add(m.force(controls[i], lanes.Value{}, lanes.Value{}))
		}
		if e.model.Integrator == ImplicitFast {
			// As in MuJoCo, this slope heeds the range of neither the control nor the force.
			d.damping[v] = d.damping[v].Sub(controls[i].Scale(m.Gain[2]).Sub(m.damping).Scale(m.Gear * m.Gear))
		}
	}
	return d
}

// transmission returns what a motor pulls on.
func (e *Engine) transmission(m Motor, q []lanes.Value, tendons []line) line {
	if m.OnTendon {
		return tendons[m.Target]
	}
	return e.combine([]Term{{m.Target, 1}}, q)
}

// MotorLengths returns MuJoCo's actuator_length at some positions.
func (e *Engine) MotorLengths(positions []float64) (lengths []float64) {
	q := spatial.Constants(positions)
	tendons := e.stretch(e.still(positions), q)
	for _, m := range e.motors {
		lengths = append(lengths, spatial.Numbers(e.transmission(m.Motor, q, tendons).length.Scale(m.Gear))...)
	}
	return lengths
}

// actuate returns the motors' force on each degree of freedom.
func (e *Engine) actuate(d drive, t *tree, q []lanes.Value, tendons []line) []lanes.Value {
	forces := slices.Clone(d.steady)
	for i, m := range e.motors {
		if !m.isSteady() {
			l := e.transmission(m.Motor, q, tendons)
			forces = addScaled(forces, l.jacobian, m.force(d.controls[i], l.length, t.rate(l.jacobian)))
		}
	}
	for _, j := range e.joints {
		forces[j.v] = j.MotorRange.clamp(forces[j.v])
	}
	return forces
}

// tuneMotors turns damping ratios into damping, for the inertia that each motor moves at home.
func (e *Engine) tuneMotors() {
	home := e.atHome
	links, q := e.inertias(home), spatial.Constants(e.home)
	inertias := make([]float64, len(links))
	for i, d := range slices.Backward(home.dofs) {
		momentum := links[i].inertia.Apply(d.axis)
		inertias[i], _ = spatial.Dot(links[i].armature, d.axis[:], momentum[:]).Constant()
		if d.parent != none {
			links[d.parent].inertia = links[d.parent].inertia.AddReduced(links[i].inertia, spatial.Six{}, spatial.Six{})
		}
	}
	tendons := e.stretch(home, q)
	for _, m := range e.model.Motors {
		if m.DampingRatio > 0 {
			inertia := 0.0
			for i, x := range spatial.Numbers(e.transmission(m, q, tendons).jacobian...) {
				if square := x * m.Gear * x * m.Gear; square > tiny {
					inertia += inertias[i] / square
				}
			}
			m.Bias[2] = -2 * m.DampingRatio * math.Sqrt(m.Gain[0]*inertia)
		}
		e.motors = append(e.motors, motor{m, lanes.Const(m.Gain[0]), lanes.Const(m.Bias[2]).Neg()})
	}
}
