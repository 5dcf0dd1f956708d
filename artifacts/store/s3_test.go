//go:build integration

package store_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"testing"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/artifacts/store/storetest"
	"github.com/evolane/evolane/internal/servertest"
)

func TestIntegrationS3(t *testing.T) {
	server := servertest.MinIO(t)
	servertest.UseAWS(t, "AWS_ACCESS_KEY_ID="+server.AccessKey, "AWS_SECRET_ACCESS_KEY="+server.SecretKey)
	open := func(t *testing.T) store.Store {
		s, err := store.OpenS3(t.Context(), "s3://"+servertest.Bucket+"/Zoë's runs+more/"+rand.Text(), server.URL())
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	storetest.Conformance(t, open)

	t.Run("more keys than one page holds", func(t *testing.T) {
		const keys = 1010
		s, ctx := open(t), t.Context()
		err := artifacts.Each(ctx, keys, func(ctx context.Context, i int) error { return s.Create(ctx, fmt.Sprint("many/", i), nil) })
		before, listErr := s.List(ctx, "many/")
		err = errors.Join(err, listErr, s.Delete(ctx, "many/"))
		after, listErr := s.List(ctx, "many/")
		if err != nil || listErr != nil || len(before) != keys || len(after) != 0 {
			t.Errorf("%d keys, and %d after deleting them: %v, %v", len(before), len(after), err, listErr)
		}
	})

	t.Run("a server that is away is not taken for an empty one", func(t *testing.T) {
		s, ctx := open(t), t.Context()
		server.Kill()
		_, get := s.Get(ctx, "a")
		_, list := s.List(ctx, "a/")
		for i, err := range []error{get, list, s.Create(ctx, "a", nil), s.Delete(ctx, "a"), s.Delete(ctx, "a/")} {
			if !errors.Is(err, store.ErrUnavailable) {
				t.Errorf("call %d: %v", i, err)
			}
		}
	})
}
