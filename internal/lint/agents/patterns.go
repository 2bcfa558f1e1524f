package agents

import (
	"path"
	"regexp"
	"strings"

	"trustwatch/internal/lint/policy"
	"trustwatch/internal/text/lazy"
)

func everything(policy.Spelling) bool { return true }

// ranked gives a rule the order that most agents use: deny over ask over allow.
func ranked(origin policy.Origin, subject policy.Subject, decision policy.Decision) policy.Rule {
	return policy.Rule{Origin: origin, Subject: subject, Decision: decision, Rank: float64(decision)}
}

func blanket(rule policy.Rule) policy.Rule {
	rule.Match, rule.Blanket = everything, true
	return rule
}

// withPrefix matches a command that is the prefix, or goes on after a space.
func withPrefix(rule policy.Rule, prefix string) policy.Rule {
	rule.Examples, rule.Open = []string{prefix}, true
	rule.Match = func(s policy.Spelling) bool {
		rest, found := strings.CutPrefix(s.Text, prefix)
		return found && (rest == "" || rest[0] == ' ')
	}
	return rule
}

func matchingText(expression string) func(policy.Spelling) bool {
	pattern, err := regexp.Compile(expression)
	return func(s policy.Spelling) bool { return err == nil && pattern.MatchString(s.Text) }
}

// withWildcards matches a command against a pattern in which * is any text.
func withWildcards(rule policy.Rule, pattern string) policy.Rule {
	if strings.Trim(pattern, "*") == "" {
		return blanket(rule)
	}
	stem := strings.TrimRight(pattern, "*")
	if prefix, spaced := strings.CutSuffix(stem, " "); spaced && stem != pattern && !strings.Contains(prefix, "*") {
		return withPrefix(rule, prefix)
	}
	rule.Match = matchingText(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`)
	rule.Open, rule.Irregular = stem != pattern, strings.Contains(pattern, "*")
	if strings.HasPrefix(pattern, "*") {
		return rule // there is no telling which program it is about
	}
	// A star beside a space or an option stands for a gap, and any other for a name.
	example := strings.NewReplacer(" * ", " x ", " *-", " -", "*-", " -", "* ", " ", " *", " x", "*", "x").Replace(stem)
	for _, candidate := range []string{
		example, strings.ReplaceAll(stem, "*", "x"), strings.ReplaceAll(pattern, "*", "x"),
	} {
		candidate = strings.TrimSpace(candidate)
		if rule.Match(policy.Spelling{Text: candidate}) {
			rule.Examples = []string{candidate}
			break
		}
	}
	return rule
}

var globSyntax = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)

// withPath matches absolute paths against a glob below a directory. Whatever lies
// beneath a match is matched too.
func withPath(rule policy.Rule, dir, glob string, anyDepth bool) policy.Rule {
	glob = strings.TrimSuffix(glob, "/")
	prefix := regexp.QuoteMeta(strings.TrimSuffix(dir, "/")) + "/"
	if anyDepth {
		prefix += "(.*/)?"
	}
	rule.Match = matchingText(`^` + prefix + globSyntax.Replace(regexp.QuoteMeta(glob)) + `(/.*)?$`)
	rule.Irregular = anyDepth || strings.ContainsAny(glob, "*?")
	name := strings.NewReplacer("**/", "", "**", "x", "*.", "x.", ".*", ".x", "/*", "/x", "*", "", "?", "x").Replace(glob)
	if example := path.Join(dir, name); !strings.ContainsAny(glob, "[{!") && rule.Match(policy.Spelling{Text: example}) {
		rule.Examples = []string{example}
	}
	return rule
}

// withHost matches a host's name against a pattern in which * is any text.
func withHost(rule policy.Rule, pattern string) policy.Rule {
	rule = withWildcards(rule, pattern)
	if !rule.Blanket {
		rule.Examples, rule.Open = []string{strings.ReplaceAll(pattern, "*", "www")}, false
	}
	return rule
}

var toolAndArgument = lazy.Regexp(`(?s)^([^()]+)\((.*)\)$`)

// splitRule divides "Tool(argument)". A rule without brackets is all tool.
func splitRule(text string) (tool, argument string, hasArgument bool) {
	if match := toolAndArgument().FindStringSubmatch(text); match != nil {
		return match[1], match[2], true
	}
	return text, "", false
}
