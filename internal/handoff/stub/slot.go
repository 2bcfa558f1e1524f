package stub

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"trustwatch/internal/text/lazy"
)

// What a slot may hold. No character here ends a string or starts an expansion
// in any shell, PowerShell or Python.
const (
	bareText   = `[\w@+./-]`                 // safe even outside quotes
	quotedText = `[\w@+./ \p{L}\p{M}\p{N}-]` // safe between quotes
)

var isBare = lazy.Regexp(`^` + bareText + `*$`)

// draft is a file whose slots are being blanked.
type draft struct {
	Stub
	name string
	text string
}

func (d *draft) has(parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(d.text, part) })
}

// blank replaces what the slot's groups capture with a marker, and returns the
// distinct values. A value that accept refuses stays in the text, and so in
// the digest. A nil accept takes every value.
func (d *draft) blank(label string, slot *regexp.Regexp, accept func(string) bool) []string {
	var values []string
	var blanked strings.Builder
	copied := 0
	for _, match := range slot.FindAllStringSubmatchIndex(d.text, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] < 0 {
				continue
			}
			value := d.text[group[0]:group[1]]
			if accept != nil && !accept(value) {
				continue
			}
			blanked.WriteString(d.text[copied:group[0]] + marker(label, value))
			copied = group[1]
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	d.text = blanked.String() + d.text[copied:]
	return values
}

// marker stands for a slot. It tells apart the values that need quotes, so
// that those match only a text in which the tool itself quoted the slot.
func marker(label, value string) string {
	if !isBare().MatchString(value) {
		label += " quoted"
	}
	return "\x00" + label + "\x00"
}

// isPlainAbsolute refuses the absolute paths that can name a file in the work
// tree without seeming to, such as /proc/self/cwd/x.
func isPlainAbsolute(file string) bool {
	folded := strings.ToLower(file)
	return path.IsAbs(file) && path.Clean(file) == file &&
		!strings.HasPrefix(folded, "/proc/") && !strings.HasPrefix(folded, "/dev/")
}
