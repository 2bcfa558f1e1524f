package main

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// memo computes the value of each key once, however many ask at the same time.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[K]func() (V, error){}
	}
	value, known := m.values[key]
	if !known {
		value = sync.OnceValues(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}

// inParallel maps items to results, in order, and stops at the first error.
func inParallel[T, R any](
	ctx context.Context, workers int, items []T, work func(context.Context, T) (R, error),
) ([]R, error) {
	results := make([]R, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i, item := range items {
		group.Go(func() (err error) {
			err = ctx.Err()
			if err == nil {
				results[i], err = work(ctx, item)
			}
			return err
		})
	}
	return results, group.Wait()
}
