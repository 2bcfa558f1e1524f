package edit

import (
	"slices"
	"strings"

	"trustwatch/internal/format/tree"
)

// This file edits entries that stand on lines under [headers]: TOML's, and
// those of files of assignments.

// statements returns the headers and assignments that make up a value, in their order.
func statements(n *tree.Node) []*tree.Node {
	if n.Form == tree.Inline || n.Form == tree.Block {
		return []*tree.Node{n}
	}
	var found []*tree.Node
	if n.Form == tree.Section {
		found = append(found, n)
	}
	for _, child := range n.Children {
		found = append(found, statements(child)...)
	}
	slices.SortFunc(found, byPosition)
	return found
}

// extent returns the stretches of text that an entry fills, with the comments inside them.
func (d *Document) extent(n *tree.Node) []tree.Span {
	if n.Form == tree.Inline || n.Form == tree.Block {
		return []tree.Span{{Start: n.Begin, End: n.End}}
	}
	var spans []tree.Span
	adjoins := false
	for _, statement := range statements(d.Root) {
		own := n.Contains(statement)
		if own && adjoins {
			spans[len(spans)-1].End = statement.End
		} else if own {
			spans = append(spans, tree.Span{Start: statement.Begin, End: statement.End})
		}
		adjoins = own
	}
	return spans
}

func (d *Document) removeFromSections(n *tree.Node) []splice {
	var cuts []splice
	for _, span := range d.extent(n) {
		cut := d.cutLines(span)
		above, below := d.Text[:cut.start], strings.TrimPrefix(d.Text[cut.end:], "\r")
		// The blank line that set a section apart goes with it.
		shorter := trimLineBreak(above)
		blankAbove := len(shorter) < len(above) && (strings.HasSuffix(shorter, "\n") || cut.end == d.lineEnd(span.End))
		if d.Text[span.Start] == '[' && blankAbove && (below == "" || below[0] == '\n') {
			cut.start = len(shorter)
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// insertLines adds lines at the start or the end of a line.
func (d *Document) insertLines(offset int, text string) splice {
	if offset == d.lineStart(offset) {
		return insertAt(offset, text+d.Newline())
	}
	return insertAt(offset, d.Newline()+text)
}

// endOfSection returns where the last line ends of the section that holds offset.
func (d *Document) endOfSection(offset int) int {
	for _, statement := range statements(d.Root) {
		if statement.Begin < offset {
			continue
		}
		if statement.Form == tree.Section {
			break
		}
		offset = statement.End
	}
	if offset == 0 {
		return 0
	}
	return d.lineEnd(offset)
}

// hostOf returns the nearest table at or above n that has a header, or else the root.
func hostOf(n *tree.Node) *tree.Node {
	for n.Form != tree.Section && n.Parent != nil {
		n = n.Parent
	}
	return n
}

// places returns where the lines of a new child may belong, the likeliest first.
func (d *Document) places(parent, after *tree.Node, headed bool) []int {
	var places []int
	inside := statements(parent)
	if after != nil {
		inside = statements(after)
	}
	if len(inside) > 0 {
		first, last := inside[0], inside[len(inside)-1]
		switch {
		case after != nil && !headed:
			places = append(places, d.lineEnd(last.End))
		case after == nil && first != parent && (first.Form == tree.Section) == headed:
			places = append(places, d.lineStart(first.Begin))
		case after == nil && first == parent && !headed:
			places = append(places, d.lineEnd(first.End))
		default:
			places = append(places, d.endOfSection(last.End))
		}
	}
	return append(places, d.endOfSection(hostOf(parent).End), len(d.Text))
}

// spellings returns the ways to write an entry of another document as lines below parent.
func (d *Document) spellings(parent *tree.Node, from *Document, n *tree.Node) []string {
	var spellings []string
	if bracketed(n.Parent) == nil {
		var parts []string
		for _, span := range from.extent(n) {
			parts = append(parts, from.Text[from.lineStart(span.Start):span.End])
		}
		spellings = append(spellings, d.moved(strings.Join(parts, "\n"), "", ""))
	}
	if d.Syntax != TOML {
		return spellings
	}
	path := dottedKey(parent.Keys()...)
	if parent.IsList() {
		lines := []string{"[[" + path + "]]"}
		for _, member := range n.Members() {
			lines = append(lines, dottedKey(member.Key)+" = "+from.flow(member))
		}
		return append(spellings, strings.Join(lines, d.Newline()))
	}
	value := " = " + from.flow(n)
	relative := dottedKey(append(keysBelow(hostOf(parent), parent), n.Key)...) + value
	headed := "[" + path + "]" + d.Newline() + dottedKey(n.Key) + value
	// TOML allows a table to be opened by headers or by dotted keys, but not by both.
	if parent != hostOf(parent) && !isDotted(parent) {
		return append(spellings, headed)
	}
	return append(spellings, relative)
}

// isDotted reports whether dotted keys, and not headers, make a table.
func isDotted(table *tree.Node) bool {
	return table.Form == tree.Unplaced && slices.ContainsFunc(entriesOf(table), func(entry *tree.Node) bool {
		return entry.Form == tree.Inline
	})
}

// keysBelow returns the keys that lead from above to n.
func keysBelow(above, n *tree.Node) []string { return n.Keys()[len(above.Keys()):] }

func isHeaded(lines string) bool { return strings.HasPrefix(strings.TrimLeft(lines, blanks), "[") }

func (d *Document) insertInSections(parent, after *tree.Node, from *Document, n *tree.Node) (ways [][]splice) {
	for _, text := range d.spellings(parent, from, n) {
		for _, place := range d.places(parent, after, isHeaded(text)) {
			lines := text
			switch {
			case !isHeaded(text) || d.Text == "":
			case place == d.lineStart(place) && place < len(d.Text):
				lines += d.Newline()
			default:
				lines = d.Newline() + lines
			}
			ways = append(ways, []splice{d.insertLines(place, lines)})
		}
	}
	return ways
}

func (d *Document) replaceInSections(old *tree.Node, from *Document, n *tree.Node) (ways [][]splice) {
	if old.Form == tree.Inline {
		for _, text := range d.values(from, n, "") {
			ways = append(ways, []splice{{old.Start, old.End, text}})
		}
		return ways
	}
	cuts, first := d.removeFromSections(old), d.extent(old)[0]
	for _, text := range d.spellings(old.Parent, from, n) {
		ways = append(ways, append([]splice{{d.lineStart(first.Start), first.End, text}}, cuts[1:]...))
	}
	for _, way := range d.insertInSections(old.Parent, nil, from, n) {
		ways = append(ways, append(way, cuts...))
	}
	return ways
}
