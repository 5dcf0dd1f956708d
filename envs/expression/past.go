package expression

import (
	"errors"
	"fmt"
	"math"

	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Past lets the expressions of one moment look back at earlier ones.
type Past struct {
	// Seconds is the time between moments.
	Seconds float64
	// Recall returns a value of the last moment's Memory. It is nil at the start of an episode.
	Recall func(i int) lanes.Value

	memory []lanes.Value
	// pending fills places in the memory, once the values that it needs are known.
	pending []func() error
}

// Names returns before, delay, rate and time.
func (p *Past) Names() Names {
	before := Elementwise(1, p.before)
	before.Most, before.postponed = 2, p.keep
	return Names{
		"before": before,
		"delay":  {Least: 2, Most: 3, Call: p.delay},
		"rate":   Elementwise(1, func(x List) value { return x[0].Rounded().Sub(p.before(x).Rounded()).Scale(1 / p.Seconds) }),
		"time": {List: func() (List, error) {
			_, steps := p.swap(func(last value) value { return last.Plus(1) }, value{})
			return List{steps.Scale(p.Seconds)}, nil
		}},
	}
}

// Memory returns what the next moment needs. Call it after all of this moment's expressions.
func (p *Past) Memory() ([]lanes.Value, error) {
	for ; len(p.pending) > 0; p.pending = p.pending[1:] {
		if err := p.pending[0](); err != nil {
			return nil, err
		}
	}
	return p.memory, nil
}

func (p *Past) before(x List) value {
	last, _ := p.swap(func(value) value { return x[0] }, x[0])
	return last
}

// keep is before(x, first). It leaves x for later, since x may be made from the result.
func (p *Past) keep(x func(size int) (List, error), first List) List {
	at, last := len(p.memory), make(List, len(first))
	for i := range first {
		last[i] = p.before(first[i:])
	}
	p.pending = append(p.pending, func() error {
		now, err := x(len(first))
		copy(p.memory[at:], now)
		return err
	})
	return last
}

// delay returns x as it was some steps ago, on a straight line between whole steps.
func (p *Past) delay(args []List) (List, error) {
	x, steps, bound := args[0], args[1], args[len(args)-1]
	most, fixed := bound[0].Constant()
	switch {
	case len(args) == 2 && (!fixed || len(bound) > 1):
		return nil, errors.New("a delay that varies needs the most steps that it can be, as a third argument")
	case !fixed || len(bound) > 1 || !(most >= 0):
		return nil, errors.New("the last argument must be one fixed number of steps, from 0 up")
	case float64(len(p.memory))+float64(math.Ceil(most)*float64(max(len(x), len(steps)))) > MaxWork:
		return nil, fmt.Errorf("the expressions remember more than %d values", MaxWork)
	}
	return Elementwise(2, func(at List) (sum value) {
		then, ago := at[0], at[1].Clamp(0, most)
		for n := 0.0; ; n++ {
			share := lanes.Const(0).Max(lanes.Const(1).Sub(ago.Plus(-n).Abs()))
			if sum = sum.Add(then.Mul(share)); n >= most {
				return sum
			}
			then = p.before(List{then})
		}
	}).Call([]List{x, steps})
}

// swap takes a place in the memory, which holds first at the start.
func (p *Past) swap(next func(last value) value, first value) (last, now value) {
	last, now = first, first
	if p.Recall != nil {
		last = p.Recall(len(p.memory))
		now = next(last)
	}
	p.memory = append(p.memory, now)
	return last, now
}
