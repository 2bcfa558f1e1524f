package display

import (
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-runewidth"

	"trustwatch/internal/text/lazy"
)

const (
	columnGap = 2

	// narrowestProse is the least room in which wrapped text still reads well.
	narrowestProse = 40
	// narrowestCut is the least that is left of a cell which had to be cut.
	narrowestCut = 12
)

var colourCode = lazy.Regexp("\x1b\\[[0-9;]*m")

// Width is the number of columns that safe, perhaps coloured, text takes.
func Width(s string) int { return runewidth.StringWidth(colourCode().ReplaceAllString(s, "")) }

// Table aligns rows of safe cells, and returns the lines. A cell too wide for
// any terminal overflows its own row rather than widen all the others.
func Table(rows [][]string) []string {
	const widest = 100
	widths := columnWidths(rows, widest)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimRight(aligned(row, widths), " ")
	}
	return lines
}

// FitTable is Table for a terminal of a width, and returns the lines of each row.
// The last column wraps between words, beside the others or else below them. If
// the others alone are too wide, the widest lose their middle.
func FitTable(rows [][]string, width int) [][]string {
	widths := columnWidths(rows, math.MaxInt)
	if len(widths) == 0 {
		return make([][]string, len(rows))
	}
	last := len(widths) - 1
	leading := widths[:last]
	indent := span(leading)
	beside := last == 0 || width-indent >= min(widths[last], narrowestProse)
	if !beside {
		indent = min(leading[0]+columnGap, width/4)
		narrow(leading, width+columnGap)
	}
	fitted := make([][]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(widths))
		copy(cells, row)
		for column, room := range leading {
			cells[column] = cutMiddle(cells[column], room)
		}
		lines := Wrap(cells[last], width-indent)
		for n := range lines {
			lines[n] = strings.Repeat(" ", indent) + lines[n]
		}
		start := aligned(cells[:last], leading)
		if beside || cells[last] == "" {
			lines[0] = start + lines[0][indent:]
		} else {
			lines = slices.Insert(lines, 0, start)
		}
		lines[0] = strings.TrimRight(lines[0], " ")
		fitted[i] = lines
	}
	return fitted
}

// columnWidths leaves out of account the cells that are wider than widest.
func columnWidths(rows [][]string, widest int) []int {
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
	return widths
}

func aligned(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		line.WriteString(cell + strings.Repeat(" ", max(widths[i]-Width(cell), 0)+columnGap))
	}
	return line.String()
}

// span is the room that columns take, each with the gap after it.
func span(widths []int) (total int) {
	for _, width := range widths {
		total += width + columnGap
	}
	return total
}

// narrow takes from the widest columns until all fit in the room.
func narrow(widths []int, room int) {
	for excess := span(widths) - room; excess > 0 && slices.Max(widths) > narrowestCut; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
}

// cutMiddle keeps more of the end, which in a path names the file.
func cutMiddle(cell string, width int) string {
	if Width(cell) <= width {
		return cell
	}
	start := ansi.Truncate(cell, width/3, "") + "…"
	for cut := Width(cell) - width + Width(start); ; cut++ {
		// A wide character that straddles the cut is kept, and then takes a column too many.
		if end := ansi.TruncateLeft(cell, cut, ""); Width(start+end) <= width || Width(end) == 0 {
			return start + end
		}
	}
}
