package cli

import "github.com/spf13/cobra"

func (a *app) addMCPCommands(root *cobra.Command) {}
