package edit

import (
	"strings"

	"trustwatch/internal/format/tree"
)

// This file edits YAML's indented entries.

func (d *Document) removeFromBlock(n *tree.Node) []splice {
	parent, index := n.Parent, n.Index()
	empty := "{}"
	if parent.IsList() {
		empty = "[]"
	}
	_, startsLine := d.indentAt(n.Begin)
	lines := d.cutLines(tree.Span{Start: n.Begin, End: n.End})
	switch {
	case startsLine && (len(parent.Children) > 1 || parent.Parent == nil):
		return []splice{lines}
	case startsLine:
		// Without its brackets, an emptied container would read as null.
		introducer := max(parent.Begin, parent.KeySpan.End)
		introducer += strings.IndexAny(d.Text[introducer:], ":-")
		return []splice{insertAt(introducer+1, " "+empty), lines}
	case index+1 == len(parent.Children):
		return []splice{{n.Begin, d.lineEnd(n.End), empty}}
	}
	// It shares its line with a dash, which the next entry now follows.
	end, next := d.lineEnd(n.End), parent.Children[index+1].Begin
	if end < next && strings.Trim(d.Text[end:next], space) == "" {
		end = next
	}
	return []splice{{n.Begin, end, ""}}
}

// blockEntries returns the ways to write an entry of another document at a column.
func (d *Document) blockEntries(from *Document, n *tree.Node, column string) []string {
	flow := "- " + from.flow(n)
	if n.Parent.IsObject() {
		flow = Quote(n.Key) + ": " + from.flow(n)
	}
	if n.Parent.Form != tree.Block {
		return []string{flow}
	}
	return []string{d.moved(from.Text[n.Begin:n.End], from.column(n.Begin), column), flow}
}

func (d *Document) replaceInBlock(old *tree.Node, from *Document, n *tree.Node) (ways [][]splice) {
	for _, text := range d.blockEntries(from, n, d.column(old.Begin)) {
		ways = append(ways, []splice{{old.Begin, old.End, text}})
	}
	return ways
}

func (d *Document) insertInBlock(parent, after *tree.Node, from *Document, n *tree.Node) (ways [][]splice) {
	column := ""
	if len(parent.Children) > 0 {
		column = d.column(parent.Children[0].Begin)
	}
	for _, text := range d.blockEntries(from, n, column) {
		switch {
		case after != nil:
			ways = append(ways, []splice{insertAt(d.lineEnd(after.End), d.Newline()+column+text)})
		case len(parent.Children) > 0:
			ways = append(ways, []splice{insertAt(parent.Children[0].Begin, text+d.Newline()+column)})
		default:
			ways = append(ways, []splice{d.insertLines(len(d.Text), text)})
		}
	}
	return ways
}
