package guard

import (
	"cmp"
	"math"
	"time"

	"trustwatch/internal/model"
)

const (
	retentionInterval = 10 * time.Minute

	// collectionGrace spares content whose record may not be committed yet.
	collectionGrace = time.Minute
)

func (g *Guard) requestChores() { signal(g.chores) }

// keepHouse starts and stops worktrees' workspaces, and applies retention.
func (g *Guard) keepHouse() {
	ticker := time.NewTicker(retentionInterval)
	defer ticker.Stop()
	for {
		if g.arrangementDue.Load() > 0 {
			g.arrange()
		} else {
			g.journal.submit(work{chore: g.applyRetention})
		}
		select {
		case <-g.ctx.Done():
			return
		case <-g.chores:
		case <-ticker.C:
		}
	}
}

// retainedSince returns the time before which settled things are forgotten.
func (s *Settings) retainedSince() time.Time {
	if s.MaxAge == 0 {
		return time.Time{}
	}
	return time.Now().Add(-s.MaxAge)
}

// applyRetention runs on the journal's goroutine, a short step at a time.
func (g *Guard) applyRetention() {
	settings := g.settings.Load()
	db, err := g.records.database()
	if err != nil || g.journal.backlog.Len() > 0 {
		return
	}
	if more, _ := db.TrimLedger(settings.retainedSince(), cmp.Or(settings.MaxLedgerSize, math.MaxInt64)); more {
		g.journal.submit(work{chore: g.applyRetention})
		return
	}
	inUse, err := db.ExpireItems(settings.retainedSince())
	if err != nil {
		return
	}
	for _, item := range g.records.board.all() {
		inUse[item.Version.SHA256], inUse[item.Before.SHA256] = true, true
	}
	damaged := g.journal.lastDamage()
	_ = g.records.store.Collect(func(digest model.Digest, stored time.Time) bool {
		// What only a damaged database names is kept for as long as its items would have been.
		spared := time.Since(stored) < collectionGrace || stored.Before(damaged)
		return inUse[digest] || (spared && stored.After(settings.retainedSince()))
	})
}
