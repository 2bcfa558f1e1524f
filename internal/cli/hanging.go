package cli

import (
	"fmt"
	"strings"

	"trustwatch/internal/text/display"
)

// narrowestParagraph is the least room that is worth breaking lines for.
const narrowestParagraph = 24

// hanging is paragraph after a lead, to whose end the further lines are indented.
func (a *app) hanging(lead, format string, args ...any) {
	text, indent := fmt.Sprintf(format, args...), display.Width(lead)
	if room := display.Columns(a.stdout) - indent; room >= narrowestParagraph {
		text = strings.Join(display.Wrap(text, room), "\n"+strings.Repeat(" ", indent))
	}
	a.say("%s%s", lead, text)
}

// printFix prints safe advice, if there is any.
func (a *app) printFix(lead, fix string) {
	switch {
	case strings.ContainsAny(fix, "|$"): // a line for a shell, which must stay whole to be copied
		a.say("%s%s", lead, fix)
	case fix != "":
		a.hanging(lead, "%s", fix)
	}
}
