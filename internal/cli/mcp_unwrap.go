package cli

import (
	"github.com/spf13/cobra"

	"trustwatch/internal/mcp/wrap"
)

func (a *app) mcpUnwrapCommand() *cobra.Command {
	return a.rewriteCommand(&rewriting{rewrite: wrap.Unwrap, verb: "unwrapped"}, &cobra.Command{
		Use:     "unwrap FILE",
		Short:   "Undo wrap",
		Long:    "Take the proxy out of an agent's MCP configuration again. The pins are kept.",
		Example: "  trustwatch mcp unwrap .mcp.json",
	})
}
