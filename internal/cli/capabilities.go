package cli

import (
	"slices"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// listedWidth fits any ordinary command. A long script is cut, and --json has it whole.
const listedWidth = 240

// automaticFirst keeps the order within each half.
func automaticFirst(caps []model.Capability) (automatic, deliberate []model.Capability) {
	automatic = slices.DeleteFunc(slices.Clone(caps), func(c model.Capability) bool { return !c.Automatic })
	deliberate = slices.DeleteFunc(slices.Clone(caps), func(c model.Capability) bool { return c.Automatic })
	return automatic, deliberate
}

// printCapabilities lists what a directory runs, file by file, with what needs no one's say first.
func (a *app) printCapabilities(dir string, caps []model.Capability) {
	automatic, deliberate := automaticFirst(caps)
	a.printByFile(a.palette.Yellow("Automatically:"), dir, automatic)
	if len(automatic) > 0 && len(deliberate) > 0 {
		a.say("")
	}
	a.printByFile("On demand:", dir, deliberate)
}

func (a *app) printByFile(heading, dir string, caps []model.Capability) {
	for i, c := range caps {
		if i == 0 {
			a.say("%s", heading)
		}
		if i == 0 || c.Path != caps[i-1].Path {
			a.say("  %s", a.palette.Bold(display.Relative(dir, c.Path)))
		}
		a.say("    %s  %s", display.Brief(c, listedWidth), a.palette.Dim("["+display.Line(c.Rule)+"]"))
	}
}
