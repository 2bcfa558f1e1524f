package policy

import "slices"

// Decision is what an agent does with a call.
type Decision int

// The decisions, most lenient first.
const (
	Allow Decision = iota
	Ask
	Deny
)

func (d Decision) String() string { return [...]string{"allow", "ask", "deny"}[d] }

// Subject is the kind of call that a rule is about.
type Subject int

// The subjects.
const (
	Run Subject = iota
	Read
	Write
	Fetch
)

// Spelling is one text that an agent compares with its rules.
type Spelling struct {
	Text  string
	Words []string // nil unless the agent knows every word
}

// Command is one part of a command line, as an agent sees it.
type Command struct {
	Written Spelling

	// Disguises are the further readings that only deny and ask rules are tried on.
	Disguises []Spelling
}

// Rule is one entry of an allowlist or a denylist.
type Rule struct {
	Origin
	Subject  Subject
	Decision Decision
	Rank     float64 // of the rules that match, the highest wins

	// Match takes a command, or else an absolute path or a host in Text.
	Match func(Spelling) bool

	// Examples are the shortest things that the rule matches, one for each of its
	// alternatives. There are none if that cannot be worked out.
	Examples []string

	Open      bool // more arguments may follow an example
	Irregular bool // it matches more than its examples and their extensions
	Blanket   bool // it matches every call of its subject
	Sandboxed bool // the sandbox enforces it on every process
}

func (r Rule) matches(command Command) bool {
	return r.Match(command.Written) || r.Decision != Allow && slices.ContainsFunc(command.Disguises, r.Match)
}

// Catches reports whether one rule matches some part of a command line.
func (p *Policy) Catches(rule Rule, line string) bool {
	return slices.ContainsFunc(p.Split(line), rule.matches)
}

// Decide returns what the agent does with a command line, and the rule that
// settles it, or nil if none does. The strictest part of the line counts.
func (p *Policy) Decide(line string) (Decision, *Rule) {
	decision, decider := Allow, (*Rule)(nil)
	for i, command := range p.Split(line) {
		rule := p.best(Run, func(rule Rule) bool { return rule.matches(command) })
		verdict := p.Unlisted
		if rule != nil {
			verdict = rule.Decision
		}
		if i == 0 || verdict > decision || verdict == decision && verdict == Allow && rule == nil {
			decision, decider = verdict, rule
		}
	}
	return decision, decider
}

// RuleFor returns the rule that settles access to a path or a host, if any.
func (p *Policy) RuleFor(subject Subject, target string) *Rule {
	return p.best(subject, func(rule Rule) bool { return rule.Match(Spelling{Text: target}) })
}

// DenyingRule is RuleFor, for a rule that denies.
func (p *Policy) DenyingRule(subject Subject, target string) *Rule {
	if rule := p.RuleFor(subject, target); rule != nil && rule.Decision == Deny {
		return rule
	}
	return nil
}

func (p *Policy) best(subject Subject, applies func(Rule) bool) (winner *Rule) {
	for i := range p.Rules {
		if rule := &p.Rules[i]; rule.Subject == subject && (winner == nil || rule.Rank > winner.Rank) && applies(*rule) {
			winner = rule
		}
	}
	return winner
}
