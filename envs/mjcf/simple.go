package mjcf

import (
	"math"
	"slices"

	"github.com/evolane/evolane/envs/physics"
)

// markSliders finds the bodies that MuJoCo treats as point masses when it scales
// their constraints: those without children that only slide along their own
// axes, whose centre and principal axes are their frame's.
func (l *loader) markSliders() {
	bodies := l.model.Bodies
	for i, b := range bodies {
		root := b.Parent == physics.World || bodies[b.Parent].Parent == physics.World && len(bodies[b.Parent].Joints) == 0
		leaf := i+1 == len(bodies) || bodies[i+1].Parent != i
		slides := len(b.Joints) > 0 && !slices.ContainsFunc(b.Joints, func(j physics.Joint) bool {
			return j.Type != physics.Slide || nonzero(1e-6, j.Anchor[:]...) > 0 || nonzero(1e-14, j.Axis[:]...) != 1
		})
		centered := nonzero(1e-6, b.Center.Position[:]...)+nonzero(1e-6, b.Center.Rotation[1:]...) == 0
		// Where MuJoCo finds the principal axes itself, it sorts them by falling moment.
		m := b.Moments
		principal := !l.diagonalized[i] || nonzero(1e-12, m[0][1], m[0][2], m[1][2], max(0, m[1][1]-m[0][0]), max(0, m[2][2]-m[1][1])) == 0
		bodies[i].PointMass = root && leaf && slides && centered && principal
	}
}

// nonzero counts the numbers that are larger in size than a tolerance.
func nonzero(tolerance float64, numbers ...float64) (count int) {
	for _, x := range numbers {
		if math.Abs(x) > tolerance {
			count++
		}
	}
	return count
}
