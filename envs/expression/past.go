package expression

import "github.com/evolane/evolane/internal/numeric/lanes"

// Past lets the expressions of one moment look back at the moment before.
type Past struct {
	// Seconds is the time between moments.
	Seconds float64
	// Recall returns a value of the last moment's Memory. It is nil at the start of an episode.
	Recall func(i int) lanes.Value
	// Memory gathers what the next moment needs.
	Memory []lanes.Value
}

// Names returns before, rate and time.
func (p *Past) Names() Names {
	return Names{
		"before": Elementwise(1, p.before),
		"rate":   Elementwise(1, func(x List) value { return x[0].Rounded().Sub(p.before(x).Rounded()).Scale(1 / p.Seconds) }),
		"time": {List: func() (List, error) {
			_, steps := p.swap(func(last value) value { return last.Plus(1) }, value{})
			return List{steps.Scale(p.Seconds)}, nil
		}},
	}
}

func (p *Past) before(x List) value {
	last, _ := p.swap(func(value) value { return x[0] }, x[0])
	return last
}

// swap takes a place in the memory, which holds first at the start.
func (p *Past) swap(next func(last value) value, first value) (last, now value) {
	last, now = first, first
	if p.Recall != nil {
		last = p.Recall(len(p.Memory))
		now = next(last)
	}
	p.Memory = append(p.Memory, now)
	return last, now
}
