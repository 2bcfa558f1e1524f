package edit

import (
	"cmp"
	"strings"

	"trustwatch/internal/format/tree"
)

// Batch gathers changes to JSON or TOML, which leave the nodes valid until
// Commit. Each has an exact inverse here, so that undoing it gives back the
// bytes that were there. New values are given as source text.
type Batch struct {
	*Document
	splices []splice
}

// Begin starts a batch.
func (d *Document) Begin() *Batch { return &Batch{Document: d} }

// Commit makes the changes, unless they would damage the text.
func (b *Batch) Commit() error {
	splices := b.splices
	b.splices = nil
	return b.reparse(splices...)
}

// Try drops the changes that a function makes if it fails.
func (b *Batch) Try(change func() error) error {
	before := len(b.splices)
	err := change()
	if err != nil {
		b.splices = b.splices[:before]
	}
	return err
}

func (b *Batch) put(start, end int, text string) {
	b.splices = append(b.splices, splice{start, end, text})
}

// Overwrite changes an inline value.
func (b *Batch) Overwrite(n *tree.Node, source string) { b.put(n.Start, n.End, source) }

// Rename keeps the key's style of quotes. The new key must need none.
func (b *Batch) Rename(member *tree.Node, key string) {
	for _, at := range append([]tree.Span{member.KeySpan}, member.KeyAgain...) {
		if strings.ContainsRune(`"'`, rune(b.Text[at.Start])) {
			b.put(at.Start+1, at.End-1, key)
		} else {
			b.put(at.Start, at.End, key)
		}
	}
}

// lineBreakBefore returns the break and indentation that lead up to an offset, if any do.
func (b *Batch) lineBreakBefore(offset int) string {
	lead := b.Text[len(strings.TrimRight(b.Text[:offset], space)):offset]
	last := strings.LastIndexByte(lead, '\n')
	if last > 0 && lead[last-1] == '\r' {
		last--
	}
	if last < 0 {
		return ""
	}
	return lead[last:]
}

// AddAfter adds a member directly behind an inline one, laid out like it.
func (b *Batch) AddAfter(member *tree.Node, key, source string) {
	separator := b.lineBreakBefore(member.Begin)
	if bracketed(member.Parent) != nil {
		separator = "," + cmp.Or(separator, " ")
	}
	name := b.keyOf(key)
	if b.Syntax == TOML {
		name = b.Text[member.Begin:member.KeySpan.Start] + name
	}
	b.put(member.End, member.End, cmp.Or(separator, b.Newline())+name+source)
}

// Drop takes an inline member out with one separator, and leaves comments. It undoes AddAfter.
func (b *Batch) Drop(member *tree.Node) {
	if i := member.Index(); i > 0 {
		previous := member.Parent.Children[i-1]
		above := previous.Form == tree.Inline && previous.End <= member.Begin
		if above && strings.Trim(b.Text[previous.End:member.Begin], space+",") == "" {
			b.put(previous.End, member.End, "")
			return
		}
	}
	rest := b.Text[member.End:]
	if afterComma, found := strings.CutPrefix(strings.TrimLeft(rest, space), ","); found {
		rest = strings.TrimLeft(afterComma, space)
	}
	b.put(member.Begin, len(b.Text)-len(rest), "")
}

// Prepend puts items at the front of an array, one a line if that is its style.
func (b *Batch) Prepend(list *tree.Node, sources []string) {
	if len(list.Children) == 0 {
		b.put(list.Start+1, list.Start+1, strings.Join(sources, ", "))
		return
	}
	first := list.Children[0].Start
	separator := "," + cmp.Or(b.lineBreakBefore(first), " ")
	b.put(first, first, strings.Join(sources, separator)+separator)
}

// DropFirst takes count items off the front of an array. It undoes Prepend.
func (b *Batch) DropFirst(list *tree.Node, count int) {
	first, last := list.Children[0], list.Children[count-1]
	switch {
	case count < len(list.Children):
		b.put(first.Start, list.Children[count].Start, "")
	case strings.HasPrefix(strings.TrimLeft(b.Text[last.End:], space), ","):
		b.Overwrite(list, "[]")
	default:
		b.put(first.Start, last.End, "")
	}
}
