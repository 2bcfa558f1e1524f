package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"trustwatch/internal/text/display"
)

// narrowestParagraph is the least room that is worth breaking lines for.
const narrowestParagraph = 24

// paragraph is say for a long line. On a terminal it breaks between words, and indents the rest to the end of lead.
func (a *app) paragraph(lead, format string, args ...any) {
	text, indent := fmt.Sprintf(format, args...), display.Width(lead)
	if file, ok := a.stdout.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns-indent >= narrowestParagraph {
			text = strings.Join(breakLines(text, columns-indent), "\n"+strings.Repeat(" ", indent))
		}
	}
	a.say("%s%s", lead, text)
}

// breakLines breaks only at spaces, unless a word is too long: a library would also break a flag at its hyphen.
func breakLines(text string, width int) []string {
	var lines []string
	for i, word := range strings.Split(text, " ") {
		if last := len(lines) - 1; i > 0 && display.Width(lines[last])+1+display.Width(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, strings.Split(ansi.Hardwrap(word, width, true), "\n")...)
		}
	}
	return lines
}
