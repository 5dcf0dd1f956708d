package expression

import (
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// Die draws one number, whose median is Middle.
type Die struct {
	normal bool
	Middle float64
}

// Throw draws the number.
func (d Die) Throw(random *rng.Stream) float64 {
	if d.normal {
		return random.Normal()
	}
	return random.Float()
}

// distributions holds the functions that draw. Each shapes a die's number by two arguments.
var distributions = map[string]struct {
	die   Die
	shape func(a, b, drawn value) value
}{
	"uniform": {Die{false, 0.5}, func(low, high, drawn value) value { return lanes.FMA(high.Sub(low), drawn, low) }},
	"normal":  {Die{true, 0}, func(mean, sd, drawn value) value { return lanes.FMA(sd, drawn, mean) }},
}

// Dice returns the functions that draw. They call throw once for each number.
func Dice(throw func(Die) lanes.Value) Names {
	names := Names{}
	for name, d := range distributions {
		each := Elementwise(3, func(x List) value { return d.shape(x[0], x[1], throw(d.die)) })
		names[name] = Term{Least: 2, Most: 3, Call: func(args []List) (List, error) {
			count, err := 1, error(nil)
			if len(args) == 3 {
				count, err = Whole(args[2], 1, MaxWork)
			}
			if err != nil {
				return nil, err
			}
			return each.Call([]List{args[0], args[1], make(List, count)})
		}}
	}
	return names
}
