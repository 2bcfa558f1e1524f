package cli

import (
	"context"

	"trustwatch/internal/api"
)

func (a *app) readPending(ctx context.Context) ([]api.Item, error) { return a.client.Pending(ctx) }

func (a *app) readDetail(ctx context.Context, id api.ItemID) (api.Detail, error) {
	return a.client.Show(ctx, id)
}

func (a *app) readLog(ctx context.Context, query api.LogQuery) ([]api.Entry, error) {
	return a.client.Log(ctx, query)
}

func (a *app) readVerification(ctx context.Context) (api.Verification, error) {
	return a.client.Verify(ctx)
}
