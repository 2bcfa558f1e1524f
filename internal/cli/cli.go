// Package cli is the trustwatch command.
//
// Results go to standard output; progress, warnings and errors to standard
// error. Text from a workspace passes through package display first. A listing
// takes --json and prints one object a line. The exit status is 0 if all is
// fine, 1 if something was found or refused, and 2 on an error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/version"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/nearest"
)

// exitStatus is an error that ends a command which has already said why.
type exitStatus int

const (
	exitFound exitStatus = 1
	exitError exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// The groups of the help page.
const (
	groupDecide = "decide"
	groupLook   = "look"
	groupAgents = "agents"
	groupSetUp  = "setup"
)

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	a := newApp()
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	if err == nil {
		return 0
	}
	if status, silent := errors.AsType[exitStatus](err); silent {
		return int(status)
	}
	a.warn("%s", display.Block(err.Error()))
	if model.IsRefusal(err) {
		return int(exitFound)
	}
	return int(exitError)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "trustwatch",
		Short: "Guard the files that coding agents leave for other programs to run",
		Long: `trustwatch guards the files that a coding agent can leave for git, your editor or
another agent to run: hooks, tasks, settings. The daemon, trustwatchd, takes such
a change out as it is written; this command shows it and lets you decide.`,
		Example: `  trustwatch scan ~/code      list what a directory would run; needs no daemon
  trustwatchd ~/code          start guarding it
  trustwatch pending          see what waits for you
  trustwatch allow 7f3a       let it through`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			return a.homeError
		},
	}
	root.SetVersionTemplate("trustwatch {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.AddGroup(
		&cobra.Group{ID: groupDecide, Title: "Decide:"},
		&cobra.Group{ID: groupLook, Title: "Look:"},
		&cobra.Group{ID: groupAgents, Title: "Agents:"},
		&cobra.Group{ID: groupSetUp, Title: "Set up:"},
	)
	root.SetHelpCommandGroupID(groupSetUp)
	root.SetCompletionCommandGroupID(groupSetUp)
	for _, add := range []func(root *cobra.Command){
		a.addCoreCommands, a.addAgentCommands, a.addMCPCommands, a.addDesktopCommands,
	} {
		add(root)
	}
	demandSubcommands(root)
	return root
}

// demandSubcommands makes a mistyped subcommand an error. By itself cobra
// would print the help and exit with 0.
func demandSubcommands(cmd *cobra.Command) {
	var names []string
	for _, child := range cmd.Commands() {
		demandSubcommands(child)
		names = append(names, child.Name())
	}
	if cmd.Runnable() || len(names) == 0 {
		return
	}
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		if name, found := nearest.Word(args[0], names); found {
			return fmt.Errorf("unknown command %q; did you mean `%s %s`?", args[0], cmd.CommandPath(), name)
		}
		return fmt.Errorf("unknown command %q; `%s --help` lists them", args[0], cmd.CommandPath())
	}
}

// usageError adds how the command is called to a complaint about its arguments.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s (see `%s --help`)", err, strings.TrimSuffix(cmd.UseLine(), " [flags]"), cmd.CommandPath())
}

// unlimited is the most arguments of a command that takes any number.
const unlimited = -1

// takes checks the number of arguments. missing completes "... needs".
func takes(least, most int, missing string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, fmt.Errorf("%s needs %s", cmd.Name(), missing))
		case most != unlimited && len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

// noArguments is takes for a command that has none.
var noArguments = takes(0, 0, "")

// firstOr returns an optional argument.
func firstOr(args []string, fallback string) string {
	if len(args) == 0 {
		return fallback
	}
	return args[0]
}

// jsonFlag gives a command its --json.
func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print JSON, one object a line")
}

// printJSON writes each value as a line of JSON.
func printJSON[T any](values ...T) error {
	for _, value := range values {
		line, err := display.JSONLine(value)
		if err != nil {
			return err
		}
		if _, err := os.Stdout.Write(line); err != nil {
			return err
		}
	}
	return nil
}
