// Package review is the screen on which a person decides on pending items.
package review

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// Daemon is what the screen asks of the daemon.
type Daemon interface {
	Pending(ctx context.Context) ([]model.Item, error)
	Show(ctx context.Context, id model.ItemID) (model.Detail, error)
	Allow(ctx context.Context, decision api.Decision) ([]api.Outcome, error)
	Reject(ctx context.Context, decision api.Decision) ([]api.Outcome, error)
	Log(ctx context.Context, query model.LogQuery) ([]model.Entry, error)
}

// Options set up a review.
type Options struct {
	Daemon  Daemon
	In      io.Reader
	Out     io.Writer
	Palette display.Palette

	// Edit gets the terminal, lets the user change the item's content, and
	// installs the result. It reports false if the user changed nothing.
	Edit func(ctx context.Context, detail model.Detail) (bool, error)

	Start    model.ItemID // the item to show first, or a prefix of it
	KeepOpen bool         // stay on the screen when nothing is left
}

// Summary counts what a review did.
type Summary struct{ Allowed, Rejected, Edited, Waiting int }

// Run shows the screen until everything is decided or skipped, or the user quits.
func Run(ctx context.Context, options Options) (Summary, error) {
	screen := newScreen(ctx, options)
	program := tea.NewProgram(screen, tea.WithContext(ctx), tea.WithInput(options.In), tea.WithOutput(options.Out))
	_, err := program.Run()
	if errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil {
		err = nil
	}
	screen.summary.Waiting = len(screen.items)
	return screen.summary, err
}

// inBursts orders items by their burst's arrival, keeping each burst together.
func inBursts(items []model.Item) []model.Item {
	arrival := map[model.ItemID]time.Time{}
	for _, item := range items {
		if first, seen := arrival[burstOf(item)]; !seen || item.Time.Before(first) {
			arrival[burstOf(item)] = item.Time
		}
	}
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b model.Item) int {
		if order := arrival[burstOf(a)].Compare(arrival[burstOf(b)]); order != 0 {
			return order
		}
		return cmp.Compare(burstOf(a), burstOf(b))
	})
	return items
}

func burstOf(item model.Item) model.ItemID {
	if item.Burst == "" {
		return item.ID
	}
	return item.Burst
}

// handOver runs a function while the screen has let go of the terminal.
type handOver func() error

func (h handOver) Run() error        { return h() }
func (handOver) SetStdin(io.Reader)  {}
func (handOver) SetStdout(io.Writer) {}
func (handOver) SetStderr(io.Writer) {}
