// Package surrogate predicts fitness with a Gaussian process over the distance
// between genomes, after Komura et al., "Proposal and Evaluation of
// Surrogate-Assisted Self-Adaptive MBEANN".
//
// A [Reading] says where the model departs from the paper's equations.
package surrogate

import (
	"cmp"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/cores"
	"github.com/evolane/evolane/exact"
	"github.com/evolane/evolane/internal/numeric/linalg"
)

// Model is a Gaussian process. What it answers depends only on its training set
// and on θ, so a checkpoint needs nothing else of it.
type Model struct {
	// Kernel, if set before the first use, replaces the paper's.
	Kernel Kernel

	reading   Reading
	pool      *cores.Pool
	catalogue catalogue

	// These line up with the training set.
	numbers []int
	points  []point
	sizes   []float64
	fitness []float64
	// overlaps[i] holds those of member i with itself and each later one.
	overlaps [][]float64

	posterior  posterior
	comparison comparison
	queries    []point
}

// NewModel returns a model with no training set. The mutation settings give it
// the scale of the weights.
func NewModel(mutation evolve.Mutation, reading Reading, pool *cores.Pool) *Model {
	span := min(mutation.WeightLimit, 4096*max(mutation.Step, 1e-9))
	return &Model{reading: reading, pool: pool, catalogue: catalogue{scale: resolution / span, linksOnly: reading.LinksOnly, numbers: map[uint64]int32{}}}
}

// Train replaces the training set by members, which are consecutive evaluations.
// Only those that it has not seen cost time. [Model.Condition] must follow.
func (m *Model) Train(members []evolve.Member) {
	gone := 0
	for ; gone < len(m.numbers) && m.numbers[gone] != members[0].Number; gone++ {
		m.catalogue.remove(m.points[gone])
	}
	m.numbers, m.points, m.sizes = m.numbers[gone:], m.points[gone:], m.sizes[gone:]
	m.fitness, m.overlaps = fitnessOf(members), m.overlaps[gone:]

	kept := len(m.points)
	if kept == len(members) {
		return
	}
	for _, member := range members[kept:] {
		p := m.catalogue.add(member.Genome)
		m.numbers, m.points, m.sizes = append(m.numbers, member.Number), append(m.points, p), append(m.sizes, float64(p.size))
		m.overlaps = append(m.overlaps, nil)
	}
	overlaps := m.compare(m.points[kept:])
	for i := range m.overlaps {
		for j := max(i, kept); j < len(members); j++ {
			m.overlaps[i] = append(m.overlaps[i], *overlaps.At(i, j-kept))
		}
	}
}

// fitnessOf ranks members that passed a limit below the others.
func fitnessOf(members []evolve.Member) []float64 {
	fitness := make([]float64, len(members))
	for i, member := range evolve.Penalised(members) {
		fitness[i] = member.Fitness
	}
	return fitness
}

// posterior is the process conditioned on the newest members of the training set.
type posterior struct {
	θ Theta
	// factor is U in K/θ1 = UᵀU, and the first column of z is U⁻ᵀy.
	factor linalg.Cholesky
	z      linalg.Matrix
	θ1     float64
	// Fitness is mean + sd·y.
	mean, sd float64
}

// condition reports whether K is safely positive definite for the newest n members.
func (m *Model) condition(θ Theta, n int) bool {
	p, first, noise := &m.posterior, len(m.points)-n, exact.Exp(θ.Noise)
	sizes := m.sizes[first:]
	p.θ = θ
	p.factor.Resize(n, n)
	m.pool.Each(linalg.Panels(n), func(q int) {
		panel, left := p.factor.Panel(q), q*linalg.Width
		rows := min(left+linalg.Width, n)
		for i, overlaps := range m.overlaps[first : first+rows] {
			row := panel[i*linalg.Width:][:linalg.Width]
			below := max(0, i-left)
			linalg.Fill(row[:below], -matchUnit)
			copy(row[below:], overlaps[left+below-i:])
		}
		m.correlate(θ, panel, sizes[:rows], inPanel(sizes, q))
		for i := left; i < rows; i++ {
			*p.factor.At(i, i) += noise
		}
	})
	// A true covariance leaves each pivot at least the noise. This kernel may not,
	// and a pivot near 0 would make the predictions wild.
	if !p.factor.Factorize(m.pool, noise/2) {
		return false
	}

	p.standardise(m.fitness[first:], m.reading.RawFitness)
	p.factor.Solve(p.z.Panel(0))
	p.θ1 = 0
	for i := range n {
		z := *p.z.At(i, 0)
		p.θ1 = math.FMA(z, z, p.θ1)
	}
	p.θ1 /= float64(n)
	return true
}

