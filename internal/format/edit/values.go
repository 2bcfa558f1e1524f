package edit

import (
	"strings"

	"trustwatch/internal/format/tree"
	"trustwatch/internal/text/lazy"
)

// Quote writes a string as JSON, TOML and YAML all read it.
func Quote(text string) string {
	return strings.ReplaceAll(string(tree.Quote(text)), "\x7f", `\u007f`)
}

var bareKey = lazy.Regexp(`^[\w-]+$`)

// dottedKey writes a TOML key.
func dottedKey(keys ...string) string {
	written := make([]string, len(keys))
	for i, key := range keys {
		written[i] = key
		if !bareKey().MatchString(key) {
			written[i] = Quote(key)
		}
	}
	return strings.Join(written, ".")
}

// flow writes one of the document's values anew, on one line.
func (d *Document) flow(n *tree.Node) string {
	switch {
	case n.IsScalar() && d.Syntax == TOML:
		return d.Source(n) // a date is no string to its host
	case n.Kind == tree.String:
		return Quote(n.Text)
	case n.IsScalar():
		return n.Text
	}
	entries := make([]string, len(n.Children))
	for i, child := range n.Children {
		entries[i] = d.flow(child)
		if n.IsObject() {
			entries[i] = d.keyOf(child.Key) + entries[i]
		}
	}
	if n.IsList() {
		return "[" + strings.Join(entries, ", ") + "]"
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// keyOf writes what comes before a member's value. Only TOML takes several keys.
func (d *Document) keyOf(keys ...string) string {
	if d.Syntax == TOML {
		return dottedKey(keys...) + " = "
	}
	return Quote(keys[0]) + ": "
}

// borrowed returns a stretch of an entry of another document, for a line with the indentation given.
func (d *Document) borrowed(from *Document, n *tree.Node, start int, indent string) string {
	oldIndent, _ := from.indentAt(n.Begin)
	if d.Syntax == TOML || d.Syntax == Lines {
		indent = oldIndent // strings may span lines
	}
	return d.moved(from.Text[start:n.End], oldIndent, indent)
}

// values returns the ways to write a value of another document in place of an inline one.
func (d *Document) values(from *Document, n *tree.Node, indent string) []string {
	var values []string
	if n.Form == tree.Inline {
		values = append(values, d.borrowed(from, n, n.Start, indent))
	}
	if d.Syntax == TOML || d.Syntax == YAML {
		values = append(values, from.flow(n))
	}
	return values
}
