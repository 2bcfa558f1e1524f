package config

// MCP configures the MCP proxy.
type MCP struct{}

func defaultMCP() MCP { return MCP{} }
