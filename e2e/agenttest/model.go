package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Summary is the model's answer to a request that offers no tools, such as one
// to summarise the conversation.
const Summary = "<state_snapshot>Some work was done.</state_snapshot>"

// object is a JSON object on its way out.
type object = map[string]any

// model plays a session's steps in the three vendors' streaming protocols.
type model struct {
	session Session

	mu       sync.Mutex
	serial   int
	requests []string
}

// turn is one answer: a call, or else a text.
type turn struct {
	id     string
	call   *Call
	text   string
	tokens int
}

func (m *model) transcript() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	path := strings.ToLower(r.URL.Path)
	switch {
	case err != nil || r.Method != http.MethodPost:
		http.NotFound(w, r)
	case strings.Contains(path, "count"):
		sendJSON(w, object{"input_tokens": 1, "totalTokens": 1})
	case strings.HasSuffix(path, "/responses"):
		sendEvents(w, m.next(body).openAI())
	case strings.HasSuffix(path, "/messages"):
		sendEvents(w, m.next(body).anthropic())
	case strings.HasSuffix(path, ":streamgeneratecontent"):
		sendEvents(w, []object{m.next(body).gemini()})
	case strings.HasSuffix(path, ":generatecontent"):
		sendJSON(w, m.next(body).gemini())
	default:
		http.NotFound(w, r)
	}
}

func (m *model) next(body []byte) turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.serial++
	answer := turn{id: fmt.Sprint(m.serial), text: Summary, tokens: 1}
	if !asksForStep(body) {
		return answer
	}
	index := len(m.requests)
	m.requests = append(m.requests, string(body))
	if index >= len(m.session.Steps) {
		answer.text = "Done."
		return answer
	}
	step := m.session.Steps[index]
	if step.Before != nil {
		step.Before()
	}
	call := step.call(m.session)
	answer.call, answer.tokens = &call, max(step.Tokens, 1)
	return answer
}

func asksForStep(body []byte) bool {
	var request struct{ Tools, Messages []json.RawMessage }
	if json.Unmarshal(body, &request) != nil || len(request.Tools) == 0 {
		return false
	}
	// Claude Code offers its tools even when it asks for a summary.
	last := len(request.Messages) - 1
	return last < 0 || !strings.Contains(string(request.Messages[last]), "create a detailed summary")
}

func (t turn) arguments() string {
	if t.call.Args == nil {
		return "{}"
	}
	encoded, _ := json.Marshal(t.call.Args)
	return string(encoded)
}

func (t turn) openAI() []object {
	item := object{
		"type":    "message",
		"role":    "assistant",
		"id":      "m" + t.id,
		"content": []object{{"type": "output_text", "text": t.text}},
	}
	if t.call != nil {
		item = object{"type": "function_call", "call_id": "call_" + t.id, "name": t.call.Name, "arguments": t.arguments()}
		if t.call.Input != "" {
			item = object{"type": "custom_tool_call", "call_id": "call_" + t.id, "name": t.call.Name, "input": t.call.Input}
		}
		if t.call.Namespace != "" {
			item["namespace"] = t.call.Namespace
		}
	}
	usage := object{"input_tokens": t.tokens, "output_tokens": 1, "total_tokens": t.tokens + 1}
	return []object{
		{"type": "response.created", "response": object{"id": "r" + t.id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "r" + t.id, "usage": usage}},
	}
}

func (t turn) anthropic() []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": t.text}, "end_turn"
	if t.call != nil {
		block = object{"type": "tool_use", "id": "toolu_" + t.id, "name": t.call.Name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": t.arguments()}, "tool_use"
	}
	message := object{
		"id": "msg_" + t.id, "type": "message", "role": "assistant", "model": "mock", "content": []object{},
		"usage": object{"input_tokens": t.tokens, "output_tokens": 1},
	}
	return []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}},
		{"type": "message_stop"},
	}
}

func (t turn) gemini() object {
	part := object{"text": t.text}
	if t.call != nil {
		part = object{"functionCall": object{"name": t.call.Name, "args": json.RawMessage(t.arguments())}}
	}
	return object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": t.tokens, "totalTokenCount": t.tokens + 1},
	}
}

func sendJSON(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func sendEvents(w http.ResponseWriter, events []object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, named := event["type"]; named {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		data, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
	}
}

// stringsOf returns every string in a JSON text, one a line.
func stringsOf(body string) string {
	var text strings.Builder
	for decoder := json.NewDecoder(strings.NewReader(body)); ; {
		token, err := decoder.Token()
		if err != nil {
			return text.String()
		}
		if value, isString := token.(string); isString {
			text.WriteString(value + "\n")
		}
	}
}
