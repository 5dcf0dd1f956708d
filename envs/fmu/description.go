package fmu

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxVariables counts each element of an array.
const maxVariables = 1_000_000

// description is what modelDescription.xml says, as far as a run needs it.
type description struct {
	version      int
	name, token  string
	coSimulation string
	// exchange and coSimulation name the library of each interface, or are empty.
	exchange             string
	startTime, tolerance float64
	states, indicators   int
	variables            []variable
}

// element is XML of any shape. Many FMUs break the schema in ways that do not matter here.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
}

func (e element) text(name string) string {
	for _, a := range e.Attributes {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (e element) child(name string) element {
	if all := e.all(name); all != nil {
		return all[0]
	}
	return element{}
}

func (e element) all(name string) (found []element) {
	for _, c := range e.Children {
		if c.XMLName.Local == name {
			found = append(found, c)
		}
	}
	return found
}

// number reads a finite number or a truth value.
func number(text string, otherwise float64) float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(x) <= math.MaxFloat64 {
		return x
	} else if text == "true" {
		return 1
	}
	return otherwise
}

func parseXML(content []byte) (root element, err error) {
	// Tools declare one encoding and write another, so the bytes decide.
	var encoding transform.Transformer = transform.Nop
	if !utf8.Valid(content) {
		encoding = charmap.Windows1252.NewDecoder()
	}
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(encoding)))
	decoder.Strict, decoder.CharsetReader = false, func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return root, decoder.Decode(&root)
}

func parseDescription(content []byte) (*description, error) {
	root, err := parseXML(content)
	if err != nil {
		return nil, err
	}
	experiment := root.child("DefaultExperiment")
	d := &description{
		name: root.text("modelName"), token: cmp.Or(root.text("instantiationToken"), root.text("guid")),
		coSimulation: root.child("CoSimulation").text("modelIdentifier"), exchange: root.child("ModelExchange").text("modelIdentifier"),
		startTime: number(experiment.text("startTime"), 0), tolerance: number(experiment.text("tolerance"), 0),
	}
	switch version := root.text("fmiVersion"); {
	case strings.HasPrefix(version, "2."):
		d.readSecond(root)
	case strings.HasPrefix(version, "3."):
		err = d.readThird(root)
	default:
		return nil, fmt.Errorf("its FMI version is %.20q: export it as FMI 2 or 3", version)
	}
	if d.coSimulation+d.exchange == "" {
		return nil, errors.New("it offers neither co-simulation nor model exchange")
	}
	return d, err
}

func typesByName(root element) map[string]element {
	types := map[string]element{}
	for _, t := range root.child("TypeDefinitions").Children {
		types[t.text("name")] = t
	}
	return types
}

// readSecond reads FMI 2, where a variable's type is an element within it.
func (d *description) readSecond(root element) {
	d.version = 2
	d.states = len(root.child("ModelStructure").child("Derivatives").all("Unknown"))
	d.indicators = int(number(root.text("numberOfEventIndicators"), 0))
	types := typesByName(root)
	for _, e := range root.child("ModelVariables").Children {
		for _, typed := range e.Children {
			kind := typed.XMLName.Local
			if v, ok := newVariable(e, typed, types[typed.text("declaredType")].child(kind), strings.Replace(kind, "Enumeration", "Integer", 1)); ok {
				v.start = number(typed.text("start"), 0)
				d.variables = append(d.variables, v)
			}
		}
	}
}

// readThird reads FMI 3, where a variable may have aliases and be an array.
func (d *description) readThird(root element) error {
	d.version = 3
	types, byReference, sizes := typesByName(root), map[string]element{}, map[string]int{}
	for _, e := range root.child("ModelVariables").Children {
		byReference[e.text("valueReference")] = e
	}
	for _, e := range root.child("ModelVariables").Children {
		v, ok := newVariable(e, e, types[e.text("declaredType")], strings.Replace(e.XMLName.Local, "Enumeration", "Int64", 1))
		if !ok {
			continue
		}
		names := append([]element{e}, e.all("Alias")...)
		var shape []int
		size := 1.0
		for _, dimension := range e.all("Dimension") {
			length := math.Floor(max(0, number(cmp.Or(dimension.text("start"), byReference[dimension.text("valueReference")].text("start")), 0)))
			shape, size = append(shape, int(length)), size*length
		}
		if !(size*float64(len(names)) <= float64(maxVariables-len(d.variables))) {
			return fmt.Errorf("it has more than %d variables", maxVariables)
		}
		v.Size, sizes[e.text("valueReference")] = int(size), int(size)
		starts := strings.Fields(e.text("start"))
		for _, named := range names {
			for v.Index = 0; v.Index < v.Size; v.Index++ {
				if v.name = named.text("name") + subscript(v.Index, shape); len(starts) > 0 {
					v.start = number(starts[v.Index%len(starts)], 0)
				}
				d.variables = append(d.variables, v)
			}
		}
	}
	count := func(role string) (n int) {
		for _, e := range root.child("ModelStructure").all(role) {
			n += sizes[e.text("valueReference")]
		}
		return n
	}
	d.states, d.indicators = count("ContinuousStateDerivative"), count("EventIndicator")
	return nil
}

// subscript names an element as FMI 2 does: by rows, and counted from 1.
func subscript(index int, shape []int) string {
	if shape == nil {
		return ""
	}
	parts := make([]string, len(shape))
	for i := len(shape) - 1; i >= 0; i-- {
		parts[i], index = strconv.Itoa(index%shape[i]+1), index/shape[i]
	}
	return "[" + strings.Join(parts, ",") + "]"
}
