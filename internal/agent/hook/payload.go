// Package hook speaks each coding agent's hook protocol, and installs the hook
// in its settings. What to answer is decided in the daemon, by package supervisor.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/format/jsonc"
)

// Name is an agent, and with it a dialect of the hook protocol.
type Name string

// The agents.
const (
	Codex   Name = "codex"
	Claude  Name = "claude"
	Gemini  Name = "gemini"
	Cursor  Name = "cursor"
	Copilot Name = "copilot"
	VSCode  Name = "vscode" // calls the hooks that were installed for Claude or Copilot
)

// MaxPayload is the most input that a hook call reads.
const MaxPayload = 16 << 20

// Request is one call of the hook. Its Phase is empty for an event that is of no interest.
type Request struct {
	api.HookEvent
	eventName string // as the agent spelled it
}

// phases is keyed by the event's name in lower case.
var phases = map[string]api.Phase{
	"sessionstart": api.PhaseStart,

	"userpromptsubmit": api.PhasePrompt, "userpromptsubmitted": api.PhasePrompt,
	"beforeagent": api.PhasePrompt, "beforesubmitprompt": api.PhasePrompt,

	"pretooluse": api.PhaseBefore, "beforetool": api.PhaseBefore, "beforeshellexecution": api.PhaseBefore,

	"posttooluse": api.PhaseAfter, "posttoolusefailure": api.PhaseAfter,
	"aftertool": api.PhaseAfter, "aftershellexecution": api.PhaseAfter,

	"precompact": api.PhaseCompact, "postcompact": api.PhaseCompact, "precompress": api.PhaseCompact,

	"configchange": api.PhaseConfig,

	"stop": api.PhaseStop, "agentstop": api.PhaseStop, "afteragent": api.PhaseStop,
	"interrupt": api.PhaseStop, "sessionend": api.PhaseStop,
}

// object is a JSON object whose members go by several names.
type object struct{ *jsonc.Node }

func (o object) first(names ...string) *jsonc.Node {
	for _, name := range names {
		if node := o.Get(name); node != nil {
			return node
		}
	}
	return nil
}

func (o object) has(names ...string) bool { return o.first(names...) != nil }

func (o object) text(names ...string) string {
	for _, name := range names {
		if text, _ := o.Get(name).AsString(); text != "" {
			return text
		}
	}
	return ""
}

func parseObject(data []byte) (object, error) {
	document, err := jsonc.Parse(data)
	switch {
	case err != nil:
		return object{}, err
	case len(document.Problems) > 0:
		return object{}, fmt.Errorf("it is not JSON: %w", document.Problems[0])
	case document.Root.Type() != jsonc.Object:
		return object{}, errors.New("it is not a JSON object")
	}
	return object{document.Root}, nil
}

// ParseRequest reads what an agent sent its hook.
func ParseRequest(payload []byte) (Request, error) {
	if len(payload) > MaxPayload {
		return Request{}, fmt.Errorf("it is larger than %d MiB", MaxPayload>>20)
	}
	in, err := parseObject(payload)
	if err != nil {
		return Request{}, err
	}
	name := dialectOf(in)
	request := Request{eventName: cmp.Or(in.text("hook_event_name", "hookEventName"), unnamedEvent(in))}
	if request.eventName == "" {
		return Request{}, errors.New("it names no hook event")
	}
	request.HookEvent = api.HookEvent{
		Agent:   string(name),
		Session: in.text("conversation_id", "session_id", "sessionId"),
		Phase:   phases[strings.ToLower(request.eventName)],
		Dir:     in.text("cwd"),
		CanAsk:  name == Claude || name == Copilot || name == VSCode,
	}
	if roots := in.Get("workspace_roots").Elements(); request.Dir == "" && len(roots) > 0 {
		request.Dir, _ = roots[0].AsString()
	}
	if name == Gemini {
		request.Transcript = in.text("transcript_path")
	}
	request.readDetails(in)
	return request, nil
}

func (r *Request) readDetails(in object) {
	switch r.Phase {
	case api.PhaseStart:
		r.Compacted = in.text("source") == "compact"
	case api.PhasePrompt:
		r.Prompt = in.text("prompt")
		r.Relayed = in.has("agent_id") || strings.HasPrefix(r.Prompt, "<task-notification>")
	case api.PhaseBefore, api.PhaseAfter:
		r.readCall(in)
	case api.PhaseConfig:
		r.File = in.text("file_path")
	case api.PhaseCompact:
		// Gemini announces one before every request, whether or not it follows.
		if r.Transcript != "" && in.text("trigger") != "manual" {
			r.Phase = ""
		}
	}
}

// dialectOf goes by the payload alone, because agents load each other's settings.
func dialectOf(in object) Name {
	event, transcript := in.text("hook_event_name"), in.text("transcript_path")
	_, datedByText := in.Get("timestamp").AsString()
	switch {
	case in.has("cursor_version", "conversation_id"):
		return Cursor
	case in.has("turn_id") || strings.HasPrefix(filepath.Base(transcript), "rollout-"):
		return Codex
	case strings.HasPrefix(event, "Before"), strings.HasPrefix(event, "After"), event == "PreCompress",
		datedByText && strings.Contains(transcript, "/chats/"):
		return Gemini
	case in.has("hookEventName"), datedByText && in.has("tool_use_id"):
		return VSCode
	case in.has("timestamp", "sessionId", "toolName"):
		return Copilot
	}
	return Claude
}

// unnamedEvent tells Copilot's events apart, whose payloads carry no name.
func unnamedEvent(in object) string {
	switch {
	case in.has("toolName") && in.has("toolResult", "error"):
		return "postToolUse"
	case in.has("toolName"):
		return "preToolUse"
	case in.has("prompt"):
		return "userPromptSubmitted"
	case in.has("source"):
		return "sessionStart"
	case in.has("trigger"):
		return "preCompact"
	case in.has("stopReason", "reason"):
		return "agentStop"
	}
	return ""
}
