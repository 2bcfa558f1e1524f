package verdict

import (
	"path"

	"trustwatch/internal/model"
	"trustwatch/internal/text/pathglob"
)

// Override changes the action of the capabilities that it matches. An empty
// field matches all.
type Override struct {
	Rule      string // a rule id, in which "*" stands for anything
	Path      *pathglob.Glob
	Workspace string
	Action    model.Action

	// OnlyStrengthens keeps the override from weakening a pinned rule.
	OnlyStrengthens bool
}

// Policy is a list of overrides. The last that matches wins.
type Policy []Override

// Action returns what a capability deserves under the policy.
func (p Policy) Action(c model.Capability) model.Action {
	action := c.Action
	for _, override := range p {
		if override.matches(c) && (!override.OnlyStrengthens || override.Action.Stronger(action)) {
			action = override.Action
		}
	}
	return action
}

func (o Override) matches(c model.Capability) bool {
	return (o.Rule == "" || MatchesRule(o.Rule, c.Rule)) &&
		(o.Path == nil || o.Path.Match(c.Path)) &&
		(o.Workspace == "" || model.Within(c.Path, o.Workspace))
}

// MatchesRule reports whether a rule id fits an override's pattern.
func MatchesRule(pattern, id string) bool {
	matched, _ := path.Match(pattern, id)
	return matched
}
