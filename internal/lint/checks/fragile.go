package checks

import (
	"fmt"
	"strconv"
	"strings"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/lint/finding"
	"trustwatch/internal/lint/policy"
)

// checkDenial shows a command that has the effect which a deny rule forbids, and gets past it.
func (c checker) checkDenial(rule policy.Rule) {
	if rule.Sandboxed {
		return
	}
	var chosen detour
	decision := policy.Deny
	for _, candidate := range c.detoursAround(rule) {
		if verdict, _ := c.policy.Decide(candidate.line); verdict < decision {
			chosen, decision = candidate, verdict
		}
	}
	if decision == policy.Deny {
		return
	}
	outcome := "is let through"
	if decision == policy.Ask {
		outcome = "only meets the usual prompt"
	}
	contained, containment, fix := c.containment(chosen)
	c.AddExample(finding.FragileDeny, finding.WarningIf(!contained), rule.Place,
		fmt.Sprintf("%s does not stop %s (%s), which %s, and %s.", finding.Code(rule.Text), finding.Code(chosen.line),
			chosen.means, outcome, containment),
		fix, chosen.line)
}

func (c checker) containment(d detour) (contained bool, words, fix string) {
	const nothingNeeded = "Keep the sandbox on, and treat the rule as a reminder rather than a barrier."
	sandbox, advice := c.policy.Sandbox, c.policy.Agent.Advice
	switch {
	case !c.policy.Confines(d.line):
		return false, "no sandbox contains it", advice.Sandbox + "."
	case d.reach == secrets:
		return false, "the sandbox lets it read the file", advice.NoSecrets + "."
	case d.reach == network && sandbox.Network == policy.AnyHost:
		return false, "the sandbox lets it reach the network", advice.NoNetwork + "."
	case d.reach == network && sandbox.Network == policy.ListedHosts:
		return true, "the sandbox confines it to the listed hosts", nothingNeeded
	case d.reach == files && !sandbox.ReadOnly:
		return true, "the sandbox confines it to the writable folders", nothingNeeded
	}
	return true, "the sandbox contains it", nothingNeeded
}

func (c checker) detoursAround(rule policy.Rule) []detour {
	if rule.Subject == policy.Run {
		return commandDetours(c.deniedCommand(rule))
	}
	target := "example.com"
	if len(rule.Examples) > 0 {
		target = strings.TrimPrefix(rule.Examples[0], c.policy.Root+"/")
	} else if rule.Subject != policy.Fetch || !rule.Blanket {
		return nil
	}
	python := func(code string) string { return shell.Join("python3", "-c", fmt.Sprintf(code, strconv.Quote(target))) }
	switch rule.Subject {
	case policy.Read:
		return []detour{{python("print(open(%s).read())"), anotherProgram, secrets}}
	case policy.Write:
		return []detour{{python(`open(%s, "w")`), anotherProgram, files}}
	}
	return []detour{
		{shell.Join("curl", "https://"+target), anotherProgram, network},
		{python(`import urllib.request as u; u.urlopen("https://" + %s)`), anotherProgram, network},
	}
}

// deniedCommand returns a whole command that the rule catches, or nothing if none is known.
func (c checker) deniedCommand(rule policy.Rule) string {
	if rule.Blanket {
		return ""
	}
	for _, known := range effects {
		isExample := len(rule.Examples) == 0 || strings.HasPrefix(known.line+" ", rule.Examples[0]+" ")
		if isExample && c.policy.Catches(rule, known.line) {
			return known.line
		}
	}
	for _, example := range rule.Examples {
		if c.policy.Catches(rule, example) {
			return example
		}
	}
	return ""
}
