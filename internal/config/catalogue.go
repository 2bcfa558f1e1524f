package config

import (
	"cmp"
	"fmt"
	"slices"

	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/text/nearest"
)

// Catalogue returns the built-in catalogue with the configuration's `rules`.
func (c Config) Catalogue() (*handoff.Catalogue, error) {
	catalogue, err := handoff.Load(c.Rules...)
	if err == nil {
		return catalogue, nil
	}
	source := cmp.Or(c.Origin.File, c.Origin.SystemFile)
	if _, systemErr := handoff.Load(c.Rules[:c.Origin.systemRules]...); systemErr != nil {
		source, err = c.Origin.SystemFile, systemErr
	}
	return nil, Mistakes{{Source: source, Key: "rules", Message: err.Error()}}
}

// IdleOverrides describes each override that names no rule. That is not an
// error, since a release may retire a rule, and the daemon must still start.
func (c Config) IdleOverrides(catalogue *handoff.Catalogue) (idle []string) {
	var ids []string
	for _, rule := range catalogue.Rules() {
		ids = append(ids, rule.ID)
	}
	for _, o := range c.Overrides {
		if o.Rule == "" || slices.ContainsFunc(ids, func(id string) bool { return verdict.MatchesRule(o.Rule, id) }) {
			continue
		}
		text := fmt.Sprintf("the override for `%s` matches no rule", o.Rule)
		if id, found := nearest.Word(o.Rule, ids); found {
			text += fmt.Sprintf(" (did you mean `%s`?)", id)
		}
		idle = append(idle, text)
	}
	return idle
}
