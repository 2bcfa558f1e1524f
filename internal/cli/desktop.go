package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

func (a *app) addDesktopCommands(root *cobra.Command) {
	root.AddCommand(a.reviewCommand(), a.doctorCommand(), a.serviceCommand())
	for _, cmd := range root.Commands() {
		switch name := cmd.Name(); {
		case name == "status":
			a.addPromptFlag(cmd)
		case slices.Contains([]string{"allow", "reject"}, name):
			cmd.ValidArgsFunction = a.completeIDs
		case slices.Contains([]string{"show", "review"}, name):
			cmd.ValidArgsFunction = a.completeOneID
		case slices.Contains([]string{"add", "remove", "scan"}, name):
			cmd.ValidArgsFunction = completeDirectories
		}
	}
}

// Manual returns the tree of commands, for the man pages to be made from.
func Manual() *cobra.Command { return newApp().rootCommand() }
