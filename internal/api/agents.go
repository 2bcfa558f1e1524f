package api

import (
	"time"

	"trustwatch/internal/model"
)

// The routes of the agents' hook and of scopes.
var (
	HookRoute     = Post[HookEvent, HookReply]("agents/hook", Report)
	ScopesRoute   = Post[model.Location, []Scope]("scope/show", Read)
	SetScopeRoute = Deciding[ScopeChange, Scope]("scope/set", Rescopes)

	// ClearScopeRoute returns the scopes that it lifted.
	ClearScopeRoute = Deciding[model.Location, []Scope]("scope/clear", Rescopes)
)

// Phase is a point in an agent's loop.
type Phase string

// The phases.
const (
	PhaseStart   Phase = "start"
	PhasePrompt  Phase = "prompt"
	PhaseBefore  Phase = "before" // a tool call
	PhaseAfter   Phase = "after"
	PhaseCompact Phase = "compact"
	PhaseConfig  Phase = "config" // the agent is about to load changed settings
	PhaseStop    Phase = "stop"   // the turn or the conversation is over
)

// HookEvent is what an agent told its hook, in terms that all agents share.
type HookEvent struct {
	Agent   string            `json:"agent"`
	Session string            `json:"session"`
	Phase   Phase             `json:"phase"`
	Dir     string            `json:"dir"`
	Vars    map[string]string `json:"vars,omitempty"`    // those that commands often build paths from
	CanAsk  bool              `json:"can_ask,omitempty"` // the agent can put a question to the user

	Prompt    string   `json:"prompt,omitempty"`
	Relayed   bool     `json:"relayed,omitempty"`   // the prompt is not the user's own
	Compacted bool     `json:"compacted,omitempty"` // the conversation has just been summarised
	File      string   `json:"file,omitempty"`      // the settings of PhaseConfig
	Call      ToolCall `json:"call,omitzero"`

	// Transcript is given by an agent whose compactions show only there.
	Transcript string `json:"transcript,omitempty"`
}

// ToolKind says what a tool can do to files.
type ToolKind string

// The kinds of tool.
const (
	ToolShell   ToolKind = "shell"   // runs Command
	ToolPatch   ToolKind = "patch"   // applies Command as apply_patch text
	ToolEdit    ToolKind = "edit"    // makes Edit
	ToolPassive ToolKind = "passive" // reads at most
	ToolOther   ToolKind = "other"   // could write anything
)

// ToolCall is one use of a tool. Its paths may be relative to the event's Dir.
type ToolCall struct {
	ID      string   `json:"id,omitempty"`
	Parent  string   `json:"parent,omitempty"` // the call that this one takes the place of
	Tool    string   `json:"tool"`
	Kind    ToolKind `json:"kind"`
	Command string   `json:"command,omitempty"`
	Edit    FileEdit `json:"edit,omitzero"`
	Reads   []string `json:"reads,omitempty"`
	Prompt  string   `json:"prompt,omitempty"` // text that may come back as a prompt
}

// FileEdit changes one file. With nothing but Path, the result is unknown.
type FileEdit struct {
	Path         string        `json:"path"`
	Content      *string       `json:"content,omitempty"`
	Replacements []Replacement `json:"replacements,omitempty"`
	Delete       bool          `json:"delete,omitempty"`
}

// Replacement puts New in place of the first Old, or of all.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
}

// Objection is how the hook stands against what an agent is about to do.
type Objection string

// The objections.
const (
	Ask  Objection = "ask"
	Deny Objection = "deny"
)

// HookReply is the daemon's answer. The zero value allows silently.
type HookReply struct {
	Objection Objection `json:"objection,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Context   string    `json:"context,omitempty"` // for the model
	Notice    string    `json:"notice,omitempty"`  // for the user
}

// ScopeChange bounds the writes of every agent in the workspace around a directory.
type ScopeChange struct {
	model.Location          // the directory, which Globs are relative to
	Globs          []string `json:"globs"`
	Task           string   `json:"task,omitempty"`
}

// Scope is the task and bounds of a workspace, or of one conversation in it.
type Scope struct {
	Workspace string    `json:"workspace"`
	Agent     string    `json:"agent,omitempty"`
	Session   string    `json:"session,omitempty"` // empty for the workspace's own scope
	Time      time.Time `json:"time"`              // when it was set, or last active
	Task      string    `json:"task"`              // redacted
	Globs     []string  `json:"globs"`             // relative to Workspace; none means no bounds
	Touched   []string  `json:"touched"`           // absolute
	Outside   []string  `json:"outside"`           // those of Touched that lay outside a scope
}
