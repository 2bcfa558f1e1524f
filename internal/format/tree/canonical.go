package tree

import (
	"slices"
	"strconv"
	"strings"
)

// Canonical writes the node in the manner of JSON, with keys sorted. It leaves
// out those of the node's own children for which omit, if given, is true.
// Capability identities are made of it, so it never changes.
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
	case n.Kind == String:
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
