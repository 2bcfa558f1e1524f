package cli

import (
	"context"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

func (a *app) allowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "allow ID...",
		Short: "Approve changes and put them in place",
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
