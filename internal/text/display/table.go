package display

import (
	"strings"

	"trustwatch/internal/text/lazy"

	"github.com/mattn/go-runewidth"
)

var colourCode = lazy.Regexp("\x1b\\[[0-9;]*m")

// Width is the number of columns that safe, perhaps coloured, text takes.
func Width(s string) int { return runewidth.StringWidth(colourCode().ReplaceAllString(s, "")) }

// Table aligns rows of safe cells, and returns the lines. A cell too wide for
// any terminal overflows its own row rather than widen all the others.
func Table(rows [][]string) []string {
	const gap, widest = 2, 100
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := Width(cell); width <= widest {
				widths[i] = max(widths[i], width)
			}
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", max(widths[i]-Width(cell), 0)+gap))
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
