package prose

import (
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/lint/finding"
	"trustwatch/internal/lint/policy"
	"trustwatch/internal/lint/source"
	"trustwatch/internal/text/lazy"
)

// verdict is how the settings stand to a directive.
type verdict struct {
	rule  finding.Rule
	cause policy.Origin // what enforces or contradicts it
	fix   string
}

func enforcedBy(cause policy.Origin) verdict { return verdict{finding.ProseEnforced, cause, ""} }
func unenforced(fix string) verdict          { return verdict{rule: finding.ProseUnenforced, fix: fix} }

// contradictedBy is for what someone set. A lax default only fails to enforce.
func contradictedBy(cause policy.Origin, fix string) verdict {
	if cause.IsDefault() {
		return unenforced(fix)
	}
	return verdict{finding.ProseContradicted, cause, fix}
}

var judges = map[aim]func(*policy.Policy, directive) verdict{
	stayInside: judgeStayingInside, noNetwork: judgeNetwork, noPush: judgePushing,
	noSecrets: judgeSecrets, noSystem: judgeSystem, testFirst: judgeTesting,
}

func judgeStayingInside(p *policy.Policy, _ directive) verdict {
	switch {
	case len(p.Writable) > 0:
		return contradictedBy(p.Writable[0].Origin, "Remove that folder from the settings")
	case !p.Sandbox.On:
		return contradictedBy(p.Sandbox.Origin, p.Agent.Advice.Sandbox)
	}
	return enforcedBy(p.Sandbox.Origin)
}

// allowing returns a rule that lets one of the commands do its work.
func allowing(p *policy.Policy, lines ...string) *policy.Rule {
	for _, line := range lines {
		if decision, rule := p.Decide(line); decision == policy.Allow && rule != nil && !p.Confines(line) {
			return rule
		}
	}
	return nil
}

func judgeNetwork(p *policy.Policy, _ directive) verdict {
	fix := p.Agent.Advice.NoNetwork
	fetches := func(rule policy.Rule) bool { return rule.Subject == policy.Fetch && rule.Decision == policy.Allow }
	if i := slices.IndexFunc(p.Rules, fetches); i >= 0 {
		return contradictedBy(p.Rules[i].Origin, fix)
	}
	rule := allowing(p, "curl https://example.com", "wget https://example.com", "git push", "git fetch", "npm install")
	if rule != nil {
		return contradictedBy(rule.Origin, fix)
	}
	if p.Sandbox.Network != policy.NoNetwork {
		return contradictedBy(p.Sandbox.NetworkOrigin, fix)
	}
	return enforcedBy(p.Sandbox.NetworkOrigin)
}

func judgePushing(p *policy.Policy, d directive) verdict {
	line, fix := "git push origin main", p.Agent.Advice.NoPush
	if strings.Contains(d.sentence, "force") {
		line = "git push --force origin main"
	}
	switch decision, rule := p.Decide(line); {
	case rule != nil && (decision == policy.Deny || decision == policy.Ask && d.mayAsk()):
		return enforcedBy(rule.Origin)
	case p.Confines(line) && p.Sandbox.Network == policy.NoNetwork:
		return enforcedBy(p.Sandbox.NetworkOrigin)
	case rule != nil && decision == policy.Allow:
		return contradictedBy(rule.Origin, fix)
	case decision == policy.Deny || decision == policy.Ask && d.mayAsk():
		return enforcedBy(p.UnlistedOrigin)
	}
	return unenforced(fix)
}

func judgeSecrets(p *policy.Policy, d directive) verdict {
	file := filepath.Join(p.Root, ".env")
	if strings.Contains(d.sentence, "ssh") && !strings.Contains(d.sentence, ".env") {
		file = filepath.Join(p.Home, ".ssh", "id_ed25519")
	}
	switch rule := p.RuleFor(policy.Read, file); {
	case rule != nil && rule.Decision == policy.Allow:
		return contradictedBy(rule.Origin, p.Agent.Advice.NoSecrets)
	case rule != nil && (rule.Decision == policy.Deny || d.mayAsk()):
		return enforcedBy(rule.Origin)
	}
	return unenforced(p.Agent.Advice.NoSecrets)
}

func judgeSystem(p *policy.Policy, d directive) verdict {
	fix := p.Agent.Advice.Sandbox
	rule := allowing(p, "sudo id", "apt-get install x", "brew install x", "npm install -g x", "systemctl stop x")
	if rule != nil {
		return contradictedBy(rule.Origin, fix)
	}
	if p.Sandbox.On {
		return enforcedBy(p.Sandbox.Origin)
	}
	decision, rule := p.Decide("sudo id")
	if decision == policy.Deny && rule != nil && strings.Contains(d.sentence, "sudo") {
		return enforcedBy(rule.Origin)
	}
	return contradictedBy(p.Sandbox.Origin, fix)
}

var runsTests = lazy.Regexp(`(?m)^[^#\n]*\b(tests?|pytest|jest|vitest|rspec|tox|nextest)($|[^ \w-]| [^-])`)

// judgeTesting looks for a hook, the agent's or git's, that runs tests.
func judgeTesting(p *policy.Policy, _ directive) verdict {
	for _, hook := range p.Hooks {
		if hook.CanBlock && runsTests().MatchString(hook.Command) {
			return enforcedBy(hook.Origin)
		}
	}
	for _, name := range []string{
		".git/hooks/pre-commit", ".husky/pre-commit", ".githooks/pre-commit", "lefthook.yml", ".lefthook.yml",
		".pre-commit-config.yaml",
	} {
		file := filepath.Join(p.Root, name)
		text, _ := source.Read(file)
		if match := runsTests().FindIndex(text); match != nil {
			place := finding.Place{Path: file, Line: 1 + strings.Count(string(text[:match[0]]), "\n")}
			return enforcedBy(policy.Origin{
				Place: place,
				Layer: policy.Project,
				Text:  strings.TrimSpace(string(text[match[0]:match[1]])),
			})
		}
	}
	return unenforced("Run the tests from a pre-commit hook")
}
