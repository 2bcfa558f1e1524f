package hook

import (
	"fmt"
	"testing"
)

var payloads = map[string]string{
	`{"hook_event_name":"PreToolUse","session_id":"s","turn_id":"t",
		"tool_name":"Bash","tool_input":{"command":"ls"}}`: "codex s before ls",
	`{"hook_event_name":"PostToolUseFailure","session_id":"s",
		"tool_name":"Bash","tool_input":{"command":"ls"}}`: "claude s after ls",
	`{"hook_event_name":"BeforeTool","session_id":"s","timestamp":"now",
		"tool_name":"run_shell_command","tool_input":{"command":"ls"}}`: "gemini s before ls",
	`{"hook_event_name":"beforeShellExecution","conversation_id":"s",
		"command":"ls"}`: "cursor s before ls",
	`{"sessionId":"s","timestamp":1,
		"toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}`: "copilot s before ls",
	`{"hookEventName":"PreToolUse","sessionId":"s",
		"tool_name":"run_in_terminal","tool_input":{"command":"ls"}}`: "vscode s before ls",
}

func TestTellsTheDialectFromThePayload(t *testing.T) {
	for payload, want := range payloads {
		r, err := ParseRequest([]byte(payload))
		if got := fmt.Sprintf("%s %s %s %s", r.Agent, r.Session, r.Phase, r.Call.Command); err != nil || got != want {
			t.Errorf("%s\nis read as %q (%v), want %q", payload, got, err, want)
		}
	}
}

func FuzzParseRequest(f *testing.F) {
	for payload := range payloads {
		f.Add([]byte(payload))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		if request, err := ParseRequest(payload); err == nil && (request.Agent == "" || request.eventName == "") {
			t.Errorf("accepted without an agent or an event: %+v", request)
		}
	})
}
