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

// seen is one map with the keys of all of its parts.
type seen struct {
	*evolve.Observed
	Transitions *evolve.Transitions `cbor:",omitempty"`
	Safety      *evolve.Safety      `cbor:",omitempty"`
}

// seen returns nil if the entry has none of the parts.
func (e Entry) seen() *seen {
	if s := (seen{e.Observed, e.Transitions, e.Safety}); s != (seen{}) {
		return &s
	}
	return nil
}

func (e *Entry) see(s *seen) {
	if s != nil {
		e.Observed, e.Transitions, e.Safety = s.Observed, s.Transitions, s.Safety
	}
}

// packedEntry is an entry as it is stored outside a step.
type packedEntry struct {
	_         struct{} `cbor:",toarray"`
	Number    int
	Genome    [sha256.Size]byte
	Seed      uint64
	Parents   [2]int
	Predicted float64
	Fitness   float64
	Steps     int
	Rate      float64
	Failed    bool
	Learned   []float64
	Seen      *seen
}

// MarshalCBOR implements [cbor.Marshaler].
func (e Entry) MarshalCBOR() ([]byte, error) {
	e.Transitions = nil
	return cbor.Marshal(packedEntry{
		Number: e.Number, Genome: e.Genome, Seed: e.Seed, Parents: e.Parents, Predicted: e.Predicted,
		Fitness: e.Fitness, Steps: e.Steps, Rate: e.Rate, Failed: e.Failed, Learned: e.Learned, Seen: e.seen(),
	})
}

// UnmarshalCBOR implements [cbor.Unmarshaler].
func (e *Entry) UnmarshalCBOR(data []byte) error {
	var p packedEntry
	err := unmarshal(data, &p)
	*e = Entry{
		Number: p.Number, Genome: p.Genome, Seed: p.Seed, Parents: p.Parents, Predicted: p.Predicted,
		Fitness: p.Fitness, Steps: p.Steps, Rate: p.Rate, Failed: p.Failed, Learned: p.Learned,
	}
	e.see(p.Seen)
	return err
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
		if seen := e.seen(); seen != nil || e.Learned != nil {
			p.Extras = append(p.Extras, extra{Index: i, Learned: e.Learned, Seen: seen})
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
		s.Entries[x.Index].Learned = x.Learned
		s.Entries[x.Index].see(x.Seen)
	}
	return nil
}
