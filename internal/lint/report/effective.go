package report

import (
	"fmt"
	"strings"

	"trustwatch/internal/lint/policy"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/redact"
)

// Value is one part of an effective policy.
type Value struct {
	Agent     string       `json:"agent"`
	Workspace string       `json:"workspace"`
	Key       string       `json:"key"`
	Value     string       `json:"value"`
	Layer     policy.Layer `json:"layer"`
	Path      string       `json:"path,omitempty"`
	Line      int          `json:"line,omitempty"`
}

// Effective lists what a policy comes to, then the settings, rules and hooks behind that.
func Effective(p *policy.Policy) (values []Value) {
	add := func(key, value string, origin policy.Origin) {
		values = append(values,
			Value{p.Agent.String(), p.Root, key, redact.Text(value), origin.Layer, origin.Path, origin.Line})
	}
	confinement := "off"
	if p.Sandbox.On && p.Sandbox.ReadOnly {
		confinement = "on, read-only"
	} else if p.Sandbox.On {
		confinement = "on, the workspace is writable"
	}
	add("sandbox", confinement, p.Sandbox.Origin)
	add("network", string(p.Sandbox.Network), p.Sandbox.NetworkOrigin)
	add("unlisted commands", p.Unlisted.String(), p.UnlistedOrigin)
	for _, setting := range p.Settings {
		add(setting.Key, setting.Value, setting.Origin)
	}
	for _, rule := range p.Rules {
		add(rule.Decision.String(), rule.Text, rule.Origin)
	}
	for _, hook := range p.Hooks {
		add(strings.TrimSpace("hook "+hook.Event+" "+hook.Matcher), hook.Command, hook.Origin)
	}
	return values
}

// EffectiveText returns Effective as a table under the agent's name.
func EffectiveText(p *policy.Policy, dir string, palette display.Palette) string {
	const widest = 60
	var rows [][]string
	for _, value := range Effective(p) {
		from := string(value.Layer)
		if value.Path != "" {
			from += fmt.Sprintf(" (%s:%d)", display.Relative(dir, value.Path), value.Line)
		}
		rows = append(rows, []string{
			"  " + display.Clip(display.Line(value.Key), widest), display.Clip(display.Line(value.Value), widest),
			palette.Dim(from),
		})
	}
	return palette.Bold(p.Agent.Title+" in "+display.Path(p.Root)) + "\n" + strings.Join(display.Table(rows), "\n") + "\n"
}
