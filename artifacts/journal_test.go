package artifacts

import (
	"context"
	"errors"
	"testing"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/genome"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/artifacts/store/storetest"
)

// clearing is a store in which another worker removes each key just before it is read.
type clearing struct{ store.Store }

func (c clearing) Get(ctx context.Context, key string) ([]byte, error) {
	deleted := c.Delete(ctx, key)
	data, err := c.Store.Get(ctx, key)
	return data, errors.Join(deleted, err)
}

func TestAJournalThatIsClearedMeanwhileIsNotDamaged(t *testing.T) {
	j, ctx := Journal{clearing{&storetest.Memory{}}, "j/"}, t.Context()
	shape := genome.Dense(genome.Operons, 1, 1)
	request := evolve.Request{Genome: &genome.Genome{Shape: shape, Values: make([]float64, len(shape.Nodes)+len(shape.Links))}}
	for _, fitness := range []float64{1, 2, 3} {
		if got, err := j.Add(ctx, request, evolve.Result{Fitness: fitness}); got.Fitness != fitness || err != nil {
			t.Errorf("adding %v gives %v, %v", fitness, got.Fitness, err)
		}
	}
	if found, err := j.Find(ctx, []evolve.Request{request}); found[0] != nil || err != nil {
		t.Errorf("found %v, %v", found[0], err)
	}
}
