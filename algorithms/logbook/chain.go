package logbook

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
)

// Chain returns a trial's digest after a step, given the one before it, which is
// "" at the start. Each evaluation adds one link: the SHA-256 of the digest so far
// in hex, the genome's hash, five little-endian words (number, seed, fitness,
// steps, rate) and the phase's name. With limits, the words go on with the
// violations, the early ends, the rescues and each excess.
func Chain(previous string, phase strategy.Phase, evaluations []Evaluation, results []evolve.Result) string {
	link := []byte(previous)
	for i, e := range evaluations {
		r := results[i]
		link = append(link, e.Genome[:]...)
		for _, word := range [...]uint64{uint64(e.Number), e.Seed, math.Float64bits(r.Fitness), uint64(r.Steps), math.Float64bits(r.Rate)} {
			link = binary.LittleEndian.AppendUint64(link, word)
		}
		if s := r.Safety; s != nil {
			for _, count := range [...]int{s.Violations, s.EarlyEnds, s.Rescues} {
				link = binary.LittleEndian.AppendUint64(link, uint64(count))
			}
			for _, excess := range s.Excess {
				link = binary.LittleEndian.AppendUint64(link, math.Float64bits(excess))
			}
		}
		link = append(link, phase...)
		sum := sha256.Sum256(link)
		link = hex.AppendEncode(link[:0], sum[:])
	}
	return string(link)
}
