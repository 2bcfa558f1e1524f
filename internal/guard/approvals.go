package guard

import (
	"trustwatch/internal/handoff"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
)

// Marks that are stored like approvals.
const (
	alertOnlyMark model.CapabilityID = "alert-only" // edits of this script are only alerted on
	removedPrefix model.CapabilityID = "removed:"   // before the ID of a protection whose removal was reported
)

// approvalKey names a capability by its place in the main work tree, which linked worktrees share.
func (p place) approvalKey(id model.CapabilityID) state.ApprovalKey {
	return state.ApprovalKey{Path: handoff.ApprovalPath(p.inMainWorkTree()), Capability: id}
}

func (j *judge) approvalKey(path string, id model.CapabilityID) state.ApprovalKey {
	return j.repos.placeOf(path).approvalKey(id)
}

// standings looks up what has been decided about a capability.
type standings = func(model.Capability) model.Standing

// standings returns a lookup for one judgement, which finds each file's repository once.
func (j *judge) standings(at place) standings {
	key := at.approvalKey("")
	return func(c model.Capability) model.Standing {
		if c.Path != at.path {
			at = j.repos.placeOf(c.Path)
			key = at.approvalKey("")
		}
		key.Capability = c.ID
		standing := j.guard.Standing(key)
		undecided := standing != model.StandingApproved && standing != model.StandingRejected
		if undecided && c.Shared && j.guard.Standing(state.ApprovalKey{Capability: c.ID}) == model.StandingApproved {
			return model.StandingApproved
		}
		return standing
	}
}

func (j *judge) isAlertOnly(script string) bool {
	return j.guard.Standing(j.approvalKey(script, alertOnlyMark)) == model.StandingApproved
}

func (r *root) setStanding(tx *state.Tx, c model.Capability, standing model.Standing) (changed bool) {
	return tx.SetStanding(r.judge.approvalKey(c.Path, c.ID), standing)
}

// approve records the user's own decision, which for a stub covers every repository.
func (r *root) approve(tx *state.Tx, caps []model.Capability) {
	for _, c := range caps {
		r.setStanding(tx, c, model.StandingApproved)
		if c.Shared {
			tx.SetStanding(state.ApprovalKey{Capability: c.ID}, model.StandingApproved)
		}
	}
}
