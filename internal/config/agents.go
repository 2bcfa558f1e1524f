package config

// Agents configures the agents' hook.
type Agents struct{}

func defaultAgents() Agents { return Agents{} }
