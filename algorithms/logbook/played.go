package logbook

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"github.com/evolane/evolane/algorithms/evolve"
)

// RequestName returns what a result is filed under, given the hash of the request's genome.
// Requests that differ in any field have different names.
func RequestName(genome [sha256.Size]byte, r evolve.Request) string {
	// Stored results have names of this form.
	asked := fmt.Appendf(nil, "%x %d %d %d %t", genome, r.Seed, r.Episodes, r.Stage, r.Learning != nil)
	if r.Explore != nil || r.Record {
		asked = fmt.Appendf(asked, " %v %t", r.Explore, r.Record)
	}
	if r.Policy != "" || r.Trace {
		asked = fmt.Appendf(asked, " %q %t", r.Policy, r.Trace)
	}
	r.Genome, r.Seed, r.Episodes, r.Stage, r.Explore, r.Record, r.Policy, r.Trace = nil, 0, 0, 0, nil, false, "", false
	if !reflect.ValueOf(r).IsZero() {
		canonical, _ := cbor.CanonicalEncOptions().EncMode() // The library's own options are valid.
		rest, _ := canonical.Marshal(r)                      // A request is plain data, which other machines are sent.
		asked = append(asked, rest...)
	}
	sum := sha256.Sum256(asked)
	return hex.EncodeToString(sum[:])
}

// Played holds results by [RequestName], so that no episode is played twice.
type Played map[string]evolve.Result

// Add files a result.
func (p Played) Add(r evolve.Request, result evolve.Result) {
	p[RequestName(r.Genome.Hash(), r)] = result
}

// Answer returns the result of each request. It has play answer those that are not on file.
func (p Played) Answer(requests []evolve.Request, play func([]evolve.Request) ([]evolve.Result, error)) ([]evolve.Result, error) {
	if len(p) == 0 {
		return play(requests)
	}
	results := make([]evolve.Result, len(requests))
	var open []evolve.Request
	var places []int
	for i, r := range requests {
		var known bool
		if results[i], known = p[RequestName(r.Genome.Hash(), r)]; !known {
			open, places = append(open, r), append(places, i)
		}
	}
	fresh, err := play(open)
	for i, result := range fresh {
		results[places[i]] = result
	}
	return results, err
}
