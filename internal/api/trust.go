package api

import (
	"time"

	"trustwatch/internal/model"
)

// The routes of passes and of the trust list.
var (
	// OpenPassRoute first has earlier writes judged, so that the pass covers none
	// of them. It returns no ID if nothing that it would cover is a handoff file.
	OpenPassRoute = Deciding[PassRequest, model.Pass]("pass/open", Decides)

	// ClosePassRoute first has the writes under the pass judged.
	ClosePassRoute = Deciding[PassSelection, PassResult]("pass/close", Decides)

	// DrillRoute has an empty directory watched for doctor's drill. RemoveRoute ends that.
	DrillRoute = Deciding[model.Location, None]("drill", Reconfigures)

	ApprovalsRoute = Post[model.Location, Trust]("approvals", Read) // with no path, of all roots
	RevokeRoute    = Deciding[Revocation, []Outcome]("revoke", Decides)
	MuteRoute      = Deciding[MuteRequest, model.Mute]("mute", Stops)
	UnmuteRoute    = Deciding[MuteRequest, []model.Mute]("unmute", Reconfigures) // returns those that it lifted
)

// MaxPass is the longest timed pass.
const MaxPass = 24 * time.Hour

// PassRequest asks for a pass.
type PassRequest struct {
	Kind    model.PassKind `json:"kind"`
	Covers  []model.Cover  `json:"covers"` // for PassRun, one directory, which is widened to its repository
	Seconds float64        `json:"seconds,omitempty"`
	PID     int            `json:"pid,omitempty"`
	Command string         `json:"command,omitempty"` // the daemon redacts it
}

// PassSelection names an open pass.
type PassSelection struct {
	ID model.PassID `json:"id"`
}

// PassResult is what was written under a pass.
type PassResult struct {
	Kept    []model.Entry `json:"kept"`    // the last approved write to each file, with what the writes added
	Pending []model.Item  `json:"pending"` // what stayed in place unreviewed
}

// Trust is what is approved and muted in a directory.
type Trust struct {
	Approvals []model.Approval `json:"approvals"` // by path
	Mutes     []model.Mute     `json:"mutes"`
}

// Revocation withdraws approvals. Each file goes back to its last version that needs none of them.
type Revocation struct {
	IDs   []model.ItemID   `json:"ids,omitempty"`   // of approvals or of allowed items, or their prefixes
	Paths []model.Location `json:"paths,omitempty"` // the approvals that the file's last change brought
	Try   bool             `json:"try,omitempty"`   // only say what would happen, in each outcome's note
}

// MuteRequest mutes a directory, or lifts the mutes in it. With no rule, it is about all.
type MuteRequest struct {
	model.Location
	Rule    string  `json:"rule,omitempty"`
	Seconds float64 `json:"seconds,omitempty"` // zero mutes until unmute
}
