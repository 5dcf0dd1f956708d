package trial

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/algorithms/strategy"
	"github.com/evolane/evolane/cores"
)

// snapshotVersion rises whenever the state of a trial, or of a built-in strategy, gets another layout.
const snapshotVersion = 3

// ErrOtherSnapshot says that a snapshot has the layout of another release. Taking
// the trial's steps again, with their results, gives the state that it held.
var ErrOtherSnapshot = errors.New("the snapshot has the layout of another release")

// snapshot is a trial's state, with its genomes moved to a table that holds each
// once, and its chunks named by their hashes.
type snapshot struct {
	Version int
	// States holds the trial's own, and then the strategy's.
	States []cbor.RawMessage
	Table  genome.Table
	// Genomes indexes Table, and Chunks has a hash, for each place of that kind in the state.
	// A place that holds nil has −1, or no hash.
	Genomes []int
	Chunks  [][]byte
	// Contents holds the chunks themselves, unless they are kept apart.
	Contents [][]byte `cbor:",omitempty"`
}

// Snapshot returns all that [Restore] needs to go on bit for bit. After the same
// steps it has the same bytes, however often the trial was restored on the way.
func (t *Trial) Snapshot() ([]byte, error) {
	data, _, err := t.save(true)
	return data, err
}

// SnapshotApart is [Trial.Snapshot] without the contents of the state's chunks, which it returns beside it.
func (t *Trial) SnapshotApart() ([]byte, []strategy.Blob, error) { return t.save(false) }

func (t *Trial) save(whole bool) (data []byte, chunks []strategy.Blob, err error) {
	encoding, err := cbor.EncOptions{Sort: cbor.SortCanonical, NilContainers: cbor.NilContainerAsEmpty}.EncMode()
	if err != nil {
		return nil, nil, err
	}
	out, states := snapshot{Version: snapshotVersion}, flatten(&t.state, t.strategy.State())
	found := placesIn(states)
	var genomes []*genome.Genome
	for _, place := range found.genomes {
		if !place.IsNil() {
			genomes = append(genomes, place.Interface().(*genome.Genome))
		}
	}
	table, indexes := genome.Pack(genomes)
	for _, place := range found.genomes {
		index := -1
		if !place.IsNil() {
			index, indexes = indexes[0], indexes[1:]
		}
		out.Genomes = append(out.Genomes, index)
	}
	out.Table, out.Chunks = table, make([][]byte, len(found.chunks))
	for i, place := range found.chunks {
		if !place.IsNil() {
			chunk := place.Interface().(strategy.Blob)
			chunks, out.Chunks[i] = append(chunks, chunk), new(chunk.Hash())[:]
			if whole {
				out.Contents = append(out.Contents, chunk.Bytes())
			}
		}
	}

	defer found.empty()()
	out.States = make([]cbor.RawMessage, len(states))
	for i, state := range states {
		if out.States[i], err = encoding.Marshal(state); err != nil {
			return nil, nil, err
		}
	}
	data, err = encoding.Marshal(out)
	return data, chunks, err
}

// Restore returns the trial that a snapshot was taken of. The config must be that trial's.
func Restore(config Config, pool *cores.Pool, data []byte) (*Trial, error) {
	return RestoreApart(config, pool, data, nil)
}

// RestoreApart is [Restore] for [Trial.SnapshotApart]. Fetch returns the contents of a chunk.
func RestoreApart(config Config, pool *cores.Pool, data []byte, fetch func(hash [sha256.Size]byte) ([]byte, error)) (*Trial, error) {
	t, err := New(config, pool)
	if err != nil {
		return nil, err
	}
	if err := t.restore(data, fetch); err != nil {
		return nil, fmt.Errorf("reading a trial's snapshot: %w", err)
	}
	return t, nil
}

// Restorable says whether a snapshot has this release's layout.
func Restorable(data []byte) bool {
	var in struct{ Version int }
	return unmarshal(data, &in) != nil || in.Version == snapshotVersion
}

func unmarshal(data []byte, into any) error {
	decoding, err := cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32}.DecMode()
	if err != nil {
		return err
	}
	return decoding.Unmarshal(data, into)
}

func (t *Trial) restore(data []byte, fetch func([sha256.Size]byte) ([]byte, error)) error {
	if !Restorable(data) {
		return ErrOtherSnapshot
	}
	var in snapshot
	if err := unmarshal(data, &in); err != nil {
		return err
	}
	t.state = state{}
	states := flatten(&t.state, t.strategy.State())
	if len(states) != len(in.States) {
		return errors.New("it holds the state of another algorithm")
	}
	for i, state := range states {
		if err := unmarshal(in.States[i], state); err != nil {
			return err
		}
	}
	found := placesIn(states)
	if len(found.genomes) != len(in.Genomes) || len(found.chunks) != len(in.Chunks) {
		return errors.New("its state and its lists of genomes and chunks do not match")
	}
	genomes, err := in.Table.Unpack(slices.DeleteFunc(slices.Clone(in.Genomes), func(index int) bool { return index < 0 }))
	if err != nil {
		return err
	}
	for i, place := range found.genomes {
		if in.Genomes[i] >= 0 {
			place.Set(reflect.ValueOf(genomes[0]))
			genomes = genomes[1:]
		}
	}
	for i, place := range found.chunks {
		var content []byte
		switch hash := in.Chunks[i]; {
		case len(hash) == 0:
			continue
		case len(in.Contents) > 0:
			content, in.Contents = in.Contents[0], in.Contents[1:]
		case fetch == nil || len(hash) != sha256.Size:
			return errors.New("it lacks a chunk")
		default:
			if content, err = fetch([sha256.Size]byte(hash)); err != nil {
				return err
			}
		}
		place.Set(reflect.New(place.Type().Elem()))
		if err := place.Interface().(strategy.Blob).SetBytes(content); err != nil {
			return err
		}
	}
	return nil
}
