package dynamics

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/parts/formula"
)

// Band is a reward that a step earns while one of its values lies from Low to High.
type Band struct {
	// Value counts among a step's state, action and next observation.
	Value             int
	Low, High, Reward float32
}

const (
	mostBands = 8
	// Bands take the formula's place if they leave less than it does, and less than this share of the rewards' variance.
	bandsLeave = 0.1
)

func addBands(rewards []float32, bands []Band, values [][]float32) {
	for _, b := range bands {
		for j, x := range values[b.Value] {
			if b.Low <= x && x <= b.High {
				rewards[j] += b.Reward
			}
		}
	}
}

// fitBands looks for a reward that is constant but for some bands, as a point for each step near a goal is.
// Neither the formula nor a smooth network finds such edges.
func (w *World) fitBands() {
	steps := sample(w.usual(), linearSteps)
	if w.Bands = nil; len(steps) == 0 || len(w.Formula.Terms) > 0 && w.Formula.Unexplained < bandsLeave {
		return
	}
	values, left := w.columns(steps)
	usual := slices.Sorted(slices.Values(left))[len(left)/2]
	for j := range left {
		left[j] -= usual
	}
	orders := make([][]int, len(values))
	for value := w.States; value < len(values); value++ {
		orders[value] = ascending(values[value])
	}
	var bands []Band
	before := squares(left)
	for len(bands) < mostBands {
		best, most := Band{}, before/1000
		for value := w.States; value < len(values); value++ {
			for _, height := range []float32{slices.Min(left), slices.Max(left)} {
				if b, gain := bestBand(values[value], left, orders[value], height); gain > most {
					best, most, best.Value = b, gain, value
				}
			}
		}
		if best.Reward == 0 {
			break
		}
		bands, best.Reward = append(bands, best), -best.Reward
		addBands(left, []Band{best}, values)
	}
	if after := squares(left); after < bandsLeave*before {
		w.Bands, w.Formula = bands, formula.Formula{Constant: usual, Unexplained: after / before}
	}
}

func ascending(values []float32) []int {
	order := make([]int, len(values))
	for j := range order {
		order[j] = j
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[a], values[b]), a-b) })
	return order
}

func squares(values []float32) (sum float64) {
	for _, x := range values {
		sum += float64(x * x)
	}
	return sum
}

// bestBand returns the run of values whose rewards are most clearly nearer to a height than to 0, and the squares that its mean explains.
func bestBand(values, rewards []float32, order []int, height float32) (best Band, gain float64) {
	var most, lead, sum float64
	first := 0
	for i, j := range order {
		lead, sum = lead+float64(height*(rewards[j]-float32(height/2))), sum+float64(rewards[j])
		if i+1 < len(order) && values[order[i+1]] == values[j] {
			continue
		}
		if count := float64(i + 1 - first); lead > most {
			most, gain, best = lead, sum*sum/count, Band{Low: values[order[first]], High: values[j], Reward: float32(sum / count)}
		} else if lead <= 0 {
			first, lead, sum = i+1, 0, 0
		}
	}
	return best, gain
}
