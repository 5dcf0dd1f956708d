package artifacts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/artifacts/store"
)

// Journal holds slow evaluations from the moment that each ends until the head
// of their step is written. The first result stored for a request stands.
type Journal struct {
	store  store.Store
	folder string
}

// Journal returns the journal of the step that follows a trial's nth head.
func (b *Batch) Journal(id TrialID, head int) Journal {
	return Journal{b.Store, fmt.Sprintf("%sepisodes/%s/%06d/", b.Folder(), id, head)}
}

// Rivals returns the journal that trials share their rivals' episodes through. It is never cleared.
func (b *Batch) Rivals() Journal { return Journal{b.Store, b.Folder() + "episodes/rivals/"} }

// A result is filed under what was asked, so it can never answer another request.
func journalName(r evolve.Request) string { return logbook.RequestName(r.Genome.Hash(), r) }

// Add stores a result, and returns the one that stands.
func (j Journal) Add(ctx context.Context, request evolve.Request, result evolve.Result) (evolve.Result, error) {
	data, err := encode(result)
	if err != nil {
		return result, err
	}
	name := journalName(request)
	standing := result
	if _, err = createRecord(ctx, j.store, j.folder+name, "", data); errors.Is(err, store.ErrExists) {
		standing, err = j.get(ctx, name)
	}
	if IsMissing(err) {
		return result, nil // Another worker has written the head and cleared the journal.
	}
	return standing, err
}

func (j Journal) get(ctx context.Context, name string) (evolve.Result, error) {
	record, err := readRecord[[]byte](ctx, j.store, j.folder+name)
	if err != nil {
		return evolve.Result{}, err
	}
	return decode[evolve.Result](j.folder+name, record.Value)
}

// Find returns the stored result of each request, or nil where there is none.
func (j Journal) Find(ctx context.Context, requests []evolve.Request) ([]*evolve.Result, error) {
	names, err := j.store.List(ctx, j.folder)
	if err != nil || len(names) == 0 {
		return make([]*evolve.Result, len(requests)), err
	}
	return Gather(ctx, len(requests), func(ctx context.Context, i int) (*evolve.Result, error) {
		name := journalName(requests[i])
		if _, stored := slices.BinarySearch(names, name); !stored {
			return nil, nil
		}
		result, err := j.get(ctx, name)
		if IsMissing(err) {
			return nil, nil // It was cleared after the listing.
		}
		return &result, err
	})
}

// PutRequests stores requests for other workers to evaluate.
func (j Journal) PutRequests(ctx context.Context, requests []evolve.Request) (Ref[[]evolve.Request], error) {
	return putObject(ctx, j.store, j.folder, requests)
}

// Requests reads what [Journal.PutRequests] stored.
func (j Journal) Requests(ctx context.Context, ref Ref[[]evolve.Request]) ([]evolve.Request, error) {
	return getObject(ctx, j.store, j.folder, ref)
}

// Clear removes the journal, once a head holds its results.
func (j Journal) Clear(ctx context.Context) error { return j.store.Delete(ctx, j.folder) }
