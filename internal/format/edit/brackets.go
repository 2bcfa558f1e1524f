package edit

import (
	"cmp"
	"slices"
	"strings"

	"trustwatch/internal/format/tree"
)

// This file edits entries that commas separate: all of JSON, TOML's arrays and
// inline tables, and YAML's flow style.

// bracketed returns the container between whose brackets the children of n are
// written, or nil if they stand on lines.
func bracketed(n *tree.Node) *tree.Node {
	for n != nil && n.Form == tree.Unplaced {
		n = n.Parent
	}
	if n == nil || n.Form != tree.Inline {
		return nil
	}
	return n
}

// entriesOf returns the entries that are written directly in a container, in their order.
func entriesOf(container *tree.Node) []*tree.Node {
	var entries []*tree.Node
	for _, child := range container.Children {
		if child.Form == tree.Unplaced {
			entries = append(entries, entriesOf(child)...)
		} else {
			entries = append(entries, child)
		}
	}
	slices.SortFunc(entries, byPosition)
	return entries
}

func byPosition(a, b *tree.Node) int { return cmp.Compare(a.Begin, b.Begin) }

// gap describes the text between two entries, or between one and a bracket.
type gap struct {
	tree.Span
	comma     int // offset, or -1
	lineBreak int // offset of the first one after the comma, or -1
	content   int // where the last comma or comment ends, or else the gap's start
}

// gapBefore returns the gap before the entry at index, or before the closing bracket.
func (d *Document) gapBefore(container *tree.Node, entries []*tree.Node, index int) gap {
	g := gap{Span: tree.Span{Start: container.Start + 1, End: container.End - 1}, comma: -1, lineBreak: -1}
	if index > 0 {
		g.Start = entries[index-1].End
	}
	if index < len(entries) {
		g.End = entries[index].Begin
	}
	g.content = g.Start
	for pos := g.Start; pos < g.End; {
		comment := d.commentAt(d.Text[pos:g.End])
		switch c := d.Text[pos]; {
		case comment != "":
			g.content = pos + len(comment)
		case c == ',':
			g.comma, g.lineBreak, g.content = pos, -1, pos+1
		case (c == '\n' || c == '\r') && g.lineBreak < 0:
			g.lineBreak = pos
		}
		pos += max(len(comment), 1)
	}
	return g
}

// writer returns the text of an entry that starts on a line with the indentation given.
type writer func(layout tree.Layout, indent string) string

// insertInBrackets adds an entry before the one at index.
func (d *Document) insertInBrackets(container *tree.Node, index int, write writer) []splice {
	l, entries := d.Layout(), entriesOf(container)
	g := d.gapBefore(container, entries, index)
	outer, _ := d.indentAt(container.Start)
	inline := write(l.OneLine(), outer)

	if len(entries) == 0 {
		if l.Newline == "" || d.Syntax != JSON {
			return []splice{insertAt(g.Start, inline)}
		}
		text := l.Newline + outer + l.Unit + write(l, outer+l.Unit)
		if strings.ContainsAny(d.Text[g.content:g.End], "\r\n") {
			return []splice{insertAt(g.content, text)}
		}
		return []splice{{g.content, g.End, text + l.Newline + outer}}
	}

	indent, ownLine := d.indentAt(entries[min(index, len(entries)-1)].Begin)
	onNewLine := l.Newline + indent + write(l, indent)
	switch last := index == len(entries); {
	case !last && ownLine && g.lineBreak >= 0:
		// After the previous entry's own comment, and before those above the next.
		return []splice{insertAt(g.lineBreak, onNewLine+",")}
	case !last:
		return []splice{insertAt(g.End, inline+","+l.Space)}
	case !ownLine:
		return []splice{insertAt(g.Start, ","+l.Space+inline)}
	case g.comma >= 0:
		return []splice{insertAt(g.content, onNewLine+",")}
	}
	return []splice{insertAt(g.Start, ","), insertAt(g.content, onNewLine)}
}

// removeFromBrackets takes out an entry with one of the commas beside it.
func (d *Document) removeFromBrackets(container, entry *tree.Node) []splice {
	entries := entriesOf(container)
	index := slices.Index(entries, entry)
	before, after := d.gapBefore(container, entries, index), d.gapBefore(container, entries, index+1)
	cut := splice{entry.Begin, entry.End, ""}

	alone := len(entries) == 1 && before.content == before.Start
	if alone && strings.Trim(d.Text[after.Start:after.End], ","+space) == "" {
		return []splice{{before.Start, after.End, ""}}
	}
	var splices []splice
	switch {
	case after.comma >= 0 && strings.Trim(d.Text[cut.end:after.comma], blanks) == "":
		cut.end = after.comma + 1
	case after.comma >= 0:
		splices = append(splices, splice{after.comma, after.comma + 1, ""})
	case before.comma >= 0:
		splices = append(splices, splice{before.comma, before.comma + 1, ""})
	}

	rest := strings.TrimLeft(d.Text[cut.end:], blanks)
	endsLine := rest[0] == '\n' || rest[0] == '\r'
	head := strings.TrimRight(d.Text[:cut.start], blanks)
	_, startsLine := d.indentAt(cut.start)
	switch {
	case startsLine && endsLine:
		cut.start, cut.end = len(trimLineBreak(head)), len(d.Text)-len(rest)
	case startsLine || !endsLine && after.comma >= 0 && index < len(entries)-1:
		cut.end = len(d.Text) - len(rest)
	default:
		cut.start = len(head)
	}
	return append(splices, cut)
}
