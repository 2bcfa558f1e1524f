package state

import (
	"sync"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
)

// ApprovalKey names one capability at one place.
type ApprovalKey struct {
	Path       string // empty for every repository
	Capability model.CapabilityID
}

// approvals holds every standing in memory.
type approvals struct {
	mu    sync.RWMutex
	known map[ApprovalKey]hashdb.Approval
}

func newApprovals(stored []hashdb.Approval) *approvals {
	a := &approvals{known: make(map[ApprovalKey]hashdb.Approval, len(stored))}
	for _, approval := range stored {
		a.known[ApprovalKey{approval.Path, approval.Capability}] = approval
	}
	return a
}

// Standing returns what has been decided about a capability.
func (s *State) Standing(key ApprovalKey) model.Standing {
	s.approvals.mu.RLock()
	defer s.approvals.mu.RUnlock()
	return s.approvals.known[key].Standing
}

// SetStanding records a standing, and reports whether it is new. An alert does not undo an approval.
func (tx *Tx) SetStanding(key ApprovalKey, standing model.Standing) (changed bool) {
	a := tx.state.approvals
	a.mu.Lock()
	defer a.mu.Unlock()
	had := a.known[key].Standing
	if had == standing || (standing == model.StandingReported && had == model.StandingApproved) {
		return false
	}
	approval := hashdb.Approval{Path: key.Path, Capability: key.Capability, Standing: standing, Time: tx.state.now()}
	a.known[key] = approval
	tx.batch.Approvals = append(tx.batch.Approvals, hashdb.Put[hashdb.Approval]{Record: approval})
	return true
}
