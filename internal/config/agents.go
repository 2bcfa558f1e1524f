package config

// Agents configures the agents' hook.
type Agents struct {
	FailClosed bool `yaml:"fail_closed"` // deny a tool call that could not be judged
}

func defaultAgents() Agents { return Agents{} }
