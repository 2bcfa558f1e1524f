package api

import "trustwatch/internal/model"

// The routes that the snippet of `shell-init` uses.
var (
	// ShellReadyRoute says whether a process could use the other two. Asking it
	// first keeps an agent's shell from causing a refusal with every command.
	ShellReadyRoute = Post[ShellCaller, bool]("shell-hook-ready", Read)

	// BeforeCommandRoute has earlier writes judged, and opens a pass for what the command writes.
	BeforeCommandRoute = Deciding[TypedCommand, CommandReply]("shell-hook/before", Decides)

	// PromptRoute ends that pass, and returns what the shell has not been told yet.
	PromptRoute = Deciding[Shell, ShellNews]("shell-hook/prompt", Decides)
)

// ShellCaller is the process that asks on a shell's behalf.
type ShellCaller struct {
	PID int `json:"pid"`
}

// Shell is an interactive shell.
type Shell struct {
	PID int            `json:"pid"`
	Dir model.Location `json:"dir"`
}

// Dialect is a shell's language.
type Dialect string

// The dialects.
const (
	Bash Dialect = "bash"
	Zsh  Dialect = "zsh"
	Fish Dialect = "fish"
)

// TypedCommand is a line that a shell is about to run.
type TypedCommand struct {
	Shell
	Dialect Dialect           `json:"dialect"`
	Line    []byte            `json:"line"`
	Aliases string            `json:"aliases,omitempty"` // as bash's `alias` prints them
	Vars    map[string]string `json:"vars,omitempty"`    // the exported ones that it needs

	// Continues marks a later command of the line before. Bash can give a line
	// that it keeps out of its history only one command at a time.
	Continues bool `json:"continues,omitempty"`
}

// CommandReply is what a shell learns before a command runs.
type CommandReply struct {
	// Idle is set when nothing is left to tell and the command writes nothing, so the next prompt need not ask.
	Idle bool `json:"idle,omitempty"`

	// Missed lists the tracked files in quarantine, if the command makes a commit.
	Missed []model.Item `json:"missed,omitempty"`
}

// ShellNews is what a prompt has to say. Secrets in it are redacted.
type ShellNews struct {
	Repository model.Location `json:"repository"` // the top of the one that the shell is in, if any
	Kept       []model.Entry  `json:"kept,omitempty"`
	Waiting    []model.Item   `json:"waiting,omitempty"`
	Earlier    int            `json:"earlier,omitempty"` // how many more wait there, of which it was told before
}
