// Package tree is the one tree that every format of settings is read into. Its
// nodes know where they are written, so that package edit can change them.
package tree

import (
	"fmt"
	"slices"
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

// Form is how a value is written.
type Form uint8

// The forms.
const (
	Unplaced Form = iota // it has no text of its own, as a table that only dotted keys imply
	Inline               // a scalar, or entries between brackets
	Block                // YAML's indented entries
	Section              // a [header], which is its span, over lines that have their own
)

// Span is the bytes [Start, End) of the text that was parsed.
type Span struct{ Start, End int }

// Node is one value. An object may hold a key several times. The methods that
// only read accept a nil node, so lookups can be chained.
type Node struct {
	Kind Kind
	Form Form
	Key  string // empty for the root and for an item of a list
	Name string // Key after FoldKeys, and empty before
	Text string // a string's content, or the literal of another scalar

	Line      int // of the entry, from 1; the root has none
	ValueLine int // of the value, which may start below its key

	Parent   *Node
	Children []*Node

	Span            // of the value
	Begin    int    // where the entry starts: at its whole key, its dash or its value
	KeySpan  Span   // with its quotes
	KeyAgain []Span // TOML repeats a table's key in each dotted key and header below it
}

// Problem is something amiss at one place in a text.
type Problem struct {
	Offset  int
	Line    int // from 1
	Message string
}

func (p Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Message) }

// NewObject returns an object without keys.
func NewObject() *Node { return &Node{Kind: Object} }

// NewList returns a list without items.
func NewList() *Node { return &Node{Kind: Array} }

// Scalar returns a string value.
func Scalar(text string) *Node { return &Node{Kind: String, Text: text} }

// Add makes child the last of n's children, and returns it.
func (n *Node) Add(key string, line int, child *Node) *Node {
	child.Key, child.Line, child.Parent = key, line, n
	n.Children = append(n.Children, child)
	return child
}

// FoldKeys gives every key at and below the node a Name, and so makes Get
// forgive letter case.
func (n *Node) FoldKeys(fold func(key string) string) {
	n.Walk(func(below *Node) { below.Name = fold(below.Key) })
}

// Type returns the node's kind, or Missing for nil.
func (n *Node) Type() Kind {
	if n == nil {
		return Missing
	}
	return n.Kind
}

// IsObject reports whether the node has keys.
func (n *Node) IsObject() bool { return n.Type() == Object }

// IsList reports whether the node has items.
func (n *Node) IsList() bool { return n.Type() == Array }

// IsScalar reports whether the node is neither an object nor a list.
func (n *Node) IsScalar() bool { return n != nil && !n.IsObject() && !n.IsList() }

// Empty reports whether the node says nothing.
func (n *Node) Empty() bool {
	return n == nil || n.Kind == Null || (len(n.Children) == 0 && strings.TrimSpace(n.Text) == "")
}

// Get follows keys, and returns nil if nothing is there. It takes the last that
// is spelled exactly, or else, after FoldKeys, one that differs in case.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.member(key)
	}
	return n
}

func (n *Node) member(key string) *Node {
	var alike *Node
	for _, child := range slices.Backward(n.Members()) {
		if child.Key == key {
			return child
		}
		if alike == nil && child.Name != "" && strings.EqualFold(child.Key, key) {
			alike = child
		}
	}
	return alike
}

// Members returns an object's children, duplicates included, and nothing for any other node.
func (n *Node) Members() []*Node {
	if !n.IsObject() {
		return nil
	}
	return n.Children
}

// Distinct returns the members that a JSON host sees: each key once, where it
// first appears, as its last duplicate. The result must not be changed.
func (n *Node) Distinct() []*Node {
	members := n.Members()
	if len(members) < 2 {
		return members
	}
	distinct := make([]*Node, 0, len(members))
	position := make(map[string]int, len(members))
	for _, member := range members {
		if i, seen := position[member.Key]; seen {
			distinct[i] = member
			continue
		}
		position[member.Key] = len(distinct)
		distinct = append(distinct, member)
	}
	return distinct
}

// Field is a key with its value.
type Field struct {
	Key   string
	Line  int
	Value *Node
}

// Fields returns the Distinct members as pairs.
func (n *Node) Fields() []Field {
	var fields []Field
	for _, member := range n.Distinct() {
		fields = append(fields, Field{Key: member.Key, Line: member.Line, Value: member})
	}
	return fields
}

// Elements returns a list's items, and nothing for any other node.
func (n *Node) Elements() []*Node {
	if !n.IsList() {
		return nil
	}
	return n.Children
}

// Items returns a list's items, or else the node alone.
func (n *Node) Items() []*Node {
	if n == nil || n.IsList() {
		return n.Elements()
	}
	return []*Node{n}
}

// Value returns a scalar's text, and "" for null or any other node.
func (n *Node) Value() string {
	if n == nil || n.Kind == Null {
		return ""
	}
	return n.Text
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

// Walk visits the node and all that is below it, parents first.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// Contains reports whether other is the node or lies below it.
func (n *Node) Contains(other *Node) bool {
	for ; other != nil; other = other.Parent {
		if other == n {
			return true
		}
	}
	return false
}
