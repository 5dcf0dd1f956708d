package logbook

import (
	"reflect"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
)

func TestEveryFieldOfARequestChangesItsName(t *testing.T) {
	named := map[string]string{RequestName([32]byte{}, evolve.Request{}): "nothing", RequestName([32]byte{1}, evolve.Request{}): "Genome"}
	for field := range reflect.TypeFor[evolve.Request]().Fields() {
		var r evolve.Request
		switch v := reflect.ValueOf(&r).Elem().FieldByIndex(field.Index); {
		case field.Name == "Genome":
			continue
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		default:
			v.Set(reflect.ValueOf(1).Convert(v.Type()))
		}
		name := RequestName([32]byte{}, r)
		if other, taken := named[name]; taken {
			t.Errorf("a request with %s is named like one with %s", field.Name, other)
		}
		named[name] = field.Name
	}
}

func TestTheGenomesOfARelayChangeItsName(t *testing.T) {
	relay := func(weight float64) evolve.Request {
		return evolve.Request{Relay: &evolve.Relay{Next: []*genome.Genome{{Shape: genome.Dense(genome.Operons, 1, 1), Values: []float64{0, weight}}}}}
	}
	if one := RequestName([32]byte{}, relay(1)); one == RequestName([32]byte{}, relay(2)) || one != RequestName([32]byte{}, relay(1)) {
		t.Error("the name does not follow the later legs")
	}
}
