package typed

import (
	"slices"
	"sync"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// memory is what a shell has been told, and what it is still to be told.
type memory struct {
	mu   sync.Mutex
	kept []model.Entry
	told map[model.ItemID]model.State // a change of state is news again
}

// keep notes the writes that made a file do something new. A later one replaces an earlier.
func (m *memory) keep(entries []model.Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, entry := range entries {
		if len(entry.Capabilities) > 0 {
			m.kept = slices.DeleteFunc(m.kept, func(old model.Entry) bool { return old.Exact() == entry.Exact() })
			m.kept = append(m.kept, entry)
		}
	}
}

func (m *memory) untold(items []model.Item) api.ShellNews {
	m.mu.Lock()
	defer m.mu.Unlock()
	news := api.ShellNews{Kept: slices.Clone(m.kept)}
	for _, item := range items {
		if m.told[item.ID] == item.State {
			news.Earlier++
		} else {
			news.Waiting = append(news.Waiting, item)
		}
	}
	return news
}

func (m *memory) markTold(news api.ShellNews) {
	const mostRemembered = 10_000 // beyond that, some are told again
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kept = slices.DeleteFunc(m.kept, func(entry model.Entry) bool {
		return slices.ContainsFunc(news.Kept, func(told model.Entry) bool {
			return told.Exact() == entry.Exact() && told.SHA256 == entry.SHA256
		})
	})
	if m.told == nil || len(m.told) > mostRemembered {
		m.told = map[model.ItemID]model.State{}
	}
	for _, item := range news.Waiting {
		m.told[item.ID] = item.State
	}
}
