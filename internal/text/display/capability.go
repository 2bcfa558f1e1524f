package display

import (
	"fmt"
	"strings"

	"trustwatch/internal/model"
	"trustwatch/internal/text/lazy"
)

// summaryWidth keeps a long command from pushing its trigger out of sight.
const summaryWidth = 60

// Would completes "It would ...", with the value in full.
func Would(c model.Capability) string { return would(c, Line(c.Value)) }

// Brief is Would with the value's lines joined, and cut to a width.
func Brief(c model.Capability, width int) string {
	return would(c, Clip(Line(joinLines(c.Value)), width))
}

var continues = lazy.Regexp(`([;{(|&\\]|\b(then|else|do|in))$`)

// joinLines puts a script on one line, as a person would type it.
func joinLines(script string) string {
	var joined strings.Builder
	separator := ""
	for line := range strings.Lines(script) {
		line = strings.Trim(line, " \t\n")
		if line == "" {
			continue
		}
		joined.WriteString(separator + line)
		separator = "; "
		if continues().MatchString(line[max(len(line)-8, 0):]) {
			separator = " "
		}
	}
	return joined.String()
}

// Summary is Brief for the first of caps, with a count of the rest.
func Summary(caps []model.Capability) string {
	if len(caps) == 0 {
		return "add nothing new"
	}
	summary := Brief(caps[0], summaryWidth)
	if len(caps) > 1 {
		summary += fmt.Sprintf(" (and %d more)", len(caps)-1)
	}
	return summary
}

func would(c model.Capability, value string) string {
	when := Line(c.Trigger)
	if c.Host != "" && !strings.Contains(c.Trigger, c.Host) {
		when += " in " + Line(c.Host)
	}
	key := Clip(Line(c.Key), summaryWidth)
	switch c.Kind {
	case model.Run:
		return fmt.Sprintf("run `%s` %s", value, when)
	case model.Bypass:
		return fmt.Sprintf("loosen %s with `%s` %s", key, value, when)
	case model.Redirect:
		return fmt.Sprintf("point %s at `%s` %s", key, value, when)
	default:
		return fmt.Sprintf("do something unknown (%s) %s", value, when)
	}
}
