package jsonc

import (
	"strings"
)

// This file decides which bytes an edit touches. It may assume a text without problems.

const blanks = " \t"

// span is where a member or an item is written.
type span struct{ start, end int }

func (n *Node) spans() []span {
	var spans []span
	for _, item := range n.Items {
		spans = append(spans, span{item.Start, item.End})
	}
	for _, member := range n.Members {
		spans = append(spans, span{member.Start, member.Value.End})
	}
	return spans
}

// gap describes the text between two entries, or between one and a bracket.
type gap struct {
	comma     int // offset, or -1
	lineBreak int // offset of the first one after the comma, or -1
	content   int // where the last comma or comment ends, or else the gap's start
}

func (d *Document) gap(start, end int) gap {
	g := gap{comma: -1, lineBreak: -1, content: start}
	s := scanner{text: d.Text[:end], pos: start}
	for t := s.next(); t.kind != tokenEnd; t = s.next() {
		switch t.kind {
		case tokenComma:
			g = gap{comma: t.start, lineBreak: -1, content: t.end}
		case tokenLineComment, tokenBlockComment:
			g.content = t.end
		case tokenLineBreak:
			if g.lineBreak < 0 {
				g.lineBreak = t.start
			}
		}
	}
	return g
}

// around returns where the entry before index ends and where the one at index
// starts, with the container's brackets standing in at either end.
func around(container *Node, spans []span, index int) (start, end int) {
	start, end = container.Start+1, container.End-1
	if index > 0 {
		start = spans[index-1].end
	}
	if index < len(spans) {
		end = spans[index].start
	}
	return start, end
}

// indentAt returns the indentation of the line that holds offset, and whether
// nothing else comes before offset on it.
func (d *Document) indentAt(offset int) (indent string, first bool) {
	line := d.Text[strings.LastIndexAny(d.Text[:offset], "\r\n")+1 : offset]
	rest := strings.TrimLeft(line, blanks)
	return line[:len(line)-len(rest)], rest == ""
}

// style returns the document's own layout, or the usual one where it shows none.
func (d *Document) style() style {
	s := style{space: " ", newline: "\n", unit: "  "}
	if i := strings.IndexAny(d.Text, "\r\n"); i >= 0 {
		s.newline = d.Text[i : i+1]
		if strings.HasPrefix(d.Text[i:], "\r\n") {
			s.newline = "\r\n"
		}
	}
	if d.Root == nil || len(d.Root.Items)+len(d.Root.Members) == 0 {
		return s
	}
	if len(d.Root.Members) > 0 && d.Text[d.Root.Members[0].Value.Start-1] == ':' {
		s.space = ""
	}
	if !strings.ContainsAny(d.Source(d.Root), "\r\n") {
		return s.oneLine()
	}
	outer, _ := d.indentAt(d.Root.Start)
	if inner, first := d.indentAt(d.Root.spans()[0].start); first && len(inner) > len(outer) {
		s.unit = inner[len(outer):]
	}
	return s
}

// firstValue adds a value to a text that holds at most comments.
func (d *Document) firstValue(value *Node) splice {
	s := d.style()
	text := string(s.append(nil, value, "")) + s.newline
	if _, first := d.indentAt(len(d.Text)); !first && d.Text != byteOrderMark {
		text = s.newline + text
	}
	return splice{len(d.Text), len(d.Text), text}
}

func (d *Document) replacement(old, value *Node) splice {
	s := d.style()
	if len(old.Items)+len(old.Members) > 0 && !strings.ContainsAny(d.Source(old), "\r\n") {
		s = s.oneLine()
	}
	indent, _ := d.indentAt(old.Start)
	return splice{old.Start, old.End, string(s.append(nil, value, indent))}
}

// insertion adds an entry, written by render, before the one at index.
func (d *Document) insertion(container *Node, index int, render func(s style, indent string) []byte) []splice {
	s, spans := d.style(), container.spans()
	start, end := around(container, spans, index)
	g := d.gap(start, end)
	at := func(offset int, text string) splice { return splice{offset, offset, text} }
	inline := string(render(s.oneLine(), ""))

	if len(spans) == 0 {
		if s.newline == "" {
			return []splice{at(start, inline)}
		}
		outer, _ := d.indentAt(container.Start)
		text := s.newline + outer + s.unit + string(render(s, outer+s.unit))
		if d.gap(g.content, end).lineBreak >= 0 {
			return []splice{at(g.content, text)}
		}
		return []splice{{g.content, end, text + s.newline + outer}}
	}

	indent, ownLine := d.indentAt(spans[min(index, len(spans)-1)].start)
	onNewLine := s.newline + indent + string(render(s, indent))
	switch last := index == len(spans); {
	case !last && ownLine && g.lineBreak >= 0:
		// After the previous entry's own comment, and before those above the next.
		return []splice{at(g.lineBreak, onNewLine+",")}
	case !last:
		return []splice{at(end, inline+","+s.space)}
	case !ownLine:
		return []splice{at(start, ","+s.space+inline)}
	case g.comma >= 0:
		return []splice{at(g.content, onNewLine+",")}
	}
	return []splice{at(start, ","), at(g.content, onNewLine)}
}

// removal takes out the entry at index with one of the commas beside it.
func (d *Document) removal(container *Node, index int) []splice {
	spans := container.spans()
	entry := spans[index]
	previous, _ := around(container, spans, index)
	_, next := around(container, spans, index+1)
	before, after := d.gap(previous, entry.start), d.gap(entry.end, next)

	if len(spans) == 1 && before.content == previous && strings.Trim(d.Text[entry.end:next], ",\r\n"+blanks) == "" {
		return []splice{{previous, next, ""}}
	}
	var ahead, behind []splice
	switch {
	case after.comma >= 0 && strings.Trim(d.Text[entry.end:after.comma], blanks) == "":
		entry.end = after.comma + 1
	case after.comma >= 0:
		behind = []splice{{after.comma, after.comma + 1, ""}}
	case before.comma >= 0:
		ahead = []splice{{before.comma, before.comma + 1, ""}}
	}

	rest := strings.TrimLeft(d.Text[entry.end:], blanks)
	endsLine := rest[0] == '\n' || rest[0] == '\r'
	head := strings.TrimRight(d.Text[:entry.start], blanks)
	_, startsLine := d.indentAt(entry.start)
	switch {
	case startsLine && endsLine:
		head = strings.TrimSuffix(strings.TrimSuffix(head, "\n"), "\r")
		entry = span{len(head), len(d.Text) - len(rest)}
	case startsLine || !endsLine && after.comma >= 0 && index < len(spans)-1:
		entry.end = len(d.Text) - len(rest)
	default:
		entry.start = len(head)
	}
	return append(append(ahead, splice{entry.start, entry.end, ""}), behind...)
}
