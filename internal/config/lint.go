package config

import (
	"errors"
	"fmt"
	"strings"

	"trustwatch/internal/lint/finding"
)

// Lint configures the policy linter.
type Lint struct {
	Suppress []Suppression `yaml:"suppress"`
}

// Suppression sets aside the findings of one of the linter's rules.
type Suppression struct {
	Rule   finding.Rule `yaml:"rule"`
	Path   Glob         `yaml:"path"`
	Reason string       `yaml:"reason"`
}

// Validate demands a real rule and a reason.
func (s Suppression) Validate() error {
	if _, known := finding.Summaries[s.Rule]; !known {
		return fmt.Errorf("lint has no rule %q; a finding names its rule in brackets", s.Rule)
	}
	if strings.TrimSpace(s.Reason) == "" {
		return errors.New("it needs a reason")
	}
	return nil
}
