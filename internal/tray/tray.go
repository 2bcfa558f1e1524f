// Package tray keeps an icon and a menu in step with the daemon. It only reads:
// a click opens the review, and decides nothing.
package tray

import (
	"context"
	"reflect"
	"time"

	"trustwatch/internal/api"
)

const (
	pollEvery    = 3 * time.Second // problems and the end of a pause leave no entry
	gatherFor    = 100 * time.Millisecond
	answerWithin = 5 * time.Second
	searchDepth  = 100 // ledger entries searched for recent writes
)

// Daemon is what the tray asks of the daemon.
type Daemon interface {
	Status(ctx context.Context) (api.Status, error)
	Pending(ctx context.Context) ([]api.Item, error)
	Log(ctx context.Context, query api.LogQuery) ([]api.Entry, error)
	Follow(ctx context.Context, query api.LogQuery, each func(api.Entry) error) error
}

// Watch calls show whenever the view changes, until ctx ends. It outlives the daemon's restarts.
func Watch(ctx context.Context, daemon Daemon, show func(View)) {
	changed := make(chan struct{}, 1)
	go follow(ctx, daemon, changed)
	var shown View
	for {
		view := look(ctx, daemon)
		if ctx.Err() != nil {
			return
		}
		if !reflect.DeepEqual(view, shown) {
			shown = view
			show(view)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		case <-changed:
			time.Sleep(gatherFor)
		}
	}
}

func follow(ctx context.Context, daemon Daemon, changed chan<- struct{}) {
	signal := func(api.Entry) error {
		select {
		case changed <- struct{}{}:
		default:
		}
		return nil
	}
	for ctx.Err() == nil {
		_ = daemon.Follow(ctx, api.LogQuery{Last: 1}, signal) // its end shows in the view
		_ = signal(api.Entry{})
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		}
	}
}

func look(ctx context.Context, daemon Daemon) View {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	status, err := daemon.Status(ctx)
	var pending []api.Item
	if err == nil && status.Pending > 0 {
		pending, err = daemon.Pending(ctx)
	}
	if err != nil && ctx.Err() != nil {
		return View{Look: Down, Headline: "Not guarding: trustwatchd does not answer", Problems: []string{"Run `trustwatch doctor`"}}
	} else if err != nil {
		return downView
	}
	recent, _ := daemon.Log(ctx, api.LogQuery{Last: searchDepth}) // a failing ledger is among the status's problems
	return describe(status, pending, recent, time.Now())
}
