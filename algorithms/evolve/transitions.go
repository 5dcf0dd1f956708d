package evolve

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// Transitions is one episode, step by step. Step t saw row t of Observations and
// Legal, applied row t of Outputs, earned Rewards[t], and led to row t+1. Every number is finite.
type Transitions struct {
	// Observations has a row of raw inputs for each step, and one for the last state.
	Observations Floats
	// Outputs has a row for each step: those that the task reads, from 0 to 1, exploration included.
	Outputs Floats
	// Rewards are the task's lessons, if it gives any.
	Rewards Floats
	// Excess has a row for each step, with a value for each of the task's limits.
	Excess Floats `cbor:",omitzero"`
	// Legal says which outputs could be chosen, in a row for each of Observations.
	// It is empty unless the task forbids some choices.
	Legal []bool `cbor:",omitempty"`
	// Boundaries lists the steps that ended one game of several, which resets the network.
	Boundaries []int `cbor:",omitempty"`
	// Terminated says that the task's own rule ended the episode. Otherwise it was cut off.
	Terminated bool
	// Failed says that the last step was a failure.
	Failed bool `cbor:",omitempty"`
}

// Steps returns the length of the episode.
func (t *Transitions) Steps() int { return len(t.Rewards) }

// First returns the episode as if it had been cut off after some steps, if it had more.
func (t *Transitions) First(steps int) *Transitions {
	all := t.Steps()
	if all <= steps {
		return t
	}
	return &Transitions{
		Observations: t.Observations[:len(t.Observations)/(all+1)*(steps+1)], Legal: t.Legal[:len(t.Legal)/(all+1)*(steps+1)],
		Outputs: t.Outputs[:len(t.Outputs)/all*steps], Rewards: t.Rewards[:steps], Excess: t.Excess[:len(t.Excess)/all*steps],
		Boundaries: slices.DeleteFunc(slices.Clone(t.Boundaries), func(step int) bool { return step >= steps }),
	}
}

// Floats is a list that CBOR holds as one string of bytes: the size of a number, and
// then the numbers, little-endian. The size is 4 if float32 holds them all exactly, or else 8.
type Floats []float64

// MarshalBinary implements [encoding.BinaryMarshaler].
func (f Floats) MarshalBinary() ([]byte, error) {
	if slices.ContainsFunc(f, func(x float64) bool { return float64(float32(x)) != x }) {
		return binary.Append(append(make([]byte, 0, 1+8*len(f)), 8), binary.LittleEndian, []float64(f))
	}
	data := append(make([]byte, 0, 1+4*len(f)), 4)
	for _, x := range f {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
	}
	return data, nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (f *Floats) UnmarshalBinary(data []byte) error {
	if len(data) == 0 || data[0] != 4 && data[0] != 8 || (len(data)-1)%int(data[0]) != 0 {
		return errors.New("a list of numbers is damaged")
	}
	size, data := int(data[0]), data[1:]
	*f = make(Floats, len(data)/size)
	if size == 8 {
		_, err := binary.Decode(data, binary.LittleEndian, []float64(*f))
		return err
	}
	for i := range *f {
		(*f)[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
	}
	return nil
}