// standardise puts y into z. A failed evaluation counts as the worst of the others.
// Raw fitness is scaled too, which θ1 undoes, but is measured from 0.
func (p *posterior) standardise(fitness []float64, raw bool) {
	worst, best := math.Inf(1), math.Inf(-1)
	for _, f := range fitness {
		if f != evolve.FailedFitness {
			worst, best = min(worst, f), max(best, f)
		}
	}
	if worst > best {
		worst, best = 0, 0
	}
	// Working from 0 to 1 keeps the squares finite.
	span, n := cmp.Or(best-worst, 1), float64(len(fitness))
	unit := func(f float64) float64 { return (max(f, worst) - worst) / span }
	var sum, squares float64
	for _, f := range fitness {
		sum += unit(f)
	}
	mean := sum / n
	for _, f := range fitness {
		squares = math.FMA(unit(f)-mean, unit(f)-mean, squares)
	}
	sd := cmp.Or(math.Sqrt(squares/n), 1)
	p.mean, p.sd = math.FMA(mean, span, worst), sd*span
	if raw {
		p.mean, mean = 0, -worst/span
	}

	p.z.Resize(len(fitness), 1)
	clear(p.z.Panel(0))
	for i, f := range fitness {
		*p.z.At(i, 0) = (unit(f) - mean) / sd
	}
}

// Condition readies the model for [Model.Predict]. The kernel is not positive
// definite, so it raises θ3 until K factorises, and returns the θ that did.
func (m *Model) Condition(θ Theta) Theta {
	for !m.condition(θ, len(m.points)) {
		θ.Noise += 0.75
	}
	return θ
}

// Prediction is the model's belief about a genome's fitness.
type Prediction struct {
	Mean, SD float64
	// Safety is nil unless the model expects it to pass a limit.
	Safety *evolve.Safety
}

// Predict returns μ = k*ᵀK⁻¹y and σ² = k(x, x) − k*ᵀK⁻¹k* for each member's genome.
func (m *Model) Predict(members []evolve.Member) []Prediction {
	predictions := make([]Prediction, len(members))
	for first := 0; first < len(members); first += batch {
		m.predict(predictions[first:], members[first:min(first+batch, len(members))])
	}
	return predictions
}

// batch bounds the memory that a large population takes.
const batch = 24 * linalg.Width

func (m *Model) predict(predictions []Prediction, members []evolve.Member) {
	m.queries = append(m.queries, make([]point, max(0, len(members)-len(m.queries)))...)
	queries, sizes := m.queries[:len(members)], make([]float64, len(members))
	m.pool.Each(len(members), func(i int) {
		m.catalogue.read(members[i].Genome, &queries[i])
		sizes[i] = float64(queries[i].size)
	})
	k := m.compare(queries)

	p := &m.posterior
	prior := 1 + exact.Exp(p.θ.Noise)
	m.pool.Each(linalg.Panels(len(members)), func(q int) {
		v := k.Panel(q)
		m.correlate(p.θ, v, m.sizes, inPanel(sizes, q))
		p.factor.Solve(v)
		μ, explained := linalg.Moments(v, p.z.Panel(0), len(m.points))
		for j := range inPanel(members, q) {
			σ := math.Sqrt(p.θ1 * max(0, prior-explained[j]))
			predictions[q*linalg.Width+j] = Prediction{Mean: math.FMA(μ[j], p.sd, p.mean), SD: σ * p.sd}
		}
	})
}
