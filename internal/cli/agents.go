package cli

import "github.com/spf13/cobra"

func (a *app) addAgentCommands(root *cobra.Command) {}
