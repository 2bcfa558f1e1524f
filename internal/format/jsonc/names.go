package jsonc

import (
	"encoding/json"

	"trustwatch/internal/format/tree"
)

// Node is a value of a document.
type Node = tree.Node

// Object is the kind of a value that has keys.
const Object = tree.Object

// Quote returns a JSON string, escaping no more than it must.
func Quote(text string) json.RawMessage { return tree.Quote(text) }
