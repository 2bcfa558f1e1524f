package cli

import "github.com/spf13/cobra"

func (a *app) addCoreCommands(root *cobra.Command) {
	root.AddCommand(
		a.pendingCommand(), a.showCommand(), a.allowCommand(), a.rejectCommand(), a.editCommand(), a.restoreCommand(),
		a.statusCommand(), a.logCommand(), a.checkCommand(), a.scanCommand(), a.rulesCommand(), a.lintCommand(),
		a.addCommand(), a.removeCommand(), a.pauseCommand(), a.resumeCommand(), a.versionCommand(),
	)
}
