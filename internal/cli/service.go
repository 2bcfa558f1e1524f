package cli

import (
	"github.com/spf13/cobra"
)

func (a *app) serviceCommand(subcommands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: "service", Short: "Install or remove the user service"}
	cmd.AddCommand(subcommands...)
	return cmd
}
