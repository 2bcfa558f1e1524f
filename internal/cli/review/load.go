package review

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// listing is the daemon's answer to what waits.
type listing struct {
	epoch    int
	items    []model.Item
	alerts   []model.Entry // recent ones, if nothing waits
	scanning bool          // the daemon has not yet seen everything
	err      error
}

// subject is all that the screen knows of its current item.
type subject struct {
	model.Detail
	earlier []model.Detail // the edits that it lacks
	alerts  []model.Item   // of its session, or else of its burst, that do not wait
}

type loaded struct {
	id      model.ItemID
	subject subject
	err     error
}

func (m *screen) list() tea.Cmd {
	epoch := m.epoch
	return func() tea.Msg {
		result := listing{epoch: epoch}
		status, err := m.Daemon.Status(m.ctx)
		if err == nil {
			result.items, err = m.Daemon.Pending(m.ctx)
		}
		if err != nil {
			return listing{epoch: epoch, err: err}
		}
		result.scanning = !status.Ready
		if m.Start != "" && !slices.ContainsFunc(result.items, m.isStart) {
			// An ID that names nothing any more only means that the review starts at the top.
			if start, err := m.Daemon.Show(m.ctx, m.Start); err == nil && start.State == model.Reported {
				result.items = append(result.items, start.Item)
			}
		}
		if len(result.items) == 0 && m.KeepOpen {
			result.alerts, result.err = m.Daemon.Log(m.ctx, model.LogQuery{Last: recentAlerts, Action: model.Alert})
		}
		return result
	}
}

func (m *screen) isStart(item model.Item) bool {
	return strings.HasPrefix(string(item.ID), strings.ToLower(string(m.Start)))
}

func (m *screen) load() tea.Cmd {
	id := m.current
	if id == "" {
		return nil
	}
	waiting := idsOf(m.items)
	return func() tea.Msg {
		found, err := loadSubject(m.ctx, m.Daemon, id, waiting)
		return loaded{id, found, err}
	}
}

func loadSubject(ctx context.Context, daemon Daemon, id model.ItemID, waiting []model.ItemID) (found subject, err error) {
	found.Detail, err = daemon.Show(ctx, id)
	if err != nil {
		return found, err
	}
	for _, earlier := range found.Lacks {
		detail, err := daemon.Show(ctx, earlier)
		if err != nil {
			detail = model.Detail{Item: model.Item{ID: earlier}, After: model.Content{Missing: err.Error()}}
		}
		found.earlier = append(found.earlier, detail)
	}
	// Without a ledger there are no alerts to find, and the item can still be decided.
	found.alerts, _ = alertsBeside(ctx, daemon, found.Item, waiting)
	return found, nil
}

// alertsBeside finds in the ledger the alerts that belong with an item, and that
// nobody has decided. One that a later save has superseded may still be in that save.
func alertsBeside(
	ctx context.Context, daemon Daemon, item model.Item, waiting []model.ItemID,
) (alerts []model.Item, err error) {
	query := model.LogQuery{Action: model.Alert, Session: item.Writer.Session, Last: api.MaxLogPage}
	if query.Session == "" {
		query.Workspace = item.Workspace
		query.Since = item.Time.Add(-burstReach)
	}
	entries, err := daemon.Log(ctx, query)
	seen := map[model.ItemID]bool{"": true, item.ID: true}
	for _, id := range waiting {
		seen[id] = true
	}
	for _, entry := range entries {
		foreign := entry.Writer.Session != query.Session
		isChange := entry.Event == model.EventWrite || entry.Event == model.EventDelete
		if seen[entry.ID] || !isChange || foreign && query.Session != "" {
			continue
		}
		seen[entry.ID] = true
		detail, err := daemon.Show(ctx, entry.ID)
		if err != nil && !model.IsRefusal(err) { // retention has removed a refused one
			return alerts, err
		}
		detail.Writer = entry.Writer
		undecided := detail.State == model.Reported || detail.State == model.Superseded
		if undecided && belongsWith(item, detail.Item) {
			alerts = append(alerts, detail.Item)
		}
	}
	return alerts, err
}

// belongsWith reports whether other is of item's session, or with none known of its burst.
func belongsWith(item, other model.Item) bool {
	if item.Writer.Session == "" {
		return burstOf(other) == burstOf(item)
	}
	return other.Writer.Session == item.Writer.Session
}
