package strategy

// Forecaster is a strategy that can say, before its first step, how it would spend a
// budget of evaluations. Any other is taken to ask for a population at a time.
type Forecaster interface {
	Forecast(budget int) Forecast
}

// Forecast is what is known of a strategy before a run.
type Forecast struct {
	Stretches []Stretch
	// Warning, if set, says why the settings can hardly be meant with this budget.
	Warning string
	// LeastEvaluations and LeastSteps are the smallest budget that it learns anything from, whatever
	// the budget asked about. A run with less is refused. Without them that is its first step.
	LeastEvaluations, LeastSteps int
	// Unrolls says that its evaluations are unrolls, which no budget of episodes can count beforehand.
	Unrolls bool
	// Work is what its own computing for that budget takes, in any unit. If it is 0, each evaluation or step takes about the same.
	Work float64
}

// Stretch is some steps of one kind.
type Stretch struct {
	Name string
	// Width is the number of evaluations in each step.
	Steps, Width int
	// Possible says that the steps may take the place of others, so they do not add to the total.
	Possible bool
}

// Filling returns the steps of a width that use up some evaluations.
func Filling(name string, evaluations, width int) Stretch {
	return Stretch{Name: name, Steps: (evaluations-1)/width + 1, Width: width}
}
