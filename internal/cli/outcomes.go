package cli

import (
	"context"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// decider allows or rejects items.
type decider func(context.Context, []model.ItemID) ([]api.Outcome, error)

// decides completes a command that takes IDs and prints what became of each.
func (a *app) decides(cmd *cobra.Command, done string, decide decider) *cobra.Command {
	asJSON := jsonFlag(cmd)
	cmd.ValidArgsFunction = a.completeIDs
	cmd.Args = takes(1, unlimited, "an ID from `trustwatch pending`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ids := make([]model.ItemID, len(args))
		for i, arg := range args {
			ids[i] = model.ItemID(arg)
		}
		outcomes, err := decide(cmd.Context(), ids)
		if err != nil {
			return err
		}
		return a.printOutcomes(done, *asJSON, outcomes...)
	}
	return cmd
}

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
			a.say("%s %s: %s", a.palette.Green(done), subject, display.Line(outcome.Note))
		default:
			a.say("%s %s", a.palette.Green(done), subject)
		}
	}
	return result
}
