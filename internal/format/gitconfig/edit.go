package gitconfig

import (
	"fmt"
	"slices"
	"strings"
)

// Edits change the file in place and parse it again, so the positions in
// entries taken from it earlier are stale.

type span struct{ start, end int }

// Unset takes out the chosen entries, each with its line, and a header left with
// nothing under it, as `git config --unset` does. Every other byte stays. In a
// file with a syntax error it sees the entries before the error.
func (f *File) Unset(chosen func(Entry) bool) {
	var cuts []span
	removed := make([]bool, len(f.Entries))
	for i, e := range f.Entries {
		removed[i] = chosen(e)
		if removed[i] {
			cuts = append(cuts, f.withLine(span{e.Start, e.End}))
		}
	}
	for i, h := range f.headers {
		if h.first == h.last || slices.Contains(removed[h.first:h.last], false) {
			continue
		}
		end := len(f.text)
		if i+1 < len(f.headers) {
			end = f.headers[i+1].start
		}
		if f.onlyEntries(h, end) {
			cuts = append(cuts, f.withLine(span{h.start, f.Entries[h.last-1].End}))
		}
	}
	slices.SortFunc(cuts, func(a, b span) int { return a.start - b.start })
	var kept []byte
	pos := 0
	for _, cut := range cuts {
		kept = append(kept, f.text[pos:max(pos, cut.start)]...)
		pos = max(pos, cut.end)
	}
	f.reparse(string(kept) + f.text[pos:])
}

// onlyEntries reports whether nothing but its entries and space lies between a header and end.
func (f *File) onlyEntries(h header, end int) bool {
	const space = " \t\r\n"
	pos := h.end
	for _, e := range f.Entries[h.first:h.last] {
		if strings.Trim(f.text[pos:e.Start], space) != "" {
			return false
		}
		pos = e.End
	}
	return strings.Trim(f.text[pos:end], space) == ""
}

// withLine widens a span that ends a line to its indentation and, unless a
// header shares the line, to the line end.
func (f *File) withLine(s span) span {
	before := strings.TrimRight(f.text[:s.start], " \t\r")
	if before == "" || before == byteOrderMark || strings.HasSuffix(before, "\n") {
		s.end = f.afterLine(s.end)
	}
	return span{len(before), s.end}
}

func (f *File) afterLine(offset int) int {
	if i := strings.IndexByte(f.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(f.text)
}

func (f *File) reparse(text string) {
	parsed, _ := Parse([]byte(text)) // the error stays in the file
	*f = *parsed
}

// Set gives the last entry with e's name e's value, or adds e if there is none.
func (f *File) Set(e Entry) error {
	line, err := f.format(e)
	if err != nil {
		return err
	}
	old, found := f.Get(e.Name)
	switch {
	case !found:
		return f.Add(e)
	case old.Value != e.Value || old.Bare != e.Bare:
		f.reparse(f.text[:old.Start] + line + f.text[old.End:])
	}
	return nil
}

// Add writes e's name and value at the end of the last section that can hold
// them, or in a new section at the end of the file.
func (f *File) Add(e Entry) error {
	line, err := f.format(e)
	if err != nil {
		return err
	}
	newline := "\n"
	if first, _, found := strings.Cut(f.text, "\n"); found && strings.HasSuffix(first, "\r") {
		newline = "\r\n"
	}
	section, subsection, _ := splitName(e.Name)
	at, found := f.endOfSection(section + subsection + ".")
	text := "\t" + line + newline
	if !found {
		if subsection != "" {
			section += ` "` + subsectionEscapes.Replace(subsection[1:]) + `"`
		}
		text = "[" + section + "]" + newline + text
	}
	before := strings.TrimPrefix(f.text[:at], byteOrderMark)
	if before != "" && !strings.HasSuffix(before, "\n") {
		text = newline + text
	}
	if at == len(f.text) && f.continued {
		text = newline + text
	}
	f.reparse(f.text[:at] + text + f.text[at:])
	return nil
}

// endOfSection returns where an entry with a prefix goes, and whether a header for it is there.
func (f *File) endOfSection(prefix string) (offset int, found bool) {
	for i, h := range slices.Backward(f.headers) {
		if h.prefix != prefix {
			continue
		}
		if h.last > h.first {
			return f.afterLine(f.Entries[h.last-1].End), true
		}
		if i+1 < len(f.headers) {
			return min(f.afterLine(h.end), f.headers[i+1].start), true
		}
		return f.afterLine(h.end), true
	}
	return len(f.text), false
}

var (
	subsectionEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	valueEscapes      = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\b", `\b`)
)

// format returns an entry's line, or why the entry cannot be written to this file.
func (f *File) format(e Entry) (string, error) {
	if f.err != nil {
		return "", fmt.Errorf("fix the syntax first: %w", f.err)
	}
	section, subsection, key := splitName(e.Name)
	notKeyRune := func(r rune) bool { return r > 'z' || !isKeyByte(byte(r)) }
	if section == "" || key == "" || !isLetter(key[0]) || strings.ContainsFunc(section+key, notKeyRune) ||
		strings.ContainsAny(subsection, "\n\x00") {
		return "", fmt.Errorf("%q is not a git config name such as section.key", e.Name)
	}
	if strings.Contains(e.Value, "\x00") {
		return "", fmt.Errorf("the value of %q holds a NUL byte", e.Name)
	}
	key = e.Name[len(e.Name)-len(key):] // as the caller spelled it
	if e.Bare {
		return key, nil
	}
	value := valueEscapes.Replace(e.Value)
	if strings.ContainsAny(value, "#;\r") || strings.Trim(value, " ") != value {
		value = `"` + value + `"`
	}
	return key + " = " + value, nil
}
