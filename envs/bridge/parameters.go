package bridge

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/sheet"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/text/spelling"
)

// parameters are the numbers that a simulator is given before each episode.
type parameters struct {
	names []string
	sheet *sheet.Sheet
}

// compileParameters also draws them once, to find a value that is no number before any work.
func compileParameters(expressions map[string]string) (p parameters, err error) {
	var plan sheet.Plan
	p.names = slices.Sorted(maps.Keys(expressions))
	for _, name := range p.names {
		plan.Start = append(plan.Start, sheet.Formula{Key: "parameters." + name, Text: expressions[name]})
	}
	if len(p.names) == 0 {
		return p, nil
	}
	if p.sheet, err = plan.Compile(); err == nil {
		_, err = p.draw(0)
	}
	return p, err
}

// draw returns a value for each name. They follow from the seed that the simulator gets.
func (p parameters) draw(seed uint64) ([]float64, error) {
	if p.sheet == nil {
		return nil, nil
	}
	values := p.sheet.Begin(rng.Key(*seedOf(seed)).For("parameters")).Start
	for i, x := range values {
		if !(math.Abs(x) <= math.MaxFloat64) {
			return nil, fmt.Errorf("%w: parameters.%s is %v", envs.ErrUnfit, p.names[i], x)
		}
	}
	return values, nil
}

// named is [parameters.draw] by name.
func (p parameters) named(seed uint64) (map[string]float64, error) {
	values, err := p.draw(seed)
	named := map[string]float64{}
	for i, x := range values {
		named[p.names[i]] = x
	}
	return named, err
}

// checkOffered refuses a name that the simulator would ignore.
func (p parameters) checkOffered(offered []string) error {
	for _, name := range p.names {
		if len(offered) == 0 {
			return errors.New(`the options have parameters, and it offers none: a program lists them as "parameters", and an environment's are its numeric attributes`)
		} else if !slices.Contains(offered, name) {
			return fmt.Errorf("it has no parameter %.80q%s. It has %.80q", name, spelling.Hint(name, offered), offered[:min(len(offered), 40)])
		}
	}
	return nil
}
