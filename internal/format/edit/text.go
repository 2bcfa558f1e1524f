package edit

import (
	"strings"

	"trustwatch/internal/format/tree"
)

const (
	blanks = " \t"
	space  = " \t\r\n"
)

// Newline returns the line end that the document uses first, or else the usual one.
func (d *Document) Newline() string {
	i := strings.IndexAny(d.Text, "\r\n")
	switch {
	case i < 0:
		return "\n"
	case strings.HasPrefix(d.Text[i:], "\r\n"):
		return "\r\n"
	}
	return d.Text[i : i+1]
}

func (d *Document) lineStart(offset int) int {
	return strings.LastIndexAny(d.Text[:offset], "\r\n") + 1
}

// lineEnd returns where the line that holds offset ends, before its line break.
func (d *Document) lineEnd(offset int) int {
	if i := strings.IndexAny(d.Text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(d.Text)
}

// indentAt returns the indentation of the line that holds offset, and whether
// nothing else comes before offset on it.
func (d *Document) indentAt(offset int) (indent string, first bool) {
	line := d.Text[d.lineStart(offset):offset]
	rest := strings.TrimLeft(line, blanks)
	return line[:len(line)-len(rest)], rest == ""
}

// column returns the spaces that lead up to offset.
func (d *Document) column(offset int) string { return strings.Repeat(" ", offset-d.lineStart(offset)) }

func trimLineBreak(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

// cutLines takes out the lines that a span touches, with one line break each.
func (d *Document) cutLines(s tree.Span) splice {
	start, end := d.lineStart(s.Start), d.lineEnd(s.End)
	if end == len(d.Text) { // the text is to end without a line break, as before
		return splice{len(trimLineBreak(d.Text[:start])), end, ""}
	}
	if strings.HasPrefix(d.Text[end:], "\r\n") {
		end++
	}
	return splice{start, end + 1, ""}
}

// moved fits text from another place to this one: its further lines trade one
// indentation for another, and end as this document's do.
func (d *Document) moved(text, oldIndent, newIndent string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		if rest, indented := strings.CutPrefix(line, oldIndent); i > 0 && indented && line != "" {
			lines[i] = newIndent + rest
		}
	}
	return strings.Join(lines, d.Newline())
}

// commentAt returns the comment that starts a text which lies between values, if one does.
func (d *Document) commentAt(text string) string {
	opener := "#"
	if d.Syntax == JSON {
		opener = "//"
	}
	switch {
	case d.Syntax == JSON && strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[len("/*"):], "*/")
		return text[:len(text)-len(rest)]
	case strings.HasPrefix(text, opener), d.Syntax == Lines && strings.HasPrefix(text, ";"):
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return text[:end]
		}
		return text
	}
	return ""
}

// commentsIn returns the comments in a text that lies between values.
func (d *Document) commentsIn(text string) []string {
	var comments []string
	for text != "" {
		comment := d.commentAt(text)
		if comment != "" {
			comments = append(comments, comment)
		}
		text = text[max(len(comment), 1):]
	}
	return comments
}

// Layout returns the document's own spacing, or the usual one where it shows none.
func (d *Document) Layout() tree.Layout {
	l := tree.Layout{Space: " ", Newline: d.Newline(), Unit: "  "}
	if d.Syntax != JSON || d.Root == nil || len(d.Root.Children) == 0 {
		return l
	}
	first := d.Root.Children[0]
	if d.Text[first.Start-1] == ':' {
		l.Space = ""
	}
	if !strings.ContainsAny(d.Source(d.Root), "\r\n") {
		return l.OneLine()
	}
	outer, _ := d.indentAt(d.Root.Start)
	if inner, alone := d.indentAt(first.Begin); alone && len(inner) > len(outer) {
		l.Unit = inner[len(outer):]
	}
	return l
}
