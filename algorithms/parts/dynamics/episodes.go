package dynamics

import (
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/exact/rng"
)

// push is the size of an imagined episode's constant miss, against the usual. A controller must learn to remove the offset that it leaves.
const push = 0.25

// Episodes is a batch of imagined episodes. Each follows a stored game from some step on: it has that
// game's misses, or their opposites, and its held values jump as they did there.
type Episodes struct {
	State dense.Matrix
	world *World
	lanes []lane
}

type lane struct {
	random rng.Stream
	// at is the stored step whose miss comes next. Over says that its game has been followed to the end.
	at int
	// followed is the one whose miss came last.
	followed int
	over     bool
	sign     float32
	push     []float32
}

// NewEpisodes returns a batch of which none has begun.
func (w *World) NewEpisodes(columns int) *Episodes {
	e := &Episodes{dense.NewMatrix(w.States, columns), w, make([]lane, columns)}
	for j := range e.lanes {
		e.lanes[j] = lane{over: true, push: make([]float32, w.Observations)}
	}
	return e
}

// draw returns the place of a stored step. While more are to come the last ones are likelier, since they say more about where a controller now goes.
func (w *World) draw(random *rng.Stream) int {
	n := len(w.steps)
	if w.confines != nil {
		return random.Intn(n)
	}
	return n - 1 - random.Intn(max(n/4+1, 1+random.Intn(n)))
}

// Over says that an episode has used up its game.
func (e *Episodes) Over(j int) bool { return e.lanes[j].over }

func (e *Episodes) begin(j, at int, random rng.Stream) {
	l := &e.lanes[j]
	l.random, l.at, l.over = random, at, false
	l.sign = float32(2*l.random.Intn(2) - 1)
	e.State.SetColumn(j, e.world.steps[at].values[:e.world.States])
}

// Begin starts an episode from a stored state. Half of them get other held values, or a few games would show too few set points.
func (e *Episodes) Begin(j int, key rng.Key, horizon int) {
	w, random := e.world, key.Stream()
	at := w.draw(&random)
	if w.steps[at].Age < horizon {
		at -= w.steps[at].Age
	}
	e.begin(j, at, random)
	l := &e.lanes[j]
	redraw := l.random.Chance(0.5)
	for i, held := range w.Held {
		if l.push[i] = float32(push*l.random.Normal()) * w.missed[i]; held && redraw {
			jump := float32(l.random.Uniform(float64(w.low[i]), float64(w.high[i]))) - e.State.Row(i)[j]
			e.State.Row(i)[j] += jump
			for k := range w.Memory {
				e.State.Row(w.Observations + k)[j] += float32(jump * w.remember.Row(k)[w.driving()+1+i])
			}
		}
	}
}

// Misses sets those of the next step, which starts from a state.
func (e *Episodes) Misses(misses, state dense.Matrix) {
	w := e.world
	for j := range e.lanes {
		l := &e.lanes[j]
		s := &w.steps[l.at]
		l.followed = l.at
		for i, miss := range s.miss {
			switch at := i*misses.Stride + j; {
			case !s.jumps:
				misses.Data[at] = float32(l.sign*miss) + l.push[i]
			case w.Held[i] && miss != 0:
				misses.Data[at] = s.values[w.driving()+i] - state.Data[at]
			default:
				misses.Data[at] = miss
			}
		}
		if l.at++; s.Last {
			l.at, l.over = w.draw(&l.random), true
		}
	}
}

// Stored sets a batch to stored states, and to the actions that were taken in them.
func (w *World) Stored(state, action dense.Matrix, random *rng.Stream) {
	for j := range state.Columns {
		values := w.steps[w.draw(random)].values
		state.SetColumn(j, values[:state.Rows])
		action.SetColumn(j, values[w.States:w.driving()])
	}
}
