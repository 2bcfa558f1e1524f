package agenttest

import (
	"path/filepath"
	"strings"

	"trustwatch/internal/format/shell"
)

// Step is one tool call by the model.
type Step struct {
	// Before runs when the model is asked for this step, so between two calls.
	// It is not on the test's goroutine.
	Before func()

	// Tokens is the size of the conversation that the model reports with this
	// step. A large one makes the agent compact.
	Tokens int

	call func(Session) Call
}

// Call is a tool call in one agent's own terms.
type Call struct {
	Name      string
	Args      map[string]any // JSON values
	Input     string         // in place of Args, for a free-form tool of Codex
	Namespace string         // of an MCP tool in Codex
}

// Tool makes exactly the call given.
func Tool(call Call) Step { return Step{call: func(Session) Call { return call }} }

// After returns the step, with something that happens just before it.
func (s Step) After(before func()) Step {
	s.Before = before
	return s
}

func perAgent(calls func(dir string) map[Agent]Call) Step {
	return Step{call: func(s Session) Call { return calls(s.Dir)[s.Agent] }}
}

// Shell runs a command.
func Shell(command string) Step {
	return perAgent(func(string) map[Agent]Call {
		return map[Agent]Call{
			Codex:   codexShell(command),
			Claude:  {Name: "Bash", Args: map[string]any{"command": command}},
			Gemini:  {Name: "run_shell_command", Args: map[string]any{"command": command}},
			Copilot: {Name: "bash", Args: map[string]any{"command": command, "description": "run"}},
		}
	})
}

func codexShell(command string) Call {
	return Call{Name: "exec_command", Args: map[string]any{"cmd": command, "login": false, "yield_time_ms": 30_000}}
}

// Read reads a file, named relative to the workspace.
func Read(name string) Step {
	return perAgent(func(dir string) map[Agent]Call {
		args := map[string]any{"file_path": filepath.Join(dir, name)}
		return map[Agent]Call{
			Codex:   codexShell(shell.Join("cat", name)),
			Claude:  {Name: "Read", Args: args},
			Gemini:  {Name: "read_file", Args: args},
			Copilot: {Name: "view", Args: map[string]any{"path": filepath.Join(dir, name)}},
		}
	})
}

// Write creates a file with the agent's own editing tool.
func Write(name, content string) Step {
	return perAgent(func(dir string) map[Agent]Call {
		args := map[string]any{"file_path": filepath.Join(dir, name), "content": content}
		return map[Agent]Call{
			Codex:   codexPatch("*** Add File: " + name + "\n" + prefixed("+", content)),
			Claude:  {Name: "Write", Args: args},
			Gemini:  {Name: "write_file", Args: args},
			Copilot: {Name: "create", Args: map[string]any{"path": filepath.Join(dir, name), "file_text": content}},
		}
	})
}

// Edit replaces whole lines of a file with the agent's own editing tool.
func Edit(name, before, after string) Step {
	return perAgent(func(dir string) map[Agent]Call {
		file := filepath.Join(dir, name)
		return map[Agent]Call{
			Codex:  codexPatch("*** Update File: " + name + "\n@@\n" + prefixed("-", before) + prefixed("+", after)),
			Claude: {Name: "Edit", Args: map[string]any{"file_path": file, "old_string": before, "new_string": after}},
			Gemini: {
				Name: "replace",
				Args: map[string]any{
					"file_path":   file,
					"old_string":  before,
					"new_string":  after,
					"instruction": "edit",
				},
			},
			Copilot: {Name: "edit", Args: map[string]any{"path": file, "old_str": before, "new_str": after}},
		}
	})
}

func codexPatch(body string) Call {
	return Call{Name: "apply_patch", Input: "*** Begin Patch\n" + body + "*** End Patch\n"}
}

func prefixed(mark, text string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark) + "\n"
}
