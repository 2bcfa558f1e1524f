package model

import "time"

// PassKind is the door by which a pass was opened.
type PassKind string

// The kinds of pass.
const (
	PassTyped PassKind = "typed" // a command typed in a shell; what it writes is approved
	PassTimed PassKind = "timed" // `allow --for`; what is written is approved
	PassRun   PassKind = "run"   // `run`; what is written stays unreviewed
)

// PassID names a pass while it is open.
type PassID string

// Pass is the user's leave for changes to some paths to stay in place for a while.
type Pass struct {
	ID      PassID    `json:"id"`
	Kind    PassKind  `json:"kind"`
	Opened  time.Time `json:"opened"`
	Until   time.Time `json:"until,omitzero"`    // for PassTimed
	PID     int       `json:"pid,omitempty"`     // for the others: it ends with this process
	Command string    `json:"command,omitempty"` // redacted
	Covers  []Cover   `json:"covers"`
}

// Cover is what a pass is for: one file, or files in a directory.
type Cover struct {
	Location

	// Pattern is a glob for files below the Location, in which "*" does not match
	// "/". Tree covers all of them, and is only for PassRun.
	Pattern string `json:"pattern,omitempty"`
	Tree    bool   `json:"tree,omitempty"`

	// Rules are patterns for the rule ids that may be added there; none means any.
	Rules []string `json:"rules,omitempty"`
}
