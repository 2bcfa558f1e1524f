package model

// Evidence says how a writer is known.
type Evidence string

// The kinds of evidence.
const (
	EvidenceTyped   Evidence = "typed" // the user typed the command, and no other evidence names an agent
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
