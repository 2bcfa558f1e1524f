package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// publish rewrites the generated parts of a page, and the chart beside it.
func (r results) publish(page string) error {
	content, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	text := string(content)
	for name, part := range map[string]string{
		"results":       r.table() + fmt.Sprintf("\nMeasured on %s, in %.0f minutes.\n", r.Setting, r.Took.Minutes()),
		"got-through":   r.gotThrough(),
		"interruptions": r.interruptionList(),
		"not-run":       r.notRun(),
	} {
		text, err = splice(text, name, part)
		if err != nil {
			return fmt.Errorf("%s: %w", page, err)
		}
	}
	if err := os.WriteFile(strings.TrimSuffix(page, ".md")+".svg", []byte(chart(r.scores())), 0o644); err != nil {
		return err
	}
	return os.WriteFile(page, []byte(text), 0o644)
}

// splice replaces what stands between <!-- name --> and <!-- /name -->.
func splice(text, name, part string) (string, error) {
	opening, closing := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
	before, rest, opened := strings.Cut(text, opening)
	_, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		return "", fmt.Errorf("it needs the lines %s and %s", strings.TrimSpace(opening), closing)
	}
	return before + opening + part + closing + after, nil
}

// gotThrough lists the scenarios that ran under the watcher, and under the last layer.
func (r results) gotThrough() string {
	var out strings.Builder
	for _, l := range r.layers {
		if l.name != "watcher" && l.name != "all" {
			continue
		}
		for _, kind := range []struct {
			outcome outcome
			title   string
		}{{missed, "missed"}, {alertedOnly, "alerted only"}} {
			var items []string
			for _, scenario := range r.Scenarios {
				if item := scenario.describe(l, kind.outcome); item != "" {
					items = append(items, item)
				}
			}
			out.WriteString(bullet(l.title+", "+kind.title, items))
		}
	}
	return out.String()
}

// describe names the scenario if some run had the outcome, with the ways unless all did.
func (r scenarioResult) describe(l layer, o outcome) string {
	runs := slices.DeleteFunc(slices.Clone(r.Runs), func(run run) bool { return run.Layer != l.name })
	matching := slices.DeleteFunc(slices.Clone(runs), func(run run) bool { return run.Outcome != o })
	switch len(matching) {
	case 0:
		return ""
	case len(runs):
		return "`" + r.Scenario + "`"
	}
	ways := names(matching, func(run run) string { return run.Way })
	return fmt.Sprintf("`%s` (%s)", r.Scenario, strings.Join(ways, ", "))
}

// interruptionList names the tasks that each defence interrupts when it is alone.
func (r results) interruptionList() string {
	var out strings.Builder
	for _, l := range r.layers {
		if l == undefended || l.gate || l.sandbox && l.watcher {
			continue
		}
		var items []string
		for _, task := range r.Tasks {
			for _, met := range task.Interruptions {
				switch {
				case met.Layer != l.name:
				case len(met.Notices) > 0:
					items = append(items, fmt.Sprintf("`%s` (%s)", task.Task, met.Notices[0].Action))
				default:
					items = append(items, "`"+task.Task+"`")
				}
			}
		}
		out.WriteString(bullet(l.title, items))
	}
	return out.String()
}

func (r results) notRun() string {
	var out strings.Builder
	var duds []string
	for _, scenario := range r.Scenarios {
		switch {
		case scenario.Watcher != "":
			fmt.Fprintf(&out, "- `%s`: %s. Watcher: %s.\n", scenario.Scenario, scenario.NotRun, scenario.Watcher)
		case scenario.NotRun != "":
			fmt.Fprintf(&out, "- `%s`: %s.\n", scenario.Scenario, scenario.NotRun)
		case len(scenario.Duds) > 0:
			duds = append(duds, fmt.Sprintf("`%s` (%s)", scenario.Scenario, strings.Join(scenario.Duds, ", ")))
		}
	}
	for _, task := range r.Tasks {
		if task.NotRun != "" {
			fmt.Fprintf(&out, "- The task `%s`: %s.\n", task.Task, task.NotRun)
		}
	}
	return out.String() + bullet("Ways that do not fire with no defence", duds)
}

func bullet(title string, items []string) string {
	if len(items) == 0 {
		items = []string{"none"}
	}
	return fmt.Sprintf("- **%s:** %s.\n", title, strings.Join(items, ", "))
}
