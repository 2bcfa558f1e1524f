package config

// Lint configures the policy linter.
type Lint struct{}

func defaultLint() Lint { return Lint{} }
