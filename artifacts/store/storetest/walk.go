package storetest

import (
	"context"
	"strings"

	"github.com/evolane/evolane/artifacts/store"
)

// Walk returns every key in a folder and below it, relative to the folder.
func Walk(ctx context.Context, s store.Store, folder string) ([]string, error) {
	names, err := s.List(ctx, folder)
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, name := range names {
		if !strings.HasSuffix(name, "/") {
			keys = append(keys, name)
			continue
		}
		below, err := Walk(ctx, s, folder+name)
		if err != nil {
			return nil, err
		}
		for _, key := range below {
			keys = append(keys, name+key)
		}
	}
	return keys, nil
}
