package cli

import (
	"context"
	"errors"

	"trustwatch/internal/api"
	"trustwatch/internal/guard"
	"trustwatch/internal/model"
)

func (a *app) readPending(ctx context.Context) ([]model.Item, error) {
	return readRecords(ctx, a, api.PendingRoute, api.None{}, func(r *guard.Reader, _ api.None) ([]model.Item, error) { return r.Pending(), nil })
}

func (a *app) readDetail(ctx context.Context, id model.ItemID) (model.Detail, error) {
	return readRecords(ctx, a, api.ShowRoute, api.Selection{ID: id}, func(r *guard.Reader, item api.Selection) (model.Detail, error) { return r.Show(item.ID) })
}

func (a *app) readLog(ctx context.Context, query model.LogQuery) ([]model.Entry, error) {
	return readRecords(ctx, a, api.LogRoute, query, (*guard.Reader).Log)
}

func (a *app) readVerification(ctx context.Context) (model.Verification, error) {
	return readRecords(ctx, a, api.VerifyRoute, api.None{}, func(r *guard.Reader, _ api.None) (model.Verification, error) { return r.Verify() })
}

// readRecords asks the daemon, or with none running reads its files. It holds
// them for one question only, so that a daemon can start at any time.
func readRecords[In, Out any](ctx context.Context, a *app, route api.Route[In, Out], in In, direct func(*guard.Reader, In) (Out, error)) (Out, error) {
	out, err := route.Call(ctx, a.client, in)
	if !errors.Is(err, api.ErrNotRunning) {
		return out, err
	}
	reader, openErr := guard.OpenReader(a.dirs)
	if openErr != nil {
		// A daemon may have started in between, and now holds the database.
		if out, err = route.Call(ctx, a.client, in); errors.Is(err, api.ErrNotRunning) {
			err = openErr
		}
		return out, err
	}
	defer reader.Close()
	a.warnedStopped.Do(func() { a.warn("the daemon is not running, so nothing is guarded; this is what it last knew") })
	return direct(reader, in)
}
