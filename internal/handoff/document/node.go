// Package document reads the formats of handoff files into one kind of tree.
package document

import (
	"slices"
	"strconv"
	"strings"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/handoff/pathset"
)

// Node is one value. An object may hold a key several times, and each counts.
// The methods that only read accept a nil node.
type Node struct {
	Kind     jsonc.Kind
	Key      string // empty for the root and for an item of a list
	Name     string // Key, folded
	Text     string // of a scalar
	Line     int
	Parent   *Node
	Children []*Node
}

func newObject() *Node { return &Node{Kind: jsonc.Object} }

func newList() *Node { return &Node{Kind: jsonc.Array} }

// Scalar returns a string value.
func Scalar(text string) *Node { return &Node{Kind: jsonc.String, Text: text} }

// add makes child the last of n's children, and returns it.
func (n *Node) add(key string, line int, child *Node) *Node {
	child.Key, child.Name, child.Line, child.Parent = key, pathset.Fold(key), line, n
	n.Children = append(n.Children, child)
	return child
}

// fromTree copies a tree, with the members of each object that count.
func fromTree(source *jsonc.Node, members func(*jsonc.Node) []jsonc.Member) *Node {
	if source == nil {
		return newObject()
	}
	node := &Node{Kind: source.Kind, Text: source.Text}
	for _, item := range source.Items {
		node.add("", item.Line, fromTree(item, members))
	}
	for _, member := range members(source) {
		node.add(member.Key, member.Line, fromTree(member.Value, members))
	}
	return node
}

func everyMember(n *jsonc.Node) []jsonc.Member { return n.Members }

// IsObject reports whether the node has keys.
func (n *Node) IsObject() bool { return n != nil && n.Kind == jsonc.Object }

// IsList reports whether the node has items.
func (n *Node) IsList() bool { return n != nil && n.Kind == jsonc.Array }

// IsScalar reports whether the node is neither an object nor a list.
func (n *Node) IsScalar() bool { return n != nil && !n.IsObject() && !n.IsList() }

// Empty reports whether the node says nothing.
func (n *Node) Empty() bool {
	return n == nil || n.Kind == jsonc.Null || (len(n.Children) == 0 && strings.TrimSpace(n.Text) == "")
}

// Get follows keys. It takes the last that is spelled exactly, or else one that
// differs in case.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if !n.IsObject() {
			return nil
		}
		var found *Node
		for _, child := range n.Children {
			if child.Key == key || ((found == nil || found.Key != key) && strings.EqualFold(child.Key, key)) {
				found = child
			}
		}
		n = found
	}
	return n
}

// Items returns a list's items, or else the node alone.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.IsList():
		return n.Children
	}
	return []*Node{n}
}

// Value returns a scalar's text, and "" for null or any other node.
func (n *Node) Value() string {
	if n == nil || n.Kind == jsonc.Null {
		return ""
	}
	return n.Text
}

// Keys returns the keys that lead from the root to the node, without list positions.
func (n *Node) Keys() []string {
	var keys []string
	for ; n.Parent != nil; n = n.Parent {
		if n.Parent.IsObject() {
			keys = append(keys, n.Key)
		}
	}
	slices.Reverse(keys)
	return keys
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

// Canonical writes the node in the manner of JSON, with keys sorted. It leaves
// out those of the node's own children for which omit, if given, is true.
func (n *Node) Canonical(omit func(*Node) bool) string {
	var text strings.Builder
	n.write(&text, omit)
	return text.String()
}

func (n *Node) write(text *strings.Builder, omit func(*Node) bool) {
	switch {
	case n == nil:
		text.WriteString("null")
		return
	case n.Kind == jsonc.String:
		// Not Quote, whose output changes with the Unicode tables.
		text.WriteString(strconv.QuoteToASCII(n.Text))
		return
	case n.IsScalar():
		text.WriteString(n.Text)
		return
	}
	brackets, children := "[]", n.Children
	if n.IsObject() {
		brackets, children = "{}", slices.Clone(children)
		if omit != nil {
			children = slices.DeleteFunc(children, omit)
		}
		slices.SortStableFunc(children, func(a, b *Node) int { return strings.Compare(a.Key, b.Key) })
	}
	text.WriteByte(brackets[0])
	for i, child := range children {
		if i > 0 {
			text.WriteString(", ")
		}
		if n.IsObject() {
			text.WriteString(strconv.QuoteToASCII(child.Key) + ": ")
		}
		child.write(text, nil)
	}
	text.WriteByte(brackets[1])
}
