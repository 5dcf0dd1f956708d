package dynamics

import (
	"math"

	"github.com/evolane/evolane/internal/numeric/linalg"
)

// lags are the steps of the past from which a PID controller's next move follows, or a cascade's.
const lags = 5

// Evidence says how clearly the stored steps show what an action does. Only moves that do not follow from the
// plant's own past can show that, such as those after a new set point. Feedback alone shows only the controller.
type Evidence struct {
	// Free is the share of the action's moves, by their squares, that does not follow from that past and the other actions.
	Free float64
	// Effect is the largest that this share has on a later observation, in standard errors.
	Effect float64
}

// Evidence returns that of each action, by local projections (Jordà, 2005).
func (w *World) Evidence() []Evidence {
	all := make([]Evidence, w.Actions)
	for ahead := 1; ahead <= longestDelay; ahead += (ahead + 2) / 3 {
		g, actions, places := w.project(ahead)
		count, inputs := float64(len(places)), actions+w.Actions
		if len(places) < 2*inputs {
			break
		}
		λ := 1e-9 * count
		for i := range inputs {
			g.Sweep(i, λ)
		}
		for a := range all {
			free := -1 / g[actions+a][actions+a]
			if ahead == 1 {
				all[a].Free = free / max(w.moves(a, places), 1e-3)
			}
			for y := inputs; y < len(g); y++ {
				noise := max(g[y][y], λ) / (count - float64(inputs))
				all[a].Effect = max(all[a].Effect, math.Abs(g[actions+a][y])*math.Sqrt(free/noise))
			}
		}
	}
	return all
}

// moves returns the sum of the squares of an action's changes in some steps.
func (w *World) moves(action int, places []int) (sum float64) {
	for _, at := range places {
		move := float64(w.steps[at].Action[action] - w.steps[at-1].Action[action])
		sum = math.FMA(move, move, sum)
	}
	return sum
}

// project returns the sums over rows of a 1, the past, the action, and the observations that the dynamics
// read as they were some steps ahead. It also returns the action's place, and the places of the rows' steps.
func (w *World) project(ahead int) (g linalg.Gram, actions int, places []int) {
	var moving []int
	for i, held := range w.Held {
		if !held || w.mayAct(i) {
			moving = append(moving, i)
		}
	}
	for at, s := range w.steps[:max(len(w.steps)-ahead+1, 0)] {
		if s.Age >= lags && w.steps[at+ahead-1].Age == s.Age+ahead-1 {
			places = append(places, at)
		}
	}
	places, actions = sample(places, 4*linearSteps), 1+(lags+1)*len(moving)+lags*w.Actions
	return linalg.NewGram(actions+w.Actions+len(moving), len(places), func(r int, values []float64) float64 {
		values = append(values[:0], 1)
		for _, s := range w.steps[places[r]-lags : places[r]+1] {
			for _, i := range moving {
				values = append(values, float64(s.values[i]))
			}
			for _, a := range s.Action {
				values = append(values, float64(a))
			}
		}
		for _, i := range moving {
			values = append(values, float64(w.steps[places[r]+ahead-1].values[w.driving()+i]))
		}
		return 1
	}), actions, places
}
