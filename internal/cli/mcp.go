package cli

import (
	"github.com/spf13/cobra"
)

func (a *app) mcpCommand(subcommands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Check an MCP server's tools again before every call",
		Long: `Put a proxy between an agent and its MCP servers. It pins each server's tools,
prompts and instructions at first use, and lists them again before every call.
What has changed is withheld from the agent and waits in ` + "`trustwatch pending`.",
		Example: `  trustwatch mcp wrap .mcp.json
  trustwatch mcp wrap ~/.codex/config.toml
  trustwatch mcp list`,
	}
	cmd.AddCommand(subcommands...)
	return cmd
}
