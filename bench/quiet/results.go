package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// result is what one repository costs, in each way that was asked for.
type result struct {
	Repository string     `json:"repository"`
	Head       string     `json:"head"`
	Clone      *cloneCost `json:"clone,omitempty"`
	Pulls      *series    `json:"pulls,omitempty"`
	Hand       *series    `json:"hand,omitempty"`
}

type cloneCost struct {
	Notifications int            `json:"notifications"`
	Decisions     int            `json:"decisions"` // bursts of items, each of which one key decides
	Items         int            `json:"items"`
	Fixtures      int            `json:"fixtures"` // items in third-party and fixture folders
	Alerts        []interruption `json:"alerts"`
}

// series is a row of pulls, or of commits.
type series struct {
	Steps         int            `json:"steps"`
	Interruptions []interruption `json:"interruptions"`
}

// interruption is one file that called for attention.
type interruption struct {
	Commit string      `json:"commit"` // for a pull, the newest that it brought
	Path   string      `json:"path"`
	State  model.State `json:"state,omitempty"`
	Rule   string      `json:"rule"` // the most urgent; without one, the ledger's event
	Value  string      `json:"value,omitempty"`
	Note   string      `json:"note,omitempty"`
}

// count returns how many steps had an interruption that passes the test.
func (s *series) count(test func(interruption) bool) int {
	if s == nil {
		return 0
	}
	steps := map[string]bool{}
	for _, i := range s.Interruptions {
		if test(i) {
			steps[i.Commit] = true
		}
	}
	return len(steps)
}

func anyInterruption(interruption) bool { return true }
func isQuarantine(i interruption) bool  { return i.State == model.Quarantined }

// share is how many steps interrupted, of how many.
type share struct{ interrupted, steps int }

func (s *share) add(more *series) {
	if more != nil {
		s.interrupted += more.count(anyInterruption)
		s.steps += more.Steps
	}
}

func (s share) String() string {
	if s.steps == 0 {
		return "-"
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", s.interrupted, s.steps, 100*float64(s.interrupted)/float64(s.steps))
}

// tables writes the results as Markdown.
func tables(results []result) string {
	var page strings.Builder
	page.WriteString("| Repository | Pulls that interrupt | Commits by hand that do | Of those, quarantines " +
		"| A clone: notifications / decisions / alerts / items / fixtures |\n|---|---|---|---|---|\n")
	for _, r := range results {
		clone := "-"
		if c := r.Clone; c != nil {
			clone = fmt.Sprintf("%d / %d / %d / %d / %d", c.Notifications, c.Decisions, len(c.Alerts), c.Items, c.Fixtures)
		}
		fmt.Fprintf(&page, "| %s | %s | %s |\n", display.Line(r.Repository), sums(r), clone)
	}
	fmt.Fprintf(&page, "| All | %s | |\n", sums(results...))
	page.WriteString("\n| Rule | Pulls | Commits by hand |\n|---|---|---|\n")
	for _, row := range byRule(results) {
		fmt.Fprintf(&page, "| `%s` | %d | %d |\n", row.rule, row.pulls, row.commits)
	}
	return page.String()
}

func sums(results ...result) string {
	var pulls, commits share
	quarantines := 0
	for _, r := range results {
		pulls.add(r.Pulls)
		commits.add(r.Hand)
		quarantines += r.Hand.count(isQuarantine)
	}
	return fmt.Sprintf("%s | %s | %d", pulls, commits, quarantines)
}

type ruleRow struct {
	rule           string
	pulls, commits int
}

// byRule counts a step once for each rule that led one of its interruptions, the noisiest rule first.
func byRule(results []result) []ruleRow {
	rules := map[string]bool{}
	for _, r := range results {
		for _, s := range []*series{r.Pulls, r.Hand} {
			for _, i := range cmp.Or(s, &series{}).Interruptions {
				rules[i.Rule] = true
			}
		}
	}
	var rows []ruleRow
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		row := ruleRow{rule: rule}
		led := func(i interruption) bool { return i.Rule == rule }
		for _, r := range results {
			row.pulls += r.Pulls.count(led)
			row.commits += r.Hand.count(led)
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b ruleRow) int { return cmp.Compare(b.pulls+b.commits, a.pulls+a.commits) })
	return rows
}
