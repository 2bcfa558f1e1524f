// Package tray keeps an icon and a menu in step with the daemon. It only reads:
// a click opens the review, and decides nothing.
package tray

import (
	"context"
	"reflect"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

const (
	pollEvery      = 10 * time.Second // problems and the end of a pause leave no entry
	reconnectEvery = time.Second
	gatherFor      = 200 * time.Millisecond
	answerWithin   = 5 * time.Second
	searchDepth    = 100 // ledger entries searched for recent writes
)

// Daemon is what the tray asks of the daemon.
type Daemon interface {
	Status(ctx context.Context) (api.Status, error)
	Pending(ctx context.Context) ([]model.Item, error)
	Log(ctx context.Context, query model.LogQuery) ([]model.Entry, error)
	Wait(ctx context.Context, seen api.Revision) (api.Revision, error)
}

// Watch calls show whenever the view changes, until ctx ends. It outlives the daemon's restarts.
func Watch(ctx context.Context, daemon Daemon, show func(View)) {
	var shown View
	var seen api.Revision
	for {
		view := look(ctx, daemon)
		if ctx.Err() != nil {
			return
		}
		if !reflect.DeepEqual(view, shown) {
			shown = view
			show(view)
		}
		seen = awaitChange(ctx, daemon, seen)
	}
}

func awaitChange(ctx context.Context, daemon Daemon, seen api.Revision) api.Revision {
	ctx, cancel := context.WithTimeout(ctx, pollEvery)
	defer cancel()
	rest := gatherFor
	current, err := daemon.Wait(ctx, seen)
	if err != nil {
		current, rest = seen, reconnectEvery
	}
	select {
	case <-ctx.Done():
	case <-time.After(rest):
	}
	return current
}

func look(ctx context.Context, daemon Daemon) View {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	status, err := daemon.Status(ctx)
	var pending []model.Item
	if err == nil && status.Pending > 0 {
		pending, err = daemon.Pending(ctx)
	}
	if err != nil && ctx.Err() != nil {
		return View{
			Look:     Down,
			Headline: "Not guarding: trustwatchd does not answer",
			Problems: []string{"Run `trustwatch doctor`"},
		}
	} else if err != nil {
		return downView
	}
	recent, _ := daemon.Log(ctx, model.LogQuery{Last: searchDepth}) // a failing ledger is among the status's problems
	return describe(status, pending, recent, time.Now())
}
