package pin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/text/lazy"
)

// Kind is a sort of thing that a server describes to the model.
type Kind string

// The kinds. Each is also the key under which a server sends it.
const (
	Instructions Kind = "instructions"
	Tools        Kind = "tools"
	Prompts      Kind = "prompts"
)

// Kinds lists every Kind.
var Kinds = []Kind{Instructions, Tools, Prompts}

// Noun is the word for one thing of this kind.
func (k Kind) Noun() string {
	if k == Instructions {
		return string(k)
	}
	return string(k[:len(k)-1])
}

// MaxDefinition is the size of the largest definition that can be pinned.
const MaxDefinition = 1 << 20

// Definition is a tool, a prompt or a server's instructions.
type Definition struct {
	Name string `json:"name"` // empty for instructions

	// Canonical is the whole value, unknown fields included, as canonical JSON.
	// It is nil if there is a Fault.
	Canonical json.RawMessage `json:"definition,omitempty"`

	// Fault says why the definition can never be approved.
	Fault string `json:"fault,omitempty"`
}

// Define reads a definition as a server sent it.
func Define(name string, raw json.RawMessage) Definition {
	canonical, err := canonicalize(raw)
	if err != nil {
		return Definition{Name: name, Fault: err.Error()}
	}
	return Definition{Name: name, Canonical: canonical}
}

// Equal reports whether two definitions are one version of one name.
func (d Definition) Equal(other Definition) bool {
	return d.Name == other.Name && d.Fault == other.Fault && bytes.Equal(d.Canonical, other.Canonical)
}

// canonicalize refuses whatever would let two different texts share a canonical form.
func canonicalize(raw json.RawMessage) (json.RawMessage, error) {
	if len(raw) > MaxDefinition {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxDefinition>>20)
	}
	if !utf8.Valid(raw) || hasLoneSurrogate(raw) {
		return nil, errors.New("its text is not valid Unicode")
	}
	doc, err := jsonc.Parse(raw)
	switch {
	case err != nil:
		return nil, err
	case doc.Root == nil || !doc.Strict():
		return nil, errors.New("it is not JSON")
	case hasDuplicateKey(doc.Root):
		return nil, errors.New("it has a duplicate key")
	}
	return doc.Root.CanonicalJSON(), nil
}

var escapes = lazy.Regexp(`(?i)\\ud[89ab]..\\ud[c-f]..|\\ud[89a-f]..|\\.`)

func hasLoneSurrogate(raw []byte) bool {
	return slices.ContainsFunc(escapes().FindAll(raw, -1), func(escape []byte) bool {
		return len(escape) == len(`\ud800`)
	})
}

func hasDuplicateKey(node *tree.Node) bool {
	return len(node.Distinct()) != len(node.Members()) || slices.ContainsFunc(node.Children, hasDuplicateKey)
}
