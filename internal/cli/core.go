package cli

import "github.com/spf13/cobra"

func (a *app) addCoreCommands(root *cobra.Command) {}
