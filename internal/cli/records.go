package cli

import (
	"context"
	"errors"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
)

// records are the daemon's files, read while it is not running.
type records interface {
	Pending() []model.Item
	Show(id model.ItemID) (model.Detail, error)
	Log(query model.LogQuery) ([]model.Entry, error)
	Verify() (model.Verification, error)
	Close() error
}

func (a *app) readPending(ctx context.Context) ([]model.Item, error) {
	direct := func(r records, _ api.None) ([]model.Item, error) { return r.Pending(), nil }
	return readRecords(ctx, a, api.PendingRoute, api.None{}, direct)
}

func (a *app) readDetail(ctx context.Context, id model.ItemID) (model.Detail, error) {
	direct := func(r records, item api.Selection) (model.Detail, error) { return r.Show(item.ID) }
	return readRecords(ctx, a, api.ShowRoute, api.Selection{ID: id}, direct)
}

func (a *app) readLog(ctx context.Context, query model.LogQuery) ([]model.Entry, error) {
	return readRecords(ctx, a, api.LogRoute, query, records.Log)
}

func (a *app) readVerification(ctx context.Context) (model.Verification, error) {
	direct := func(r records, _ api.None) (model.Verification, error) { return r.Verify() }
	return readRecords(ctx, a, api.VerifyRoute, api.None{}, direct)
}

// readRecords asks the daemon, or with none running reads its files. It holds
// them for one question only, so that a daemon can start at any time.
func readRecords[In, Out any](
	ctx context.Context, a *app, route api.Route[In, Out], in In, direct func(records, In) (Out, error),
) (Out, error) {
	out, err := route.Call(ctx, a.client, in)
	if !errors.Is(err, api.ErrNotRunning) {
		return out, err
	}
	reader, openErr := state.OpenReader(a.dirs)
	if openErr != nil {
		// A daemon may have started in between, and now holds the database.
		out, err = route.Call(ctx, a.client, in)
		if errors.Is(err, api.ErrNotRunning) {
			err = openErr
		}
		return out, err
	}
	defer reader.Close()
	a.warnedStopped.Do(func() {
		a.warn("the daemon is not running, so nothing is guarded; this is what it last knew")
	})
	return direct(reader, in)
}
