package model

import (
	"io/fs"
	"time"
)

// ItemID names one version of one file. It is never reused, and any unique
// prefix of it is accepted.
type ItemID string

// Short is the prefix that messages print.
func (id ItemID) Short() string { return string(id[:min(len(id), 8)]) }

// State is where an item stands.
type State string

// The pending states.
const (
	Quarantined State = "quarantined" // taken out
	Unreviewed  State = "unreviewed"  // left in place on purpose
	Exposed     State = "exposed"     // quarantine failed
)

// The states of an item that no longer waits.
const (
	Allowed    State = "allowed"
	Rejected   State = "rejected"
	Superseded State = "superseded"
	Reported   State = "reported" // an alert about something that does not run by itself here
	Cleared    State = "cleared"  // its content went away, or was approved elsewhere
)

// Pending reports whether an item in this state waits for a decision.
func (s State) Pending() bool { return s == Quarantined || s == Unreviewed || s == Exposed }

// Item is a version that waits, or once waited, for a decision.
type Item struct {
	ID        ItemID    `json:"id"`
	State     State     `json:"state"`
	Time      time.Time `json:"time"`
	Workspace string    `json:"workspace"`
	Location
	SHA256       Digest       `json:"sha256"`
	Capabilities []Capability `json:"capabilities"` // unapproved ones, most urgent first
	Writer       Writer       `json:"writer"`
	Burst        ItemID       `json:"burst"` // the first item of those that arrived together
	Note         string       `json:"note,omitempty"`

	// Tracked is set when git tracks the file, so a commit would now miss the change.
	Tracked bool `json:"tracked,omitempty"`

	// Lacks names earlier quarantined edits of the file, oldest first, which this
	// version does not include. A decision can take them too.
	Lacks []ItemID `json:"lacks,omitempty"`
}

// Content is one version of a file.
type Content struct {
	Location
	SHA256  Digest      `json:"sha256"`
	Mode    fs.FileMode `json:"mode"`
	Link    string      `json:"link,omitempty"`
	Data    []byte      `json:"data,omitempty"`
	Missing string      `json:"missing,omitempty"` // why Data cannot be given

	// Only in a list of accepted versions: when, if that is known, and what it runs, redacted.
	Accepted     time.Time    `json:"accepted,omitzero"`
	Capabilities []Capability `json:"capabilities,omitempty"`
}

// Detail is all that a person needs to decide on an item. Nothing is redacted.
type Detail struct {
	Item
	Before     *Content  `json:"before,omitempty"` // nil for a new file
	After      Content   `json:"after"`
	Referenced []Content `json:"referenced,omitempty"` // scripts and hooks that it activates
}
