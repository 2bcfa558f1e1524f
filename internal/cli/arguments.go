package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/config"
)

// usageError adds how the command is called to a complaint about its arguments.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s (see `%s --help`)", err, strings.TrimSuffix(cmd.UseLine(), " [flags]"),
		cmd.CommandPath())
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

// resolveDir returns a directory's path as the daemon knows it.
func resolveDir(typed string) (string, error) {
	path, err := filepath.Abs(typed)
	return config.Path(path).Resolved(), err
}

// resolveFile is resolveDir for a file, which is not followed if it is a link.
func resolveFile(typed string) (string, error) {
	path, err := filepath.Abs(typed)
	return filepath.Join(config.Path(filepath.Dir(path)).Resolved(), filepath.Base(path)), err
}

// existingDir is resolveDir for a directory that must be there.
func existingDir(typed string) (string, error) {
	dir, err := resolveDir(typed)
	if err != nil {
		return "", err
	}
	return dir, config.Path(dir).CheckDir()
}
