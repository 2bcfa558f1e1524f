package cli

import (
	"context"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

func (a *app) rejectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reject ID...",
		Short: "Turn changes down",
		Long: `Turn changes down. One that is still in place is taken out. The content stays
readable with ` + "`trustwatch show`" + ` until retention removes it.`,
		Example: `  trustwatch reject 7f3a`,
	}
	return a.decides(cmd, "Rejected", func(ctx context.Context, ids []model.ItemID) ([]api.Outcome, error) {
		return a.client.Reject(ctx, api.Decision{IDs: ids})
	})
}
