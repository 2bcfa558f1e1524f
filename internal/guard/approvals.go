package guard

import (
	"path/filepath"
	"sync"
	"time"

	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
)

// Marks that are stored like approvals.
const (
	alertOnlyMark model.CapabilityID = "alert-only" // edits of this script are only alerted on
	removedPrefix model.CapabilityID = "removed:"   // before the ID of a protection whose removal was reported
)

type approvalKey struct {
	path string // empty for every repository
	id   model.CapabilityID
}

// approvals holds every standing in memory.
type approvals struct {
	mu        sync.RWMutex
	standings map[approvalKey]verdict.Standing
}

func newApprovals(stored []hashdb.Approval) *approvals {
	a := &approvals{standings: make(map[approvalKey]verdict.Standing, len(stored))}
	for _, approval := range stored {
		a.standings[approvalKey{string(approval.Path), approval.Capability}] = verdict.Standing(approval.Standing)
	}
	return a
}

func (a *approvals) get(key approvalKey) verdict.Standing {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.standings[key]
}

// set records a standing. An alert does not undo a decision.
func (a *approvals) set(key approvalKey, standing verdict.Standing, into *work) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if had := a.standings[key]; had == standing || (standing == verdict.Reported && had == verdict.Approved) {
		return
	}
	a.standings[key] = standing
	into.Approvals = append(into.Approvals, hashdb.Approval{
		Path: hashdb.Text(key.path), Capability: key.id, Standing: string(standing), Time: time.Now(),
	})
}

// approvalKeyFor names a capability by its place in the main work tree, which
// linked worktrees share.
func (w *workspace) approvalKeyFor(path string, id model.CapabilityID) approvalKey {
	if repo := w.repositoryOf(path); repo != nil && repo.GitDir != repo.CommonDir {
		if main, linked := repo.MainWorkTree(); linked && filepath.Base(path) != ".git" {
			path = main + path[len(repo.WorkTree):]
		}
	}
	return approvalKey{handoff.ApprovalPath(path), id}
}

// standings returns a lookup for one judgement, which finds each file's repository once.
func (w *workspace) standings() func(model.Capability) verdict.Standing {
	var path string
	var key approvalKey
	return func(c model.Capability) verdict.Standing {
		if c.Path != path {
			path, key = c.Path, w.approvalKeyFor(c.Path, "")
		}
		standing := w.guard.approvals.get(approvalKey{key.path, c.ID})
		if standing != verdict.Approved && standing != verdict.Rejected && c.Shared &&
			w.guard.approvals.get(approvalKey{id: c.ID}) == verdict.Approved {
			return verdict.Approved
		}
		return standing
	}
}

func (w *workspace) setStanding(c model.Capability, standing verdict.Standing, into *work) {
	w.guard.approvals.set(w.approvalKeyFor(c.Path, c.ID), standing, into)
}

// approve records the user's own decision, which for a stub covers every repository.
func (w *workspace) approve(caps []model.Capability, into *work) {
	for _, c := range caps {
		w.setStanding(c, verdict.Approved, into)
		if c.Shared {
			w.guard.approvals.set(approvalKey{id: c.ID}, verdict.Approved, into)
		}
	}
}

func (w *workspace) isAlertOnly(script string) bool {
	return w.guard.approvals.get(w.approvalKeyFor(script, alertOnlyMark)) == verdict.Approved
}
