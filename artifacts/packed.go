package artifacts

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/strategy"
)

// packedStep is a step as it is stored. Rows of a fixed size are read much
// faster than CBOR's items, and an audit reads every one.
type packedStep struct {
	_          struct{} `cbor:",toarray"`
	Phase      strategy.Phase
	Rows       []byte
	Resimulate bool
	// Extras holds, by index, what few entries have.
	Extras []extra
}

type extra struct {
	_       struct{} `cbor:",toarray"`
	Index   int
	Learned []float64
	Seen    *seen
}

// seen is one map with the keys of both of its parts.
type seen struct {
	*evolve.Observed
	Transitions *evolve.Transitions `cbor:",omitempty"`
}

// A row is the genome's hash, eight little-endian words, and 1 if the evaluation failed.
const rowSize = sha256.Size + 8*8 + 1

var errPacking = errors.New("a step's rows are not whole")

// MarshalCBOR implements [cbor.Marshaler].
func (s Step) MarshalCBOR() ([]byte, error) {
	p := packedStep{Phase: s.Phase, Rows: make([]byte, 0, len(s.Entries)*rowSize), Resimulate: s.Resimulate}
	for i, e := range s.Entries {
		p.Rows = append(p.Rows, e.Genome[:]...)
		for _, word := range [...]uint64{
			uint64(e.Number), e.Seed, uint64(e.Parents[0]), uint64(e.Parents[1]),
			math.Float64bits(e.Predicted), math.Float64bits(e.Fitness), uint64(e.Steps), math.Float64bits(e.Rate),
		} {
			p.Rows = binary.LittleEndian.AppendUint64(p.Rows, word)
		}
		if p.Rows = append(p.Rows, 0); e.Failed {
			p.Rows[len(p.Rows)-1] = 1
		}
		if e.Observed != nil || e.Transitions != nil {
			p.Extras = append(p.Extras, extra{Index: i, Learned: e.Learned, Seen: &seen{e.Observed, e.Transitions}})
		} else if e.Learned != nil {
			p.Extras = append(p.Extras, extra{Index: i, Learned: e.Learned})
		}
	}
	return cbor.Marshal(p)
}

// UnmarshalCBOR implements [cbor.Unmarshaler].
func (s *Step) UnmarshalCBOR(data []byte) error {
	var p packedStep
	if err := unmarshal(data, &p); err != nil {
		return err
	}
	if len(p.Rows)%rowSize != 0 {
		return errPacking
	}
	*s = Step{Phase: p.Phase, Entries: make([]Entry, len(p.Rows)/rowSize), Resimulate: p.Resimulate}
	for i := range s.Entries {
		row := (*[rowSize]byte)(p.Rows[i*rowSize:])
		word := func(n int) uint64 { return binary.LittleEndian.Uint64(row[sha256.Size+8*n:]) }
		s.Entries[i] = Entry{
			Genome: [sha256.Size]byte(row[:]), Number: int(word(0)), Seed: word(1), Parents: [2]int{int(word(2)), int(word(3))},
			Predicted: math.Float64frombits(word(4)), Fitness: math.Float64frombits(word(5)), Steps: int(word(6)),
			Rate: math.Float64frombits(word(7)), Failed: row[rowSize-1] != 0,
		}
	}
	for _, x := range p.Extras {
		if x.Index < 0 || x.Index >= len(s.Entries) {
			return errPacking
		}
		entry := &s.Entries[x.Index]
		if entry.Learned = x.Learned; x.Seen != nil {
			entry.Observed, entry.Transitions = x.Seen.Observed, x.Seen.Transitions
		}
	}
	return nil
}
