package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	// limit32 keeps a sum of products far from float32's overflow.
	limit32 = 1e15
	// largestWhole32 is where float32 starts to skip whole numbers.
	largestWhole32 = 1 << 24

	// coarsest is the largest step from one float32 observation to the next, after scaling, that a network can bear.
	coarsest = 0.05

	// In float64, sigmoid is 0 or 1 beyond these levels, which makes choices tie. In float32
	// it is so much sooner, so there a choice compares the levels, kept within these.
	lowestLevel, highestLevel = -709.5, 36.75
)

// narrow rounds the tables to float32, or says what does not fit.
func (t *tables) narrow() error {
	for _, choice := range t.Choices {
		if max(-choice.Start, choice.Start+choice.Count) > largestWhole32 {
			return fmt.Errorf("float32 cannot hold every value of a choice that starts at %d", choice.Start)
		}
	}
	if t.Clip > 0 {
		t.Clip = rounded(min(max(t.Clip, 1/limit32), limit32))
	}
	t.Limit, t.Gain = rounded(limit32), rounded(t.Gain)
	low, high, shift := t.Low, t.High, t.Shift
	t.WideInputs = t.needsWideInputs()
	err := cmp.Or(
		narrow("weight", &t.Weights, limit32), narrow("bias", &t.Biases, limit32),
		narrow("shift", &t.Shift, math.MaxFloat32), narrow("scale", &t.Scale, math.MaxFloat32),
		narrow("bound", &t.Low, math.MaxFloat32/2), narrow("bound", &t.High, math.MaxFloat32/2),
	)
	if t.WideInputs {
		t.Shift = shift
	} else {
		for i := range t.Lowest {
			t.Lowest[i], t.Highest[i] = nearest32(t.Lowest[i]), nearest32(t.Highest[i])
		}
	}
	// Bounds round inward, where a float32 lies between them.
	for i := range low {
		inLow, inHigh := float32(t.Low[i]), float32(t.High[i])
		if t.Low[i] < low[i] {
			inLow = math.Nextafter32(inLow, math.MaxFloat32)
		}
		if t.High[i] > high[i] {
			inHigh = math.Nextafter32(inHigh, -math.MaxFloat32)
		}
		if inLow <= inHigh {
			t.Low[i], t.High[i] = float64(inLow), float64(inHigh)
		}
	}
	return err
}

// needsWideInputs says whether a link reads an input that lies so far from 0 that float32 would hide how it varies.
func (t *tables) needsWideInputs() bool {
	return slices.ContainsFunc(t.Sources, func(i int) bool {
		return i < len(t.Shift) && math.Abs(t.Shift[i]*t.Scale[i])*0x1p-23 > coarsest
	})
}

func rounded(x float64) float64 { return float64(float32(x)) }

func nearest32(x float64) float64 { return rounded(min(max(x, -math.MaxFloat32), math.MaxFloat32)) }

// narrow replaces a list with a rounded copy.
func narrow(what string, list *[]float64, limit float64) (err error) {
	*list = slices.Clone(*list)
	for i, x := range *list {
		if math.Abs(x) > limit {
			err = fmt.Errorf("the %s %g is too large for float32, where the limit is ±%.2g", what, x, limit)
		}
		(*list)[i] = rounded(x)
	}
	return err
}

// Float32Policy has the bits of the format c in float32, as compiled with no fused
// multiply-adds. Its actions are in evolane's order, with the continuous ones first.
type Float32Policy struct {
	t                   *tables
	state, sums, levels []float32
}

// NewFloat32Policy returns a policy that is ready for an episode.
func NewFloat32Policy(c Controller) (*Float32Policy, error) {
	t, err := tabulate(c, Options{Float32: true})
	return &Float32Policy{t, make([]float32, t.Slots), make([]float32, t.Widest), make([]float32, t.Slots)}, err
}

// WideInputs says that the export takes its observations in float64, since float32 would hide how one of them varies.
func (p *Float32Policy) WideInputs() bool { return p.t.WideInputs }

// Reset readies the policy for another episode.
func (p *Float32Policy) Reset() { clear(p.state) }

// Act returns the action for an observation. legal may be nil, which allows every choice.
func (p *Float32Policy) Act(observation []float64, legal []bool) (action []float64) {
	t := p.t
	p.read(observation)
	p.update()
	for i := range t.Low {
		low, high := float32(t.Low[i]), float32(t.High[i])
		action = append(action, float64(min(low+float32((high-low)*p.state[t.Inputs+i]), high)))
	}
	at := len(t.Low)
	for _, choice := range t.Choices {
		best, largest := 0, float32(-limit32)
		for k := range choice.Count {
			if level := p.levels[t.Inputs+at+k]; level > largest && (legal == nil || legal[at+k]) {
				best, largest = k, level
			}
		}
		action, at = append(action, float64(choice.Start+best)), at+choice.Count
	}
	return action
}

func (p *Float32Policy) read(observation []float64) {
	t := p.t
	for i := range t.Inputs {
		x, observed := float32(observation[i]), rounded(observation[i])
		if t.WideInputs {
			x, observed = float32(observation[i]-t.Shift[i])*float32(t.Scale[i]), observation[i]
		} else if t.Shift != nil {
			x = (x - float32(t.Shift[i])) * float32(t.Scale[i])
		}
		known := t.Lowest == nil || t.Lowest[i] <= observed && observed <= t.Highest[i]
		if bound := float32(cmp.Or(t.Clip, t.Limit)); known && -limit32 <= x && x <= limit32 {
			p.state[i] = min(max(x, -bound), bound)
		}
	}
}

func (p *Float32Policy) update() {
	t, first, link := p.t, 0, 0
	for _, end := range t.StageEnds {
		for node := first; node < end; node++ {
			sum := float32(t.Biases[node])
			for ; link < t.LinkEnds[node]; link++ {
				sum += float32(float32(t.Weights[link]) * p.state[t.Sources[link]])
			}
			p.sums[node-first] = sum
		}
		for node := first; node < end; node++ {
			slot, sum := t.NodeSlots[node], p.sums[node-first]
			if node < len(t.Linear) {
				p.state[slot] = min(max(sum, -limit32*float32(t.Linear[node])), limit32)
			} else {
				p.levels[slot] = min(max(float32(t.Gain)*sum, lowestLevel), highestLevel)
				p.state[slot] = sigmoid32(p.levels[slot])
			}
		}
		first = end
	}
}

// sigmoid32 is the function of policy.c.tmpl, operation for operation.
func sigmoid32(z float32) float32 {
	x := min(max(-z, -80), 80)
	k := int32(float32(x*1.442695)+127.5) - 127
	r := x - float32(float32(k)*0.693359375) + float32(float32(k)*2.1219444e-4)
	series := float32(1.0 / 720)
	for _, coefficient := range [...]float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1} {
		series = coefficient + float32(r*series)
	}
	return 1 / (1 + float32(series*math.Float32frombits(uint32(k+127)<<23)))
}
