package hook

import (
	"encoding/json"

	"trustwatch/internal/agent"
	"trustwatch/internal/api"
)

// blockingStatus stops a call in Codex, Claude Code and Gemini, provided that
// standard error gives a reason.
const blockingStatus = 2

// Response is what the hook's process puts out.
type Response struct {
	Stdout []byte
	Stderr string
	Status int
}

type permission struct {
	Decision api.Objection `json:"permissionDecision,omitempty"`
	Reason   string        `json:"permissionDecisionReason,omitempty"`
	Context  string        `json:"additionalContext,omitempty"`
}

type specificOutput struct {
	Event string `json:"hookEventName"`
	permission
}

type commonOutput struct {
	Specific *specificOutput `json:"hookSpecificOutput,omitempty"`
	Notice   string          `json:"systemMessage,omitempty"`
}

type messageOutput struct {
	Permission   api.Objection `json:"permission,omitempty"`
	UserMessage  string        `json:"user_message,omitempty"`
	AgentMessage string        `json:"agent_message,omitempty"`
	Context      string        `json:"additional_context,omitempty"`
}

// Respond puts a reply in the dialect of the request. It never says "allow",
// which would override the agent's own permission rules.
func (r Request) Respond(reply api.HookReply) Response {
	if reply == (api.HookReply{}) {
		return Response{}
	}
	decided := permission{reply.Objection, reply.Reason, reply.Context}
	switch {
	case r.replies == agent.FlatReplies:
		return Response{Stdout: jsonLine(decided), Stderr: reply.Notice}
	case r.replies == agent.PermissionReplies && reply.Objection != "":
		output := messageOutput{Permission: api.Deny, UserMessage: reply.Reason, AgentMessage: reply.Reason}
		return Response{Stdout: jsonLine(output), Stderr: reply.Reason, Status: blockingStatus}
	case r.replies == agent.PermissionReplies:
		return Response{Stdout: jsonLine(messageOutput{Context: reply.Context}), Stderr: reply.Notice}
	case reply.Objection == api.Deny:
		return Response{Stderr: reply.Reason, Status: blockingStatus}
	}
	output := commonOutput{Notice: reply.Notice}
	if decided != (permission{}) {
		output.Specific = &specificOutput{r.eventName, decided}
	}
	return Response{Stdout: jsonLine(output)}
}

func jsonLine[T permission | commonOutput | messageOutput](output T) []byte {
	line, _ := json.Marshal(output) // strings alone cannot fail
	return append(line, '\n')
}
