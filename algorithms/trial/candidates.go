package trial

import (
	"slices"

	"github.com/evolane/evolane/algorithms/logbook"
)

const (
	// mostFinalists is the most that race. Up to three times as many are kept, as the worst fifth stay out.
	mostFinalists = 64
	// keptValues bounds the weights that candidates add to a snapshot.
	keptValues = 150_000
)

// candidates holds an even sample of those that a stage's steps have entered.
type candidates struct {
	// Kept holds every 2^Thinned-th of the Entered, in order.
	Kept             []logbook.Candidate
	Entered, Thinned int
	Newest           *logbook.Candidate
	// EpisodeSteps is the length of the champion's episode.
	EpisodeSteps int
}

func (c *candidates) enter(candidate logbook.Candidate) {
	c.Newest = &candidate
	if c.Entered++; c.Entered%(1<<c.Thinned) != 0 {
		return
	}
	c.Kept = append(c.Kept, candidate)
	if len(c.Kept) >= min(3*mostFinalists, max(4, keptValues/len(candidate.Genome.Values))) {
		var half []logbook.Candidate
		for i := 1; i < len(c.Kept); i += 2 {
			half = append(half, c.Kept[i])
		}
		c.Kept = half
		c.Thinned++
	}
}

// field returns at most n different finalists: the champion, the newest candidate,
// and others spread evenly over the ranks of the better four fifths.
func (c *candidates) field(champion *logbook.Champion, n int) []logbook.Candidate {
	field := []logbook.Candidate{{Genome: champion.Genome, Estimate: champion.Fitness, After: champion.Number}}
	if c.Newest == nil {
		return field
	}
	ranked := slices.SortedStableFunc(slices.Values(c.Kept), func(a, b logbook.Candidate) int { return b.Compare(a) })
	seen := map[[32]byte]bool{champion.Genome.Hash(): true}
	repeated := func(candidate logbook.Candidate) bool {
		hash := candidate.Genome.Hash()
		was := seen[hash]
		seen[hash] = true
		return was
	}
	if !repeated(*c.Newest) {
		field = append(field, *c.Newest)
	}
	ranked = slices.DeleteFunc(ranked[:len(ranked)-len(ranked)/5], repeated)
	places := min(n-len(field), len(ranked))
	for i := range places {
		field = append(field, ranked[i*len(ranked)/places])
	}
	return field
}
