package cli

import (
	"trustwatch/internal/api"
	"trustwatch/internal/text/display"
)

// printOutcomes returns exitFound if any was refused.
func (a *app) printOutcomes(done string, asJSON bool, outcomes ...api.Outcome) (result error) {
	for _, outcome := range outcomes {
		subject := display.Path(outcome.Exact())
		if subject == "" {
			subject = display.Line(outcome.ID.Short())
		}
		if outcome.Refused != "" {
			result = exitFound
		}
		switch {
		case asJSON:
			if err := printJSON(a.stdout, outcome); err != nil {
				return err
			}
		case outcome.Refused != "":
			a.warn("%s: %s", subject, display.Line(outcome.Refused))
		case outcome.Note != "":
			a.paragraph("%s %s: %s", a.palette.Green(done), subject, display.Line(outcome.Note))
		default:
			a.say("%s %s", a.palette.Green(done), subject)
		}
	}
	return result
}
