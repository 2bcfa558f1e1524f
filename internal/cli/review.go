package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/cli/review"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review [ID]",
		Short: "Go through what waits, with its diff, and decide",
		Long: `Show each pending item with what it would run, its diff and the script that it
refers to. Press a to allow it, r to reject it, e to edit it or s to skip it; the
capital letter does the same for all the files that arrived together.`,
		Args: takes(0, 1, ""),

		ValidArgsFunction: a.completeOneID,
	}
	keepOpen := cmd.Flags().Bool("keep-open", false, "stay on the screen when nothing is left, and show what arrives")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := review.Options{
			Daemon:   a.client,
			In:       a.stdin,
			Out:      a.stdout,
			Palette:  a.palette,
			Edit:     a.editDetail,
			KeepOpen: *keepOpen,
		}
		if len(args) > 0 {
			options.Start = model.ItemID(args[0])
		}
		return a.review(cmd.Context(), options)
	}
	return cmd
}

func (a *app) review(ctx context.Context, options review.Options) error {
	if !a.readsTerminal() || !display.IsTerminal(a.stdout) {
		return errors.New("review needs a terminal; in a script, use `trustwatch pending --json` with `allow` or `reject`")
	}
	// A window that was opened for the review would close on a message, so its screen says these things.
	if !options.KeepOpen {
		items, err := a.client.Pending(ctx)
		if err != nil {
			return err
		}
		if options.Start != "" {
			if _, err := a.client.Show(ctx, options.Start); err != nil {
				return err
			}
		}
		if len(items) == 0 {
			a.say("Nothing is waiting for a decision.")
			return nil
		}
	}
	summary, err := review.Run(ctx, options)
	if err == nil {
		a.say("%s", describeReview(summary))
	}
	return err
}

func describeReview(summary review.Summary) string {
	var parts []string
	for _, tally := range []struct {
		count int
		fate  string
	}{
		{summary.Allowed, "allowed"},
		{summary.Rejected, "rejected"},
		{summary.Edited, "edited"},
		{summary.Waiting, "still waiting"},
	} {
		if tally.count > 0 {
			parts = append(parts, fmt.Sprint(tally.count, " ", tally.fate))
		}
	}
	if len(parts) == 0 {
		return "Nothing is waiting for a decision."
	}
	return strings.Join(parts, ", ") + "."
}
