package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/agent/hook"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/nearest"
)

func (a *app) agentCommand(subcommands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agent",
		Short: "Put trustwatch's hook into a coding agent, or take it out",
		Long: `With the hook, the ledger names the conversation and tool call behind each write,
the agent is told what was quarantined, and many bad writes are stopped before
they happen. Everything else in the agent's settings stays as it is.`,
	}
	cmd.AddCommand(subcommands...)
	return cmd
}

func agentSubcommand(verb, short string, run func(context.Context, hook.Settings) error) *cobra.Command {
	var names []string
	for _, settings := range hook.Supported {
		names = append(names, string(settings.ID))
	}
	return &cobra.Command{
		Use:       verb + " " + strings.Join(names, "|"),
		Short:     short,
		ValidArgs: names,
		Args:      takes(1, 1, "an agent's name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, settings := range hook.Supported {
				if strings.EqualFold(string(settings.ID), args[0]) {
					return run(cmd.Context(), settings)
				}
			}
			if name, found := nearest.Word(args[0], names); found {
				return fmt.Errorf("unknown agent %q; did you mean `%s %s`?", args[0], cmd.CommandPath(), name)
			}
			return usageError(cmd, fmt.Errorf("unknown agent %q", args[0]))
		},
	}
}

// editAgentSettings follows a link, as into a dotfiles repository, and returns the new content.
func (a *app) editAgentSettings(
	ctx context.Context, path string, edit func([]byte) ([]byte, error),
) (after []byte, changed bool, err error) {
	target, _ := safefs.Resolve(path)
	draft, err := draftOfFile(target)
	if err == nil {
		after, err = edit(draft.Data)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s was left as it is: %s; fix that and try again",
			display.Path(path), safefs.Cause(err))
	}
	if bytes.Equal(draft.Data, after) {
		return after, false, nil
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return nil, false, err
	}
	draft.Data = after
	draft.Mode = cmp.Or(draft.Mode, 0o600)
	_, err = a.writeAsUser(ctx, draft)
	return after, true, err
}
