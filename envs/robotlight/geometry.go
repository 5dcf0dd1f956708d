package robotlight

import "math"

// point is a position or a direction, in millimetres. Its methods round every
// product, so that no CPU fuses one into a sum.
type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{float64(p.x * k), float64(p.y * k)} }
func (p point) dot(q point) float64   { return float64(p.x*q.x) + float64(p.y*q.y) }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }
func (p point) mirrored() point       { return point{p.x, -p.y} }

// turned rotates p by the angle of a unit vector.
func (p point) turned(by point) point { return point{p.dot(by.mirrored()), p.dot(point{by.y, by.x})} }

// box is a rectangle along the axes.
type box struct{ centre, half point }

// from returns the way from p to the box's nearest point.
func (b box) from(p point) point {
	way := b.centre.minus(p)
	return point{shrink(way.x, b.half.x), shrink(way.y, b.half.y)}
}

// shrink moves x toward 0 by at most the given amount, without a branch to mispredict.
func shrink(x, by float64) float64 { return x - float64((math.Abs(x+by)-math.Abs(x-by))/2) }

// hit returns how far a ray from outside the box runs before it enters, or +Inf.
func (b box) hit(origin, direction point) float64 {
	way := b.centre.minus(origin)
	enterX, leaveX := crossing(way.x, b.half.x, direction.x)
	enterY, leaveY := crossing(way.y, b.half.y, direction.y)
	if enter := max(enterX, enterY); enter >= 0 && enter <= min(leaveX, leaveY) {
		return enter
	}
	return math.Inf(1)
}

// crossing returns when a ray of the given speed is within half of middle, along one axis.
func crossing(middle, half, speed float64) (enter, leave float64) {
	half = math.Copysign(half, speed)
	return (middle - half) / speed, (middle + half) / speed
}
