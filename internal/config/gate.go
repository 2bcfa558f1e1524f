package config

// Gate configures the Linux gate.
type Gate struct{}

func defaultGate() Gate { return Gate{} }
