package cli

import (
	"github.com/spf13/cobra"

	"trustwatch/internal/text/display"
)

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "End a pause",
		Example: `  trustwatch resume`,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.client.Resume(cmd.Context()); err != nil {
				return err
			}
			a.say("No longer paused.")
			if status, err := a.client.Status(cmd.Context()); err == nil && status.Pending > 0 {
				a.say("%s waiting for you. See `trustwatch pending`.", display.Count(status.Pending, "change"))
			}
			return nil
		},
	}
}
