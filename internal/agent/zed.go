package agent

// Zed is the agent in the Zed editor.
var Zed = define(&Agent{ID: "zed", Title: "Zed", Order: 70, MCPServers: []KeyPath{{"context_servers"}}})
