package fmu

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
)

// variable is a number of an FMU. Its exported fields tell the script how to reach it.
type variable struct {
	// Type ends the names of the functions that get and set it.
	Type      string
	Reference uint32
	// Size is that of its array, in which it has the Index.
	Size, Index int

	name, about, unit, causality string
	// settable says that it takes a value at the start.
	settable         bool
	start, low, high float64
}

var numberType = regexp.MustCompile(`^(Real|Integer|Boolean|Float(32|64)|U?Int(8|16|32|64))$`)

// newVariable reads a variable, the element with its type, and its declared type. It is false for all but numbers.
func newVariable(e, typed, declared element, kind string) (variable, bool) {
	inherited := func(name string) string { return cmp.Or(typed.text(name), declared.text(name)) }
	reference, err := strconv.ParseUint(e.text("valueReference"), 10, 32)
	v := variable{
		Type: kind, Reference: uint32(reference), Size: 1,
		name: e.text("name"), about: e.text("description"), unit: inherited("unit"), causality: e.text("causality"),
		low: number(inherited("min"), math.Inf(-1)), high: number(inherited("max"), math.Inf(1)),
	}
	initial := e.text("initial")
	v.settable = v.isInput() || v.causality == "parameter" ||
		(initial == "exact" || initial == "approx") && e.text("variability") != "constant" && v.causality != "structuralParameter"
	if kind == "Boolean" {
		v.low, v.high = 0, 1
	}
	return v, err == nil && numberType.MatchString(kind) && v.causality != "independent"
}

func (v variable) isInput() bool { return v.causality == "input" }

func (v variable) isReal() bool {
	return v.Type == "Real" || v.Type == "Float32" || v.Type == "Float64"
}

// isBounded is false for the largest numbers too, which tools write for no bound.
func (v variable) isBounded() bool {
	return v.high-v.low < 1e30 && (v.isReal() || v.high-v.low < maxChoices)
}

// check says why the variable cannot take a value, if it cannot.
func (v variable) check(x float64) error {
	if x >= v.low && x <= v.high && !math.IsInf(x, 0) {
		return nil
	}
	return fmt.Errorf("the FMU takes %.60q from %g to %g, and not %g", v.name, v.low, v.high, x)
}
