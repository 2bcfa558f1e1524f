// Package api holds the types that cross the daemon's socket, which are also
// what --json prints, and the one client that speaks to the daemon.
package api

import (
	"time"
	"unicode/utf8"

	"trustwatch/internal/capability"
)

// Location is an absolute path. JSON cannot carry one that is not UTF-8, so
// such a path comes with its exact bytes as well.
type Location struct {
	Path      string `json:"path"`
	PathBytes []byte `json:"path_base64,omitempty"`
}

// At returns the Location of path.
func At(path string) Location {
	if utf8.ValidString(path) {
		return Location{Path: path}
	}
	return Location{Path: path, PathBytes: []byte(path)}
}

// Exact returns the path byte for byte.
func (l Location) Exact() string {
	if len(l.PathBytes) > 0 {
		return string(l.PathBytes)
	}
	return l.Path
}

// Evidence says how a writer is known.
type Evidence string

// The kinds of evidence, strongest first.
const (
	EvidenceKernel  Evidence = "kernel"
	EvidenceHook    Evidence = "hook"
	EvidenceGuess   Evidence = "guess"
	EvidenceUnknown Evidence = "unknown"
)

// Writer is who made a change. It informs the reader and never a verdict.
type Writer struct {
	Agent    string   `json:"agent,omitempty"`
	Session  string   `json:"session,omitempty"`
	Tool     string   `json:"tool,omitempty"`
	Command  string   `json:"command,omitempty"` // redacted
	PID      int      `json:"pid,omitempty"`
	Exe      string   `json:"exe,omitempty"`
	Ancestry []string `json:"ancestry,omitempty"` // executables, parent first
	Evidence Evidence `json:"evidence"`

	// Overlapping lists the other tool calls that were running at the time.
	Overlapping []Writer `json:"overlapping,omitempty"`
}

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
	EventEdit      Event = "edit"
	EventRestore   Event = "restore"
	EventRefused   Event = "refused" // a request came from someone who may not decide
	EventGap       Event = "gap"     // something could have been missed
	EventAdmin     Event = "admin"   // add, remove, pause, resume, reload
	EventPin       Event = "pin"     // an MCP server was pinned, or differs from its pin
)

// Entry is one line of the ledger. Secrets in it are redacted.
type Entry struct {
	Seq       uint64    `json:"seq"`
	Time      time.Time `json:"time"`
	Event     Event     `json:"event"`
	Workspace string    `json:"workspace"` // the repository, or else the watched directory
	Location
	SHA256       string                  `json:"sha256"`
	Action       capability.Action       `json:"action"`
	Capabilities []capability.Capability `json:"capabilities"` // those that the change adds
	Writer       Writer                  `json:"writer"`
	ID           ItemID                  `json:"id,omitempty"`    // of the version, for show and allow
	State        State                   `json:"state,omitempty"` // of that version at the time
	Note         string                  `json:"note,omitempty"`

	// Quiet marks a repeat that is recorded but tells the user nothing new.
	Quiet bool `json:"quiet,omitempty"`

	// Hash chains the entry to the one before it.
	Hash string `json:"hash,omitempty"`
}

// LogQuery selects ledger entries. Zero fields select everything.
type LogQuery struct {
	Last      int               `json:"last,omitempty"`      // the newest N that match
	AfterSeq  uint64            `json:"after_seq,omitempty"` // only later entries
	First     int               `json:"first,omitempty"`     // the oldest N that match
	Since     time.Time         `json:"since,omitzero"`
	Path      string            `json:"path,omitempty"` // a glob
	Workspace string            `json:"workspace,omitempty"`
	Action    capability.Action `json:"action,omitempty"`
	Agent     string            `json:"agent,omitempty"`
}

// Verification is the result of checking the ledger's hash chain.
type Verification struct {
	Intact   bool   `json:"intact"`
	Entries  uint64 `json:"entries"`
	Head     string `json:"head"` // the newest entry's hash
	BrokenAt uint64 `json:"broken_at,omitempty"`
	Reason   string `json:"reason,omitempty"`
}
