package archive

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/evolane/evolane/artifacts/store"
)

// overlay keeps what is written to it in memory, and reads the rest from a store. Writes must come before concurrent reads.
type overlay struct {
	store.Store
	// written has the keys of each folder, and hidden the folders of which the store's keys do not show.
	written map[string]map[string][]byte
	hidden  map[string]bool
}

func (o *overlay) Create(_ context.Context, key string, data []byte) error {
	folder, name := path.Split(key)
	if o.written[folder] == nil {
		o.written[folder] = map[string][]byte{}
	}
	o.written[folder][name] = data
	return nil
}

func (o *overlay) Get(ctx context.Context, key string) ([]byte, error) {
	folder, name := path.Split(key)
	if data, ok := o.written[folder][name]; ok {
		return data, nil
	} else if o.hidden[folder] {
		return nil, fmt.Errorf("%s: %w", key, store.ErrNotFound)
	}
	return o.Store.Get(ctx, key)
}

func (o *overlay) List(ctx context.Context, folder string) ([]string, error) {
	if o.hidden[folder] {
		return slices.Sorted(maps.Keys(o.written[folder])), nil
	}
	return o.Store.List(ctx, folder)
}
