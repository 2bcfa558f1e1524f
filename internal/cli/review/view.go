package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const (
	listRows            = 4
	narrowest, shortest = 40, 12
)

func (m *screen) View() tea.View {
	lines := []string{"Make the window larger, or press q."}
	if m.width >= narrowest && m.height >= shortest {
		lines = m.screen()
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen, view.WindowTitle = true, "trustwatch review"
	return view
}

func (m *screen) screen() []string {
	body, scroll, height := m.body, m.scroll, m.bodyHeight()
	if m.asking != nil && len(m.asking.items) > 1 {
		body, scroll = m.overview(height), 0
	} else if m.current == "" {
		body, scroll = m.idle(), 0
	}
	visible := make([]string, height)
	copy(visible, body[min(scroll, len(body)):])
	above, below := "", ""
	if scroll > 0 {
		above = "↑ " + display.Count(scroll, "line") + " above"
	}
	if hidden := len(body) - scroll - height; hidden > 0 {
		below = "↓ " + display.Count(hidden, "more line")
	}
	return slices.Concat(m.header(), []string{m.rule(above)}, visible, []string{m.rule(below)}, m.footer())
}

func (m *screen) bodyHeight() int {
	const rules = 2
	return max(1, m.height-len(m.header())-len(m.footer())-rules)
}

func (m *screen) rule(label string) string {
	if label == "" {
		return m.Palette.Dim(strings.Repeat("─", m.width))
	}
	return m.Palette.Dim(strings.Repeat("─", max(0, m.width-ansi.StringWidth(label)-4))) + " " +
		m.Palette.Yellow(label) + m.Palette.Dim(" ──")
}

// header names the burst and lists its files around the current one.
func (m *screen) header() []string {
	burst := m.burst()
	if len(burst) == 0 {
		return []string{m.Palette.Bold("trustwatch review")}
	}
	at := slices.Index(idsOf(burst), m.current)
	var bursts []model.ItemID
	for _, item := range m.items {
		bursts = append(bursts, burstOf(item))
	}
	bursts = slices.Compact(bursts)
	place := fmt.Sprintf("burst %d of %d", slices.Index(bursts, burstOf(burst[at]))+1, len(bursts))
	if len(burst) > 1 {
		place = fmt.Sprintf("file %d of %d · %s", at+1, len(burst), place)
	}
	age := "  " + display.Ago(burst[at].Time, time.Now())
	where := keepEnd(display.Path(burst[at].Workspace), m.width-ansi.StringWidth(place+age)-2)
	if where == "" {
		age = strings.TrimSpace(age)
	}
	lines := []string{m.spread(m.Palette.Bold(where)+m.Palette.Dim(age), m.Palette.Dim(place))}

	first := max(0, min(at-listRows/2, len(burst)-listRows))
	for _, item := range burst[first:min(first+listRows, len(burst))] {
		lines = append(lines, m.row(item))
	}
	return lines
}

func (m *screen) row(item model.Item) string {
	state := m.Palette.Yellow(string(item.State))
	if item.State == model.Exposed {
		state = m.Palette.Red(string(item.State))
	}
	if m.skipped[item.ID] {
		state = m.Palette.Dim("skipped, ") + state
	}
	right := state + "  " + m.Palette.Dim(item.ID.Short())
	name := keepEnd(display.Relative(item.Workspace, item.Exact()), m.width-ansi.StringWidth(right)-4)
	if item.ID == m.current {
		return m.spread(m.Palette.Bold("> "+name), right)
	}
	return m.spread("  "+name, right)
}

func (m *screen) spread(left, right string) string {
	return pad(left, m.width-ansi.StringWidth(right)) + right
}

// overview says what each file of a burst would do, before one key decides on them all.
func (m *screen) overview(height int) []string {
	var lines []string
	for i, item := range m.asking.items {
		name := m.Palette.Bold(display.Relative(item.Workspace, item.Exact()))
		entry := wrap(name+" would "+display.Summary(item.Capabilities), m.width)
		if rest := len(m.asking.items) - i; len(lines)+len(entry)+min(rest-1, 1) > height {
			return append(lines, m.Palette.Yellow("and "+display.Count(rest, "more file")))
		}
		lines = append(lines, entry...)
	}
	return lines
}

func (m *screen) idle() []string {
	if !m.listed {
		return nil
	}
	lines := []string{m.Palette.Green("Nothing is waiting for a decision.")}
	if len(m.alerts) > 0 {
		hint := m.Palette.Dim("  these files were left in place; `trustwatch log` has more")
		lines = append(lines, "", m.Palette.Bold("Recent alerts")+hint)
	}
	for _, entry := range slices.Backward(m.alerts) {
		what := "would " + display.Summary(entry.Capabilities)
		if len(entry.Capabilities) == 0 {
			what = display.Line(entry.Note)
		}
		lines = append(lines, "", m.Palette.Dim(display.Ago(entry.Time, time.Now()))+"  "+display.Path(entry.Exact()))
		lines = append(lines, wrap(what, m.width)...)
	}
	return lines
}

func (m *screen) footer() []string {
	var lines []string
	if m.trouble != "" {
		lines = wrap(m.Palette.Red(m.trouble), m.width)
	} else if m.message != "" {
		lines = wrap(m.message, m.width)
	}
	lines = lines[:min(len(lines), m.height/4)]
	switch {
	case m.asking != nil:
		what := "all " + display.Count(len(m.asking.items), "file")
		if len(m.asking.items) == 1 {
			what = "this version"
		}
		if len(m.asking.items) == 1 && m.asking.verb == allow && m.unseenFacts() {
			what = "it without reading the rest"
		}
		return append(lines, m.Palette.Yellow(string(m.asking.verb)+" "+what+"?")+"  "+m.keys("y yes", "n no"))
	case m.current == "":
		return append(lines, m.keys("q close"))
	}
	actions, moves := m.keys("a allow", "r reject", "e edit", "s skip"), []string{"↑↓ scroll"}
	if n := len(m.burst()); n > 1 {
		actions += "    " + m.keys(fmt.Sprintf("A/R/E/S the same for all %d", n))
	}
	if len(m.items) > 1 {
		moves = append(moves, "←→ other files")
	}
	if m.detail != nil && len(m.detail.Referenced) > 0 && m.width >= sideBySideWidth {
		moves = append(moves, "v layout")
	}
	return append(lines, actions, m.keys(append(moves, "q quit")...))
}

func (m *screen) keys(hints ...string) string {
	for i, hint := range hints {
		key, meaning, _ := strings.Cut(hint, " ")
		hints[i] = m.Palette.Bold(key) + " " + meaning
	}
	return strings.Join(hints, "   ")
}
