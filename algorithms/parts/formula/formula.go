// Package formula finds a short formula for a quantity, such as a reward, from examples:
//
//	y = constant + Σ weight·f(u),   f(u) = u, |u| or u²,   u = a value or a difference of two, less an offset
//
// Terms are added greedily by least squares, while each explains a twentieth of what is
// left. |u| and u² enter only as costs, with weights below 0, so no formula promises much far from its examples.
// Unlike a network, it stays exact where those are few, as near a set point.
package formula

import (
	"fmt"
	"math"
	"strings"
)

// Value describes an input x, which stands for Shift + Scale·x in its own unit.
type Value struct {
	Name         string
	Shift, Scale float64
}

// Kind is a term's function.
type Kind uint8

// The kinds.
const (
	Linear Kind = iota
	Absolute
	Square
)

// Term is a function of u = x[First] − Ratio·x[Second] − Offset.
type Term struct {
	Kind                  Kind
	First, Second         int
	Ratio, Offset, Weight float32
}

// Formula is a sum of terms.
type Formula struct {
	Constant float32
	Terms    []Term
	// Unexplained is the share of the examples' variance that it misses.
	Unexplained float64
}

func (t Term) argument(first, second float32) float32 {
	return first - float32(t.Ratio*second) - t.Offset
}

// add adds the term to a sum for each column of some values.
func (t Term) add(sums []float32, values [][]float32) {
	first, second := values[t.First][:len(sums)], values[t.Second][:len(sums)]
	for j := range sums {
		u := t.argument(first[j], second[j])
		switch t.Kind {
		case Absolute:
			u = max(u, -u)
		case Square:
			u *= u
		}
		sums[j] += float32(t.Weight * u)
	}
}

// Evaluate sets y for each column of some values.
func (f Formula) Evaluate(y []float32, values [][]float32) {
	for j := range y {
		y[j] = f.Constant
	}
	for _, t := range f.Terms {
		t.add(y, values)
	}
}

// Back adds to a gradient by the values what comes from that by y.
func (f Formula) Back(byValues, values [][]float32, byY []float32) {
	for _, t := range f.Terms {
		first, second, byFirst, bySecond := values[t.First], values[t.Second], byValues[t.First], byValues[t.Second]
		for j, slope := range byY {
			slope = float32(slope * t.Weight)
			switch u := t.argument(first[j], second[j]); t.Kind {
			case Absolute:
				slope = math.Float32frombits(math.Float32bits(slope) ^ math.Float32bits(u)&(1<<31))
			case Square:
				slope = float32(slope * (u + u))
			}
			byFirst[j] += slope
			bySecond[j] -= float32(slope * t.Ratio)
		}
	}
}

// Format writes the formula in the values' own units, and in that of y.
func (f Formula) Format(values []Value, y Value) string {
	constant, terms := math.FMA(float64(f.Constant), y.Scale, y.Shift), ""
	for _, t := range f.Terms {
		first := values[t.First]
		u, weight := first.Name, float64(t.Weight)*y.Scale/first.Scale
		if t.Ratio != 0 || t.Second != t.First {
			u += " − " + values[t.Second].Name
		}
		offset := float64(float64(t.Offset-plain(values, t.First, t.Second).Offset) * first.Scale)
		if t.Kind == Linear {
			constant, offset = math.FMA(-weight, offset, constant), 0
		}
		if offset != 0 {
			u += signed(-offset, 4)
		}
		switch t.Kind {
		case Linear:
			u = "(" + u + ")"
		case Absolute:
			u = "|" + u + "|"
		case Square:
			u, weight = "("+u+")²", weight/first.Scale
		}
		terms += signed(weight, 3) + "·" + u
	}
	return strings.Replace(fmt.Sprintf("%.3g", constant), "-", "−", 1) + terms
}

func signed(x float64, digits int) string {
	if x < 0 {
		return fmt.Sprintf(" − %.*g", digits, -x)
	}
	return fmt.Sprintf(" + %.*g", digits, x)
}
