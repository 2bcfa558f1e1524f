package model

import "time"

// Event is what a ledger entry is about.
type Event string

// The events.
const (
	EventBaseline  Event = "baseline" // a file was there when its directory was added
	EventWrite     Event = "write"
	EventDelete    Event = "delete"
	EventContested Event = "contested" // a path is being rewritten in a loop
	EventAllow     Event = "allow"
	EventReject    Event = "reject"
	EventRevoke    Event = "revoke"
	EventPass      Event = "pass" // a pass was opened or ended
	EventEdit      Event = "edit"
	EventRestore   Event = "restore"
	EventRefused   Event = "refused" // a request came from someone who may not decide
	EventGap       Event = "gap"     // something could have been missed
	EventAdmin     Event = "admin"   // add, remove, pause, resume, reload
	EventPin       Event = "pin"     // an MCP server was pinned, or differs from its pin
	EventDenied    Event = "denied"  // the gate kept a process from reading unapproved content
)

// Entry is one line of the ledger. Secrets in it are redacted.
type Entry struct {
	Seq       uint64    `json:"seq"`
	Time      time.Time `json:"time"`
	Event     Event     `json:"event"`
	Workspace string    `json:"workspace"` // the repository, or else the watched directory
	Location
	SHA256       Digest       `json:"sha256"`
	Action       Action       `json:"action"`
	Capabilities []Capability `json:"capabilities"` // those that the change adds
	Writer       Writer       `json:"writer"`
	ID           ItemID       `json:"id,omitempty"`    // of the version, for show and allow
	State        State        `json:"state,omitempty"` // of that version at the time
	Note         string       `json:"note,omitempty"`

	// Written is when the file last changed, and TakenOut when a swap displaced it.
	Written  time.Time `json:"written,omitzero"`
	TakenOut time.Time `json:"taken_out,omitzero"`

	// Quiet marks a repeat that is recorded but tells the user nothing new.
	Quiet bool `json:"quiet,omitempty"`

	// Hash chains the entry to the one before it.
	Hash string `json:"hash,omitempty"`
}

// DrillNote is the note of the entries that doctor's drill causes, which are all Quiet.
const DrillNote = "doctor's drill"

// LogQuery selects ledger entries. Zero fields select everything.
type LogQuery struct {
	Last      int       `json:"last,omitempty"`      // the newest N that match
	AfterSeq  uint64    `json:"after_seq,omitempty"` // only later entries
	First     int       `json:"first,omitempty"`     // the oldest N that match
	Since     time.Time `json:"since,omitzero"`
	Path      string    `json:"path,omitempty"` // a glob
	Workspace string    `json:"workspace,omitempty"`
	Action    Action    `json:"action,omitempty"`
	Agent     string    `json:"agent,omitempty"`
	Session   string    `json:"session,omitempty"` // or its beginning
}

// Verification is the result of checking the ledger's hash chain.
type Verification struct {
	Intact   bool   `json:"intact"`
	Entries  uint64 `json:"entries"`
	Head     string `json:"head"` // the newest entry's hash
	BrokenAt uint64 `json:"broken_at,omitempty"`
	Reason   string `json:"reason,omitempty"`
}
