package cli

import (
	"path/filepath"
	"strings"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// shortPassID is the prefix that messages print, and that revoke takes.
func shortPassID(pass model.Pass) string { return model.ItemID(pass.ID).Short() }

func coveredBy(pass model.Pass) string {
	const mostNamed = 3
	var names []string
	for _, cover := range pass.Covers[:min(len(pass.Covers), mostNamed)] {
		name := display.Path(filepath.Join(cover.Exact(), cover.Pattern))
		if cover.Tree {
			name = "all in " + name
		}
		names = append(names, name)
	}
	text := strings.Join(names, ", ")
	if rest := len(pass.Covers) - len(names); rest > 0 {
		text += " and " + display.Count(rest, "other")
	}
	return text
}

func (a *app) printPasses(passes []model.Pass) {
	const commandWidth = 60
	if len(passes) > 0 {
		a.say("\n%s", a.palette.Yellow("Passes, under which changes stay in place:"))
	}
	for _, pass := range passes {
		end := "while `" + display.Clip(display.Line(pass.Command), commandWidth) + "` runs"
		if pass.Kind == model.PassTimed {
			end = "until " + clockTime(pass.Until)
		}
		a.hanging("  "+a.palette.Bold(shortPassID(pass))+"  ", "%s, %s", coveredBy(pass), end)
	}
}
