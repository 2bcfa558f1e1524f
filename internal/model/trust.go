package model

import "time"

// Grounds says on whose word something is approved.
type Grounds string

// The grounds.
const (
	ByEarlierVersion Grounds = ""         // format 1 did not record them
	ByBaseline       Grounds = "baseline" // it was there when the directory was first watched
	ByAllow          Grounds = "allow"
	ByEdit           Grounds = "edit"      // also restore, and trustwatch's own installers
	ByTyped          Grounds = "typed"     // a typed command wrote it
	ByTimedPass      Grounds = "timed"     // written during `allow --for`
	ByPrecedent      Grounds = "precedent" // the same was approved in another place, or differs only in a detail
	ByMute           Grounds = "mute"      // written where the user had muted it
)

// Approval is one thing that a file is trusted to make a host do.
type Approval struct {
	ID        ItemID `json:"id"` // for revoke; it stays the same until the file moves
	Workspace string `json:"workspace"`
	Location
	Capability Capability `json:"capability"` // redacted
	Since      time.Time  `json:"since"`
	Grounds    Grounds    `json:"grounds"`
	InPlace    bool       `json:"in_place"` // otherwise an earlier version had it, and may have it again
}

// Mute has changes in a directory only recorded.
type Mute struct {
	Location
	Rule  string    `json:"rule,omitempty"` // a pattern for rule ids; empty for all
	Since time.Time `json:"since"`
	Until time.Time `json:"until,omitzero"`
}
