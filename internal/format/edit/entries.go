package edit

import (
	"cmp"
	"errors"
	"slices"

	"trustwatch/internal/format/tree"
)

var errRoot = errors.New("the top-level value cannot be removed")

// maxDottedKeys bounds the keys of an inline table that one removal takes, each with a parse of its own.
const maxDottedKeys = 8

// Remove takes out an entry with all that is inside it, and keeps the comments around it.
func (d *Document) Remove(n *tree.Node) error { return d.RemoveHolder(n, n) }

// RemoveHolder takes out an entry that is there only to hold some others. Of
// its comments, those outside the entries that it held stay.
func (d *Document) RemoveHolder(n *tree.Node, held ...*tree.Node) error {
	if n.Parent == nil {
		return errRoot
	}
	edited := d.Copy()
	if err := edited.raiseComments(n, held); err != nil {
		return err
	}
	if err := edited.remove(edited.Root.Twin(n)); err != nil {
		return err
	}
	*d = *edited
	return nil
}

func (d *Document) remove(n *tree.Node) error {
	index := n.Index()
	want := outcome{n.Parent, slices.Delete(slices.Clone(n.Parent.Children), index, index+1)}
	switch container := bracketed(n.Parent); {
	case container != nil && n.Form == tree.Unplaced: // dotted keys in an inline table
		entries := entriesOf(n)
		if len(entries) > maxDottedKeys {
			return ErrLayout
		}
		for _, entry := range slices.Backward(entries) {
			if err := d.remove(d.Root.Twin(entry)); err != nil {
				return err
			}
		}
		return nil
	case container != nil:
		return d.commit(want, d.removeFromBrackets(container, n))
	case n.Parent.Form == tree.Block:
		return d.commit(want, d.removeFromBlock(n))
	}
	return d.commit(want, d.removeFromSections(n))
}

// raiseComments copies above an entry the comments that would go with it but are in none of held.
func (d *Document) raiseComments(n *tree.Node, held []*tree.Node) error {
	var content []tree.Span // where a comment character starts no comment to keep
	for _, entry := range held {
		content = append(content, d.extent(entry)...)
	}
	n.Walk(func(below *tree.Node) {
		content = append(append(content, below.KeySpan), below.KeyAgain...)
		if below.IsScalar() || below.Form == tree.Section {
			content = append(content, below.Span)
		}
	})
	slices.SortFunc(content, func(a, b tree.Span) int { return cmp.Compare(a.Start, b.Start) })
	var splices []splice
	for _, span := range d.extent(n) {
		if bracketed(n.Parent) == nil {
			span.End = d.lineEnd(span.End)
		}
		indent, _ := d.indentAt(span.Start)
		for _, comment := range d.commentsAround(content, span) {
			splices = append(splices, insertAt(d.lineStart(span.Start), indent+comment+d.Newline()))
		}
	}
	if len(splices) == 0 {
		return nil
	}
	return d.commit(outcome{}, splices)
}

// commentsAround returns the comments in a span that lie outside some sorted others.
func (d *Document) commentsAround(content []tree.Span, within tree.Span) []string {
	var comments []string
	pos := within.Start
	for _, span := range content {
		if span.Start > pos && span.Start < within.End {
			comments = append(comments, d.commentsIn(d.Text[pos:span.Start])...)
		}
		if span.Start < within.End {
			pos = max(pos, span.End)
		}
	}
	return append(comments, d.commentsIn(d.Text[min(pos, within.End):within.End])...)
}

// Replace gives an entry the value of n, which has the same key in another
// document of this syntax. It is written as it is there, wherever that fits.
func (d *Document) Replace(old *tree.Node, from *Document, n *tree.Node) error {
	if old.Parent == nil {
		return errRoot
	}
	want := outcome{old.Parent, slices.Clone(old.Parent.Children)}
	want.children[old.Index()] = n
	switch {
	case old.Parent.Form == tree.Block:
		return d.commit(want, d.replaceInBlock(old, from, n)...)
	case bracketed(old.Parent) == nil:
		return d.commit(want, d.replaceInSections(old, from, n)...)
	case old.Form == tree.Unplaced:
		return ErrLayout
	}
	indent, _ := d.indentAt(old.Begin)
	var ways [][]splice
	for _, text := range d.values(from, n, indent) {
		ways = append(ways, []splice{{old.Start, old.End, text}})
	}
	return d.commit(want, ways...)
}

// Insert copies the entry n of another document of this syntax into parent:
// behind its child after, or at the front if that is nil.
func (d *Document) Insert(parent, after *tree.Node, from *Document, n *tree.Node) error {
	if parent.Type() != n.Parent.Kind {
		return ErrLayout
	}
	index := 0
	if after != nil {
		index = after.Index() + 1
	}
	want := outcome{parent, slices.Insert(slices.Clone(parent.Children), index, n)}
	container := bracketed(parent)
	switch {
	case parent.Form == tree.Block:
		return d.commit(want, d.insertInBlock(parent, after, from, n)...)
	case container == nil:
		return d.commit(want, d.insertInSections(parent, after, from, n)...)
	}
	entries := entriesOf(container)
	position := slices.Index(entries, after) + 1
	var ways [][]splice
	if n.Form == tree.Inline && n.Parent.Form == tree.Inline && parent == container {
		ways = append(ways, d.insertInBrackets(container, position, func(_ tree.Layout, indent string) string {
			return d.borrowed(from, n, n.Begin, indent)
		}))
	}
	text := from.flow(n)
	if parent.IsObject() {
		text = d.keyOf(append(keysBelow(container, parent), n.Key)...) + text
	}
	ways = append(ways, d.insertInBrackets(container, position, func(tree.Layout, string) string { return text }))
	return d.commit(want, ways...)
}
