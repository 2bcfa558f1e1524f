package hook

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"trustwatch/internal/format/tree"

	"github.com/pelletier/go-toml/v2"
)

// CodexTrust is what Codex's config.toml records about hooks.
type CodexTrust struct {
	Features struct{ Hooks *bool }
	Hooks    struct {
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool
		}
	}
}

// ParseCodexTrust reads Codex's config.toml.
func ParseCodexTrust(config []byte) (trust CodexTrust, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(config, []byte("\uFEFF")), &trust)
	return trust, err
}

// SwitchedOff reports whether Codex runs no hooks at all.
func (t CodexTrust) SwitchedOff() bool { return t.Features.Hooks != nil && !*t.Features.Hooks }

// Runs reports whether Codex runs a hook of the given hooks.json.
func (t CodexTrust) Runs(file string, hook Hook) bool {
	key, hash := hook.CodexIdentity(file)
	state := t.Hooks.State[key]
	return state.TrustedHash == hash && (state.Enabled == nil || *state.Enabled)
}

// CodexIdentity returns the key under which Codex records its trust in a hook,
// and the hash that it records: of the handler with its defaults, as sorted JSON.
func (h Hook) CodexIdentity(file string) (key, hash string) {
	const defaultTimeout = "600"
	event := snakeCase(h.Event)
	fields := map[string]json.RawMessage{"async": []byte("false"), "timeout": []byte(defaultTimeout)}
	for _, field := range h.node.Fields() {
		fields[field.Key] = field.Value.JSON()
	}
	identity := struct {
		Event   string                       `json:"event_name"`
		Hooks   []map[string]json.RawMessage `json:"hooks"`
		Matcher string                       `json:"matcher,omitempty"`
	}{event, []map[string]json.RawMessage{fields}, h.matcher}
	fields["command"] = tree.Quote(object{h.node}.Text("command"))

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // it was parsed from JSON
	return fmt.Sprintf("%s:%s:%d:%d", file, event, h.group, h.index),
		fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}
