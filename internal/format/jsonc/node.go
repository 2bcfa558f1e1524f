package jsonc

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. Missing is that of a nil node.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// Node is one value. Every method accepts a nil node, so lookups can be chained.
type Node struct {
	Kind Kind

	// Text is a string's decoded content, or the literal of a number, boolean or null.
	Text    string
	Items   []*Node  // of an array
	Members []Member // of an object, as written, duplicates included

	Start, End int // byte offsets into Document.Text
	Line       int // from 1
}

// Member is a key with its value. A key that has no value is not a member.
type Member struct {
	Key   string
	Start int // of the key's opening quote
	Line  int
	Value *Node
}

// Path leads from a node to one inside it. A step into an array is a decimal index.
type Path []string

// Key returns a copy of the path with one more key.
func (p Path) Key(key string) Path { return append(slices.Clip(p), key) }

// Index returns a copy of the path with one more array index.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

func (p Path) String() string {
	if len(p) == 0 {
		return "the top level"
	}
	return strconv.Quote(strings.Join(p, "."))
}

// Type returns the node's kind, or Missing for nil.
func (n *Node) Type() Kind {
	if n == nil {
		return Missing
	}
	return n.Kind
}

// Get follows a path and returns nil if nothing is there. Of duplicate keys the last wins.
func (n *Node) Get(path ...string) *Node {
	for _, step := range path {
		i := n.find(step)
		switch {
		case i < 0:
			return nil
		case n.Kind == Array:
			n = n.Items[i]
		default:
			n = n.Members[i].Value
		}
	}
	return n
}

// find returns the position of a step in Members or Items, or -1.
func (n *Node) find(step string) int {
	switch n.Type() {
	case Object:
		for i, member := range slices.Backward(n.Members) {
			if member.Key == step {
				return i
			}
		}
	case Array:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Items) {
			return i
		}
	}
	return -1
}

// Fields returns the members that a host sees: each key once, where it first
// appears, as its last duplicate. It is empty for anything but an object.
func (n *Node) Fields() []Member {
	if n.Type() != Object {
		return nil
	}
	fields := make([]Member, 0, len(n.Members))
	position := make(map[string]int, len(n.Members))
	for _, member := range n.Members {
		if i, seen := position[member.Key]; seen {
			fields[i] = member
			continue
		}
		position[member.Key] = len(fields)
		fields = append(fields, member)
	}
	return fields
}

// Elements returns an array's items, and nothing for any other node.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// AsString returns a string's content, and whether the node is a string.
func (n *Node) AsString() (string, bool) {
	if n.Type() != String {
		return "", false
	}
	return n.Text, true
}

// AsBool returns a boolean's value, and whether the node is a boolean.
func (n *Node) AsBool() (value, ok bool) {
	if n.Type() != Bool {
		return false, false
	}
	return n.Text == "true", true
}

// hasNarrowKey reports whether some key lacks the zero bytes that reading
// UTF-16 as UTF-8 puts in every key.
func (n *Node) hasNarrowKey() bool {
	if n == nil {
		return false
	}
	return slices.ContainsFunc(n.Items, (*Node).hasNarrowKey) ||
		slices.ContainsFunc(n.Members, func(m Member) bool {
			return !strings.Contains(m.Key, "\x00") || m.Value.hasNarrowKey()
		})
}
