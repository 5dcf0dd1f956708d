package artifacts

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// concurrentCalls hides the latency of a remote store.
const concurrentCalls = 16

// Each makes n calls to a store, several at a time, and returns the first error.
func Each(ctx context.Context, n int, call func(ctx context.Context, i int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(concurrentCalls)
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error { return call(inner, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// Gather is [Each] for calls with results, which it returns in order.
func Gather[T any](ctx context.Context, n int, call func(ctx context.Context, i int) (T, error)) ([]T, error) {
	values := make([]T, n)
	return values, Each(ctx, n, func(ctx context.Context, i int) (err error) {
		values[i], err = call(ctx, i)
		return err
	})
}
