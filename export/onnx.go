package export

import (
	"cmp"
	"io"
	"slices"
)

// writeONNX writes one step of the controller, for a batch of episodes. The
// state that goes in and comes out is the plan's slots, and then the count of the step's bad
// inputs: one more output would break a caller that unpacks them all.
func writeONNX(w io.Writer, c Controller, o Options) error {
	t, err := tabulate(c, o)
	if err != nil {
		return err
	}
	step := onnxStep{onnxGraph: newONNXGraph(o.Float32), t: t, column: span(0, t.Slots), width: t.Slots}
	bad := step.read()
	first := 0
	for _, end := range t.StageEnds {
		step.update(first, end)
		first = end
	}
	state := step.gather(step.known, step.column)
	step.act(step.gather(state, span(t.Inputs, t.Choosable)))
	step.output("next_state", step.concat(state, bad), step.real, t.Slots+1)

	actions, err := asJSON(c.Spec.Actions)
	layouts, errLayouts := asJSON(t.Layouts)
	names, errNames := asJSON(t.Names)
	ranges, errRanges := asJSON(c.Trained)
	if err := cmp.Or(err, errLayouts, errNames, errRanges); err != nil {
		return err
	}
	model := step.model(t.Title).property("actions", actions)
	if t.Layouts != nil {
		model = model.property("layouts", layouts)
	}
	if !t.Names.IsZero() {
		model = model.property("names", names)
	}
	if c.Trained != nil {
		model = model.property("ranges", ranges)
	}
	_, err = w.Write(model)
	return err
}

// onnxStep builds the graph of a step. Each stage appends its values to the
// tensor known, and column says where in it a slot now is.
type onnxStep struct {
	*onnxGraph
	t      *tables
	known  string
	column []int
	width  int
	// levels holds what went into the sigmoids of each stage that has them.
	levels []string
}

// read returns the count of bad inputs.
func (s *onnxStep) read() (bad string) {
	t := s.t
	observed := s.real
	if t.WideInputs {
		observed = onnxDouble
	}
	observation, state := s.input("observation", observed, t.Inputs), s.input("state", s.real, t.Slots+1)
	inputs := observation
	if t.Shift != nil {
		shifted := s.op("Sub", inputs, s.matrix(observed, t.Shift, t.Inputs))
		inputs = s.op("Mul", s.cast(shifted, s.real), s.reals(t.Scale...))
	}
	good := s.op("Less", s.op("Abs", inputs), s.reals(t.Limit))
	if t.Lowest != nil {
		below, above := s.op("Less", observation, s.matrix(observed, t.Lowest, t.Inputs)), s.op("Greater", observation, s.matrix(observed, t.Highest, t.Inputs))
		good = s.op("And", good, s.op("Not", s.op("Or", below, above)))
	}
	inputs = s.op("Where", good, inputs, s.gather(state, span(0, t.Inputs)))
	if t.Clip > 0 {
		inputs = s.clamp(inputs, s.reals(-t.Clip), s.reals(t.Clip))
	}
	s.known = s.concat(inputs, s.gather(state, span(t.Inputs, t.Slots-t.Inputs)))
	return s.op("ReduceSum", s.cast(s.op("Not", good), s.real), s.integers(1))
}

// update computes the stage of the nodes from first to before end.
func (s *onnxStep) update(first, end int) {
	t, values := s.t, s.sums(first, end)
	if end <= len(t.Linear) {
		floors := make([]float64, end-first)
		for i, linear := range t.Linear[first:end] {
			floors[i] = -t.Limit * float64(linear)
		}
		values = s.clamp(values, s.reals(floors...), s.reals(t.Limit))
	} else {
		// Runtimes approximate the operator Sigmoid, which would move the ties of saturated outputs.
		level, one := s.op("Mul", values, s.reals(t.Gain)), s.reals(1)
		s.levels, values = append(s.levels, level), s.op("Div", one, s.op("Add", one, s.op("Exp", s.op("Neg", level))))
	}
	s.known = s.concat(s.known, values)
	for _, slot := range t.NodeSlots[first:end] {
		s.column[slot] = s.width
		s.width++
	}
}

// sums multiplies the slots that a stage reads by a dense matrix of its weights.
func (s *onnxStep) sums(first, end int) string {
	t, link := s.t, 0
	if first > 0 {
		link = t.LinkEnds[first-1]
	}
	read := []int{0} // A stage without links still needs a matrix.
	for _, source := range t.Sources[link:t.LinkEnds[end-1]] {
		read = append(read, s.column[source])
	}
	slices.Sort(read)
	read = slices.Compact(read)
	nodes := end - first
	weights := make([]float64, len(read)*nodes)
	for i, linkEnd := range t.LinkEnds[first:end] {
		for ; link < linkEnd; link++ {
			row, _ := slices.BinarySearch(read, s.column[t.Sources[link]])
			weights[row*nodes+i] = t.Weights[link]
		}
	}
	return s.op("Add", s.op("MatMul", s.gather(s.known, read), s.matrix(s.real, weights, len(read), nodes)), s.reals(t.Biases[first:end]...))
}

func (s *onnxStep) act(outputs string) {
	var parts []string
	t, first, element := s.t, len(s.t.Low), onnxInt64
	if first > 0 {
		low, high := s.reals(t.Low...), s.reals(t.High...)
		scaled := s.op("Mul", s.gather(outputs, span(0, first)), s.op("Sub", high, low))
		parts, element = append(parts, s.op("Min", s.op("Add", scaled, low), high)), s.real
	}
	if t.Float32 && len(t.Choices) > 0 {
		outputs = s.outputLevels()
	}
	if t.Masked {
		outputs = s.op("Where", s.input("legal", onnxBool, t.Choosable), outputs, s.reals(-t.Limit))
	}
	for _, choice := range t.Choices {
		best := s.opWith("axis", 1, "ArgMax", s.gather(outputs, span(first, choice.Count)))
		parts = append(parts, s.cast(s.op("Add", best, s.integers(choice.Start)), element))
		first += choice.Count
	}
	order := make([]int, t.Size())
	for i, place := range t.Places {
		order[place] = i
	}
	s.output("action", s.gather(s.concat(parts...), order), element, t.Size())
}

// outputLevels returns what choices compare in float32.
func (s *onnxStep) outputLevels() string {
	t := s.t
	columns := slices.Clone(s.column[t.Inputs:][:t.Choosable])
	for i := range columns {
		columns[i] -= t.Slots + len(t.Linear)
	}
	return s.clamp(s.gather(s.concat(s.levels...), columns), s.reals(lowestLevel), s.reals(highestLevel))
}

func span(first, count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}
