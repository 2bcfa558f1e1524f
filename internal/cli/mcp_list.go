package cli

import (
	"cmp"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/mcp/pin"
	"trustwatch/internal/text/display"
)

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
			err = printJSON(a.stdout, servers...)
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
		a.say("No server is pinned yet. Run `trustwatch mcp wrap FILE` on an agent's MCP configuration, " +
			"then start the agent.")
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
			strconv.Itoa(len(server.Prompts)), strconv.Itoa(server.Withheld),
			display.Clip(display.Line(server.Launch), launchWidth),
		}
	}
	a.table([]string{"ID", "NAME", "PINNED", "TOOLS", "PROMPTS", "WITHHELD", "SERVER"}, rows)
}
