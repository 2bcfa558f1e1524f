package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/mcp/pin"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) addMCPCommands(root *cobra.Command) {
	group := &cobra.Command{
		Use:     "mcp",
		GroupID: groupAgents,
		Short:   "Check an MCP server's tools again before every call",
		Long: `Put a proxy between an agent and its MCP servers. It pins each server's tools,
prompts and instructions at first use, and lists them again before every call.
What has changed is withheld from the agent and waits in ` + "`trustwatch pending`.",
		Example: `  trustwatch mcp wrap .mcp.json
  trustwatch mcp wrap ~/.codex/config.toml
  trustwatch mcp list`,
	}
	group.AddCommand(a.mcpWrapCommand(), a.mcpUnwrapCommand(), a.mcpRunCommand(), a.mcpListCommand(), a.mcpForgetCommand())
	root.AddCommand(group)
}

func (a *app) mcpListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the pinned servers",
		Long:    "List the pinned servers, oldest first. It needs no daemon, and exits with 1 if a pin is damaged.",
		Example: "  trustwatch mcp list --json | jq .tools",
		Args:    noArguments,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		servers, err := pin.In(a.dirs.State).Summaries()
		if err == nil && *asJSON {
			err = printJSON(servers...)
		} else if err == nil {
			a.printPins(servers)
		}
		for _, server := range servers {
			if server.Problem != "" {
				a.warn("%s", display.Line(server.Problem))
				err = cmp.Or(err, error(exitFound))
			}
		}
		return err
	}
	return cmd
}

func (a *app) printPins(servers []pin.Summary) {
	if len(servers) == 0 {
		a.say("No server is pinned yet. Run `trustwatch mcp wrap FILE` on an agent's MCP configuration, then start the agent.")
		return
	}
	const launchWidth = 70
	rows := make([][]string, len(servers))
	for i, server := range servers {
		pinned := display.Ago(server.Time, time.Now())
		if server.Problem != "" {
			pinned = a.palette.Red("unusable")
		}
		rows[i] = []string{
			a.palette.Bold(server.ID.Short()), display.Line(server.Name), pinned, strconv.Itoa(len(server.Tools)),
			strconv.Itoa(len(server.Prompts)), strconv.Itoa(server.Withheld), display.Clip(display.Line(server.Launch), launchWidth),
		}
	}
	a.table([]string{"ID", "NAME", "PINNED", "TOOLS", "PROMPTS", "WITHHELD", "SERVER"}, rows)
}

func (a *app) mcpForgetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "forget NAME|ID",
		Short: "Drop a server's pins, so that it is trusted anew at its next use",
		Long: `Drop a server's pins and whatever of it is pending. What it lists next is pinned
unseen, so prefer ` + "`trustwatch review`" + ` unless the pin is damaged or the server is gone.`,
		Example: "  trustwatch mcp forget github",
		Args:    takes(1, 1, "a name or an ID from `trustwatch mcp list`"),
		RunE: func(cmd *cobra.Command, args []string) error {
			pins := pin.In(a.dirs.State)
			server, err := findServer(pins, args[0])
			if err != nil {
				return err
			}
			_, err = api.MCPForgetRoute.Call(cmd.Context(), a.client, api.MCPServer{ID: string(server.ID)})
			if errors.Is(err, api.ErrNotRunning) {
				return fmt.Errorf("%w\nWithout it, remove the folder %s yourself", err, display.Path(pins.Dir(server.ID)))
			}
			if err == nil {
				a.say("Forgot %s. It is pinned anew at its next use.", display.Line(cmp.Or(server.Name, server.ID.Short())))
			}
			return err
		},
	}
}

func findServer(pins pin.Store, typed string) (pin.Summary, error) {
	const shortestID = 4 // so that a mistyped name is not taken for an ID
	servers, err := pins.Summaries()
	servers = slices.DeleteFunc(servers, func(server pin.Summary) bool {
		return typed == "" || server.Name != typed && (len(typed) < shortestID || !strings.HasPrefix(string(server.ID), typed))
	})
	switch {
	case err != nil:
		return pin.Summary{}, err
	case len(servers) == 0:
		return pin.Summary{}, model.Refuse("no pinned server is called %q; `trustwatch mcp list` shows them", typed)
	case len(servers) > 1:
		return pin.Summary{}, model.Refuse("%q fits %d servers; give an ID from `trustwatch mcp list`", typed, len(servers))
	}
	return servers[0], nil
}
