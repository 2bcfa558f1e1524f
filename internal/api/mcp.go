package api

// MCPForgetRoute drops a server's pins. The proxy needs no route: it reports
// through files, so that nothing is lost while the daemon is down.
var MCPForgetRoute = Deciding[MCPServer, None]("mcp/forget", Decides)

// MCPServer names one pinned server by its whole ID.
type MCPServer struct {
	ID string `json:"id"`
}
