package agent

// OpenCode is the opencode agent.
var OpenCode = define(&Agent{ID: "opencode", Title: "opencode", Order: 80, MCPServers: []KeyPath{{"mcp"}}})
