package neat

import (
	"cmp"
	"math"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/exact/rng"
)

// lineage is what a species keeps from one generation to the next.
type lineage struct {
	Representative *genome.Genome
	// Best is its highest true fitness, and Stale counts the generations since.
	Best  float64
	Stale int
}

type species struct {
	lineage
	// members are in order of fitness, the best first.
	members []evolve.Member
}

// place is a member's nearest species so far.
type place struct {
	species  int
	distance float64
}

// representative is the distance of a member that stands for its species, so none is nearer.
const representative = -1

// speciate divides a ranked population. It takes population × species distances, twice at most, and
// once more for each link that DNEAT-C adds. That spares a species' representative and its fittest member.
func (e *Evolver) speciate(key rng.Key, ranked []evolve.Member) []species {
	places := slices.Repeat([]place{{distance: math.Inf(1)}}, len(ranked))
	var all []species
	seat := func(l lineage, member int) {
		l.Representative = ranked[member].Genome
		places[member] = place{len(all), representative}
		for i, d := range e.distances(l.Representative, ranked) {
			if d < places[i].distance {
				places[i] = place{len(all), d}
			}
		}
		all = append(all, species{lineage: l})
	}
	for _, old := range e.lineages[:min(len(e.lineages), len(ranked))] {
		distances := e.distances(old.Representative, ranked)
		for i, p := range places {
			if p.distance == representative {
				distances[i] = math.Inf(1)
			}
		}
		seat(old, slices.Index(distances, slices.Min(distances)))
	}
	if len(all) == 0 {
		seat(lineage{Best: evolve.FailedFitness}, 0)
	}
	threshold := e.threshold(places, len(all))
	led := make([]bool, len(ranked))
	for i := 0; i < len(places) && len(all) < e.mostSpecies(); i++ {
		if e.Pruning.NewSpecies && places[i].distance != representative && led[places[i].species] {
			ranked[i].Genome, places[i] = e.seekSpecies(key.At(i), ranked[i].Genome, all, threshold)
		}
		if places[i].distance > threshold {
			seat(lineage{Best: evolve.FailedFitness}, i)
		}
		led[places[i].species] = true
	}
	for i, p := range places {
		all[p.species].members = append(all[p.species].members, ranked[i])
	}
	return all
}

func (e *Evolver) distances(from *genome.Genome, members []evolve.Member) []float64 {
	const chunk = 64 // One distance is too little work to hand to another core.
	distances := make([]float64, len(members))
	e.Pool.Each((len(members)+chunk-1)/chunk, func(c int) {
		for i := c * chunk; i < min(len(members), (c+1)*chunk); i++ {
			distances[i] = e.distance(from, members[i].Genome)
		}
	})
	return distances
}

// threshold steers by leaving just enough members outside it to found half of
// the missing species. It needs no scale, so it works with any mutation step.
func (e *Evolver) threshold(places []place, species int) float64 {
	if e.TargetSpecies == 0 {
		return e.Threshold
	}
	distances := make([]float64, len(places))
	for i, p := range places {
		distances[i] = p.distance
	}
	slices.Sort(distances)
	outside := (max(0, e.TargetSpecies-species) + 1) / 2
	return max(0, distances[max(0, len(distances)-1-outside)])
}

// smallest is the size below which no species' share falls.
func (e *Evolver) smallest() int { return min(max(2, e.Elites), e.Population) }

// mostSpecies leaves half of a generation to be won by fitness, so that elites never fill it.
func (e *Evolver) mostSpecies() int { return max(1, e.Population/(2*e.smallest())) }

// cull returns the species that have not stagnated, the best first. A surrogate's
// estimates neither age a species nor renew it, and a member that passed a limit sets no record.
func (e *Evolver) cull(all []species) (living []species) {
	slices.SortStableFunc(all, func(a, b species) int { return cmp.Compare(b.members[0].Fitness, a.members[0].Fitness) })
	for rank, s := range all {
		if i := slices.IndexFunc(s.members, func(m evolve.Member) bool { return m.Number != 0 }); i >= 0 {
			s.Stale++
			if m := s.members[i]; m.Fitness > s.Best && m.Safety.Beyond() == 0 {
				s.Best, s.Stale = m.Fitness, 0
			}
		}
		if rank < e.Spared || s.Stale < e.Stagnation {
			living = append(living, s)
		}
	}
	return living
}

// shares returns the species' next sizes, which add up to the population. Each
// moves halfway toward a size in proportion to its mean fitness above the worst.
func (e *Evolver) shares(living []species) []int {
	merits := merits(living)
	smallest := e.smallest()
	claims := make([]float64, len(living))
	for i, fraction := range fractions(merits) {
		deserved := max(float64(smallest), fraction*float64(e.Population))
		claims[i] = max(0, float64((deserved+float64(len(living[i].members)))/2)-float64(smallest))
	}
	// Rounding the running sum makes the total exact.
	sizes := make([]int, len(living))
	free, given, sum := e.Population-smallest*len(living), 0, 0.0
	for i, fraction := range fractions(claims) {
		sum += fraction
		due := int(math.Round(sum * float64(free)))
		sizes[i], given = smallest+due-given, due
	}
	return sizes
}

// merits returns how far each species' mean lies above the worst fitness. A
// failed evaluation counts as the worst that did not fail.
func merits(living []species) []float64 {
	worst := math.MaxFloat64
	for _, s := range living {
		for _, m := range s.members {
			if m.Fitness != evolve.FailedFitness {
				worst = min(worst, m.Fitness)
			}
		}
	}
	merits := make([]float64, len(living))
	for i, s := range living {
		for _, m := range s.members {
			merits[i] += max(0, m.Fitness-worst)
		}
		merits[i] /= float64(len(s.members))
	}
	return merits
}

// fractions scales weights to a sum of 1. If all are 0 they become equal.
func fractions(weights []float64) []float64 {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	if total == 0 {
		return slices.Repeat([]float64{1 / float64(len(weights))}, len(weights))
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}
