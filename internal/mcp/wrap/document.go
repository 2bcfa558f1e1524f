package wrap

import (
	"cmp"
	"slices"
	"strings"

	"trustwatch/internal/format/jsonc"
)

// document gathers edits to a text. Each edit has an inverse here, so that
// unwrapping gives back the bytes that were there before wrapping.
type document struct {
	text    string
	root    *node
	toml    bool
	encode  func(text string) []byte
	splices []splice
}

type splice struct {
	span
	text string
}

const blank = " \t\r\n"

// quote writes a string as both formats read it.
func quote(text string) string {
	return strings.ReplaceAll(string(jsonc.Quote(text)), "\x7f", `\u007f`)
}

func quoteAll(words ...string) []string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return quoted
}

func array(sources []string) string { return "[" + strings.Join(sources, ", ") + "]" }

func (d *document) source(n *node) string { return d.text[n.start:n.end] }

func (d *document) replace(at span, text string) { d.splices = append(d.splices, splice{at, text}) }

// rename keeps the key's style of quotes. The new key must need none.
func (d *document) rename(field *node, key string) {
	for _, at := range field.keySpans {
		if strings.ContainsRune(`"'`, rune(d.text[at.start])) {
			at = span{at.start + 1, at.end - 1}
		}
		d.replace(at, key)
	}
}

// lineBreakBefore returns the break and indentation that lead up to a position, if any do.
func (d *document) lineBreakBefore(position int) string {
	lead := d.text[len(strings.TrimRight(d.text[:position], blank)):position]
	last := strings.LastIndexByte(lead, '\n')
	if last > 0 && lead[last-1] == '\r' {
		last--
	}
	if last < 0 {
		return ""
	}
	return lead[last:]
}

// addAfter adds a field behind another, laid out like it.
func (d *document) addAfter(field *node, key, source string) {
	separator := d.lineBreakBefore(field.begins)
	switch {
	case field.braced:
		separator = "," + cmp.Or(separator, " ")
	case separator == "" && strings.Contains(d.text, "\r\n"):
		separator = "\r\n"
	case separator == "":
		separator = "\n"
	}
	name := quote(key) + ": "
	if d.toml {
		name = d.text[field.begins:field.keySpans[0].start] + key + " = "
	}
	d.replace(span{field.end, field.end}, separator+name+source)
}

// remove takes a field out with one separator, and leaves comments.
func (d *document) remove(parent, field *node) {
	if i := slices.Index(parent.fields, field); i > 0 {
		previous := parent.fields[i-1]
		if previous.end > 0 && previous.end <= field.begins && strings.Trim(d.text[previous.end:field.begins], blank+",") == "" {
			d.replace(span{previous.end, field.end}, "")
			return
		}
	}
	rest := d.text[field.end:]
	if afterComma, found := strings.CutPrefix(strings.TrimLeft(rest, blank), ","); found && field.braced {
		rest = strings.TrimLeft(afterComma, blank)
	}
	d.replace(span{field.begins, len(d.text) - len(rest)}, "")
}

// prepend puts items at the front of an array, one a line if that is its style.
func (d *document) prepend(list *node, sources []string) {
	if len(list.items) == 0 {
		d.replace(span{list.start + 1, list.start + 1}, strings.Join(sources, ", "))
		return
	}
	first := list.items[0].start
	separator := "," + cmp.Or(d.lineBreakBefore(first), " ")
	d.replace(span{first, first}, strings.Join(sources, separator)+separator)
}

// dropFirst takes count items off the front of an array.
func (d *document) dropFirst(list *node, count int) {
	last := list.items[count-1]
	switch {
	case count < len(list.items):
		d.replace(span{list.items[0].start, list.items[count].start}, "")
	case strings.HasPrefix(strings.TrimLeft(d.text[last.end:], blank), ","):
		d.replace(list.span, "[]")
	default:
		d.replace(span{list.items[0].start, last.end}, "")
	}
}

func (d *document) edited() []byte {
	slices.SortStableFunc(d.splices, func(a, b splice) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var out strings.Builder
	done := 0
	for _, s := range d.splices {
		out.WriteString(d.text[done:max(done, s.start)])
		out.WriteString(s.text)
		done = max(done, s.end)
	}
	out.WriteString(d.text[done:])
	return d.encode(out.String())
}
