package cli

import "github.com/spf13/cobra"

func (a *app) addLintCommands(root *cobra.Command) {}
