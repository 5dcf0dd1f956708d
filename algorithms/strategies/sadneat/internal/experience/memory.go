package experience

// Retentions says how much of each trace stays from one step to the next. For each
// of them a row has a trace of every observation's changes, and then one of every
// continuous action. All are 0 at a game's first step.
var Retentions = [...]float32{0, 0.6, 0.9}

// Trace describes a column of memory.
type Trace struct {
	// Source is the number of an observation, or of an action if OfAction.
	Source   int
	OfAction bool
	// A step multiplies the trace by Retention, and adds Gain times the observation's
	// change or the last action.
	Retention, Gain float32
}

// Trace returns what a column of inputs beyond the observations holds.
func (l Layout) Trace(column int) Trace {
	column -= l.Observations
	sources := l.Observations + l.Actions.Continuous
	t := Trace{Source: column % sources, Retention: Retentions[column/sources], Gain: 1}
	if t.Source >= l.Observations {
		t.Source, t.OfAction, t.Gain = t.Source-l.Observations, true, 1-t.Retention
	}
	return t
}

// remember fills in a row's traces from the row before it.
func (l Layout) remember(row, before []float32) {
	for column := l.Observations; column < l.Inputs(); column++ {
		t := l.Trace(column)
		var news float32
		if t.OfAction {
			news = before[l.Inputs()+t.Source]
		} else {
			news = row[t.Source] - before[t.Source]
		}
		row[column] = float32(t.Retention*before[column]) + float32(t.Gain*news)
	}
}
