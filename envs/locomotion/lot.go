package locomotion

import (
	"slices"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/exact/rng"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// lot is what an episode keeps of its start. It follows the positions and velocities in a public state.
// If the rules draw numbers at each step, a whole number comes last: the luck, which seeds those and counts the steps.
type lot struct{ draws, settings []expression.List }

func (r *referee) lotSize() (size int) {
	for _, n := range r.keptSizes {
		size += n
	}
	for _, s := range r.settings {
		size += len(s.drawn())
	}
	return size + min(1, len(r.stepDice))
}

func (r *referee) split(public []lanes.Value) (q, v, lot []lanes.Value) {
	return public[:len(r.Home)], public[len(r.Home):][:r.Velocities], public[len(r.Home)+r.Velocities:]
}

func (r *referee) unpack(values []lanes.Value) (l lot) {
	for _, size := range r.keptSizes {
		l.draws, values = append(l.draws, values[:size]), values[size:]
	}
	for _, s := range r.settings {
		own := slices.Clone(s.values)
		for _, i := range s.drawn() {
			own[i], values = values[0], values[1:]
		}
		l.settings = append(l.settings, own)
	}
	return l
}

// pack is the reverse of [referee.unpack].
func (r *referee) pack(l lot) (values []lanes.Value) {
	for i, size := range r.keptSizes {
		values = append(values, l.draws[i][:size]...)
	}
	for n, s := range r.settings {
		for _, i := range s.drawn() {
			values = append(values, l.settings[n][i])
		}
	}
	return values
}

// firstLuck leaves room for a float64 to count on from it.
func firstLuck(random *rng.Stream) float64 { return float64(random.Uint64() >> 12) }

// throw writes a moment's random numbers, each some places after the last.
func (r *referee) throw(luck float64, into []float64, stride int) {
	random := rng.Key(int64(luck)).Stream()
	for i, die := range r.stepDice {
		into[i*stride] = die.Throw(&random)
	}
}

// withDice returns a public state or a lot, followed by its moment's random numbers.
func (r *referee) withDice(values []float64) []float64 {
	if len(r.stepDice) == 0 {
		return values
	}
	all := make([]float64, len(values)+len(r.stepDice))
	r.throw(values[len(values)-1], all[copy(all, values):], 1)
	return all
}
