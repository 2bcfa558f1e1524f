package alert

import (
	"slices"
	"time"

	"trustwatch/internal/model"
)

// burst is the changes that one notification speaks of.
type burst struct {
	began, latest time.Time
	news          []news
	handle        Handle
	shown         Notice
}

// news is an entry on its way to the user.
type news struct {
	model.Entry
	origin model.ItemID // the burst that the daemon counts its item to
	told   bool         // a notification that was shown stood for it
}

func (b *burst) over(now time.Time) bool {
	return now.Sub(b.latest) > burstGap || now.Sub(b.began) > longestBurst
}

func (b *burst) hasOrigin(origin model.ItemID) bool {
	return origin != "" && slices.ContainsFunc(b.news, func(one news) bool { return one.origin == origin })
}

// add keeps, for each path, the newest entry that waits and the newest that does not.
func (b *burst) add(one news) {
	same := slices.IndexFunc(b.news, func(other news) bool {
		return other.Exact() == one.Exact() && other.State.Pending() == one.State.Pending()
	})
	if same >= 0 {
		b.news[same] = one
		return
	}
	if len(b.news) < maxBurstEntries {
		b.news = append(b.news, one)
		return
	}
	lesser := slices.IndexFunc(b.news, func(other news) bool { return gravity(other.Entry) < gravity(one.Entry) })
	if lesser >= 0 {
		b.news[lesser] = one
	}
}

// entries returns one entry for each path: what waits says more than a remark on the same file.
func (b *burst) entries() (entries []model.Entry) {
	waits := map[string]bool{}
	for _, one := range b.news {
		if one.State.Pending() {
			waits[one.Exact()] = true
		}
	}
	for _, one := range b.news {
		if one.State.Pending() || !waits[one.Exact()] {
			entries = append(entries, one.Entry)
		}
	}
	return entries
}

// follow drops what no longer waits. It goes by path, since a repeat may
// supersede an item without being announced.
func (b *burst) follow(waiting map[string]model.Item) {
	var current []news
	for _, one := range b.news {
		item, waits := waiting[one.Exact()]
		if one.State.Pending() && !waits {
			continue
		}
		if one.State.Pending() {
			one.ID, one.State = item.ID, item.State
			delete(waiting, one.Exact()) // the newest burst speaks for it
		}
		current = append(current, one)
	}
	b.news = current
}

// dealtWith reports whether the notification asks for decisions that have all been made.
func (b *burst) dealtWith() bool {
	return b.shown.Waiting && !slices.ContainsFunc(b.news, func(one news) bool { return one.State.Pending() })
}

func (b *burst) markTold() {
	for i := range b.news {
		b.news[i].told = true
	}
}

// dropTold leaves what has arrived since the last notification, for a new one.
func (b *burst) dropTold() {
	b.news = slices.DeleteFunc(b.news, func(one news) bool { return one.told })
	b.handle = Handle{}
	b.shown = Notice{}
}
