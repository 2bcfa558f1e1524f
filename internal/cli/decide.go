package cli

import (
	"context"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) allowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "allow ID...",
		GroupID: groupDecide,
		Short:   "Approve changes and put them in place",
		Long: `Approve changes and put back exactly the versions that the IDs name. The approval
holds for that file in that repository, however it is reformatted later. Newer
work is never overwritten: it is merged, or the command refuses and says why.`,
		Example: `  trustwatch allow 7f3a
  trustwatch allow 7f3a 91c0
  trustwatch allow --alert-only 7f3a    a script that you edit often`,
	}
	alertOnly := cmd.Flags().Bool("alert-only", false, "let later edits of this script through, with an alert")
	return a.decides(cmd, "Allowed", func(ctx context.Context, ids []model.ItemID) ([]api.Outcome, error) {
		return a.client.Allow(ctx, api.Decision{IDs: ids, AlertOnly: *alertOnly})
	})
}

func (a *app) rejectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "reject ID...",
		GroupID: groupDecide,
		Short:   "Turn changes down",
		Long: `Turn changes down. One that is still in place is taken out. The content stays
readable with ` + "`trustwatch show`" + ` until retention removes it.`,
		Example: `  trustwatch reject 7f3a`,
	}
	return a.decides(cmd, "Rejected", func(ctx context.Context, ids []model.ItemID) ([]api.Outcome, error) {
		return a.client.Reject(ctx, api.Decision{IDs: ids})
	})
}

// decides completes a command that takes IDs and prints what became of each.
func (a *app) decides(cmd *cobra.Command, done string, decide func(context.Context, []model.ItemID) ([]api.Outcome, error)) *cobra.Command {
	asJSON := jsonFlag(cmd)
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
			if err := printJSON(outcome); err != nil {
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
