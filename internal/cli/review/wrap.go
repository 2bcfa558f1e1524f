package review

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const resetColour = "\x1b[0m"

// wrap breaks a sentence between words.
func wrap(line string, width int) []string { return rows(ansi.Wrap(line, width, "")) }

// fold breaks a line of a file anywhere. It marks each continuation, so that
// padding cannot make one pass for a line of the diff.
func (m *screen) fold(line string, width int) []string {
	if ansi.StringWidth(line) <= width {
		return []string{line}
	}
	folded := rows(ansi.Hardwrap(line, width-1, true))
	for i := 1; i < len(folded); i++ {
		folded[i] = m.Palette.Dim("↪") + folded[i]
	}
	return folded
}

// rows splits wrapped text, and carries a colour over each break so that every row stands alone.
func rows(wrapped string) []string {
	lines := strings.Split(wrapped, "\n")
	open := ""
	for i, line := range lines {
		line, open = open+line, ""
		if start := strings.LastIndex(line, "\x1b["); start >= 0 && !strings.HasPrefix(line[start:], resetColour) {
			open = line[start : start+strings.IndexByte(line[start:], 'm')+1]
			line += resetColour
		}
		lines[i] = line
	}
	return lines
}

func pad(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-ansi.StringWidth(s)))
}

// keepEnd shortens a path from its start, since its end names the file.
func keepEnd(path string, width int) string {
	if excess := ansi.StringWidth(path) - width; excess > 0 {
		return ansi.TruncateLeft(path, excess+1, "…")
	}
	return path
}
