package cli

import "github.com/spf13/cobra"

func (a *app) addRulesCommands(root *cobra.Command) {}
