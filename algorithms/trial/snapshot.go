package trial

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/cores"
)

const snapshotVersion = 1

// snapshot is a trial's state, with the members' genomes moved to a table that
// holds each once.
type snapshot struct {
	Version int
	State   state
	Evolver cbor.RawMessage
	Table   genome.Table
	// Genomes indexes Table for each member of State.groups.
	Genomes []int
}

// groups returns every list of members in the state.
func (s *state) groups() []*[]evolve.Member {
	return []*[]evolve.Member{&s.Loop.Training, &s.Loop.Bred, &s.Population, &s.Pending}
}

// memory returns a pointer to what the algorithm's family keeps beside the state.
func (t *Trial) memory() any {
	if t.search != nil {
		return &t.relay
	}
	return t.evolver.State()
}

// Snapshot returns all that [Restore] needs to go on bit for bit. After the same
// steps it has the same bytes, however often the trial was restored on the way.
func (t *Trial) Snapshot() ([]byte, error) {
	out := snapshot{Version: snapshotVersion, State: t.state}
	var genomes []*genome.Genome
	for _, group := range out.State.groups() {
		*group = slices.Clone(*group)
		for i := range *group {
			genomes = append(genomes, (*group)[i].Genome)
			(*group)[i].Genome = nil
		}
	}
	out.Table, out.Genomes = genome.Pack(genomes)
	encoding, err := cbor.EncOptions{Sort: cbor.SortCanonical, NilContainers: cbor.NilContainerAsEmpty}.EncMode()
	if err != nil {
		return nil, err
	}
	if out.Evolver, err = encoding.Marshal(t.memory()); err != nil {
		return nil, err
	}
	return encoding.Marshal(out)
}

// Restore returns the trial that a snapshot was taken of. The config must be that trial's.
func Restore(config Config, pool *cores.Pool, data []byte) (*Trial, error) {
	t, err := New(config, pool)
	if err != nil {
		return nil, err
	}
	if err := t.restore(data); err != nil {
		return nil, fmt.Errorf("reading a trial's snapshot: %w", err)
	}
	return t, nil
}

func (t *Trial) restore(data []byte) error {
	decoding, err := cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32}.DecMode()
	if err != nil {
		return err
	}
	var in snapshot
	if err := decoding.Unmarshal(data, &in); err != nil {
		return err
	}
	if in.Version != snapshotVersion {
		return fmt.Errorf("its format is version %d, and this build reads version %d", in.Version, snapshotVersion)
	}
	genomes, err := in.Table.Unpack(in.Genomes)
	if err != nil {
		return err
	}
	for _, group := range in.State.groups() {
		if len(genomes) < len(*group) {
			return errors.New("it has more members than genomes")
		}
		for i := range *group {
			(*group)[i].Genome = genomes[i]
		}
		genomes = genomes[len(*group):]
	}
	t.state = in.State
	return decoding.Unmarshal(in.Evolver, t.memory())
}
