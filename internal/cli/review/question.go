package review

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// propose carries out a decision, unless there is cause to ask first.
func (m *screen) propose(v verb, items []model.Item) tea.Cmd {
	if m.subject == nil && v != reject {
		return nil // nothing is allowed unseen, and the session's alerts are not known
	}
	if v == allowAlways && !m.mutable(items[0]) {
		m.message = m.Palette.Yellow("This is in no repository, so there is none to always allow it in.")
		return nil
	}
	proposed := decision{verb: v, items: slices.Clone(items)}
	if v == allowAlways {
		proposed.rules = rulesOf(m.subject.Capabilities)
	}
	if m.needsAsking(proposed) {
		m.asking = &proposed
		return nil
	}
	return m.carryOut(proposed)
}

func (m *screen) needsAsking(d decision) bool {
	switch {
	case m.unbidden || d.verb == allowAlways:
		return true
	case d.verb == rejectIncident: // one key is enough if the screen has named every file
		others := len(m.unlisted())
		return others > namedOthers || others > 0 && m.unseenFacts()
	case d.verb.allows():
		return len(d.items) > 1 || m.unseenFacts() || d.lacksEdits()
	default:
		return len(d.items) > 1
	}
}

// unseenFacts reports whether some of what the file would do has not been on screen.
func (m *screen) unseenFacts() bool { return m.seenLines < m.factLines }

// mutable is false for a file of the home directory, where a mute would cover every repository.
func (m *screen) mutable(item model.Item) bool {
	return item.Workspace != "" && display.Path(item.Workspace) != "~" && model.Within(item.Exact(), item.Workspace)
}

func rulesOf(caps []model.Capability) []string {
	var rules []string
	for _, c := range caps {
		if c.Rule != "" && !slices.Contains(rules, c.Rule) { // a mute without a rule would be for all
			rules = append(rules, c.Rule)
		}
	}
	return rules
}

func (m *screen) question() string {
	d := m.asking
	what := "this version"
	switch {
	case len(d.items) > 1:
		what = "all " + display.Count(len(d.items), "file")
	case d.verb.allows() && m.unseenFacts():
		what = "it without reading the rest"
	}
	var question string
	switch d.verb {
	case allow:
		question = "Allow " + what + "?"
	case allowForAWhile:
		question = "Allow " + what + ", and changes to the file for " + passWords + "?"
	case allowAlways:
		question = fmt.Sprintf("Allow %s, and from now on only record %s in %s, whoever writes it?", what,
			display.Line(strings.Join(d.rules, ", ")), display.Path(d.items[0].Workspace))
	case reject, rejectIncident:
		question = "Reject " + what + "?"
	}
	if d.lacksEdits() {
		question += " An earlier edit would be left out."
	}
	return question
}

// lacksEdits reports whether a decision would install a version without an earlier edit of its file.
func (d decision) lacksEdits() bool {
	return d.verb.allows() && slices.ContainsFunc(d.items, func(item model.Item) bool { return len(item.Lacks) > 0 })
}

func (d decision) answers() []string {
	if d.lacksEdits() {
		return []string{"b take both", "y only the newest", "n no"}
	}
	return []string{"y yes", "n no"}
}

// answer takes any key but those offered for a no.
func (m *screen) answer(key string) tea.Cmd {
	asked := *m.asking
	asked.both = key == "b" && asked.lacksEdits()
	m.asking, m.unbidden = nil, false
	if key != "y" && !asked.both {
		return nil
	}
	return m.carryOut(asked)
}
