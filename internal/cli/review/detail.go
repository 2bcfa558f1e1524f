package review

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const sideBySideWidth = 78

// layOut turns the subject into lines. Text is wrapped and never cut: the end of
// a long line is where a command would hide.
func (m *screen) layOut() {
	m.body = nil
	if m.subject == nil || m.width < narrowest {
		return
	}
	for _, line := range m.facts() {
		m.body = append(m.body, display.Wrap(line, m.width)...)
	}
	m.factLines = len(m.body)
	m.body = append(m.body, "")
	width := m.width
	const gutter = " │ "
	beside := len(m.subject.Referenced) > 0 && !m.stacked && m.width >= sideBySideWidth
	if beside {
		width = (m.width - display.Width(gutter)) / 2
	}
	change, scripts := m.change(m.subject.Detail, "", width), m.scripts(width)
	if abridged(m.subject.Detail) {
		m.factLines = len(m.body) + len(change) // only the diff shows what was removed or moved
	}
	switch {
	case beside:
		m.body = append(m.body, sideBySide(change, scripts, width, m.Palette.Dim(gutter))...)
	case len(scripts) > 0:
		m.body = slices.Concat(m.body, change, []string{""}, scripts)
	default:
		m.body = append(m.body, change...)
	}
	for _, earlier := range m.subject.earlier {
		title := "The earlier edit " + earlier.ID.Short()
		m.body = slices.Concat(m.body, []string{""}, m.change(earlier, title, m.width))
	}
}

// abridged reports whether the facts leave out some lines of a script.
func abridged(detail model.Detail) bool {
	return !slices.EqualFunc(display.Changes(detail), detail.Capabilities, func(a, b model.Capability) bool {
		return a.Value == b.Value
	})
}

func sideBySide(left, right []string, width int, gutter string) []string {
	lines := make([]string, max(len(left), len(right)))
	copy(lines, left)
	for i := range lines {
		lines[i] = pad(lines[i], width) + gutter
		if i < len(right) {
			lines[i] += right[i]
		}
	}
	return lines
}

// change shows a version against the one before it, under a title if one is given.
func (m *screen) change(detail model.Detail, title string, width int) []string {
	before, after := detail.Before, detail.After
	if before == nil {
		before = &model.Content{Mode: after.Mode}
		title = cmp.Or(title, "New file")
	}
	title = cmp.Or(title, "Change")
	if before.Mode.Perm() != after.Mode.Perm() {
		title += fmt.Sprintf(", mode %o to %o", before.Mode.Perm(), after.Mode.Perm())
	}
	lines := m.remarks(after)
	if !isBinary(after.Data) && after.Missing == "" {
		old := before.Data
		if isBinary(old) {
			old = nil
		}
		diff := m.Palette.Diff(old, after.Data)
		if len(diff) == 0 {
			diff = textLines(after.Data)
		} else if len(old) == 0 {
			diff = diff[1:] // a hunk header says nothing about a new file
		}
		lines = append(lines, diff...)
	}
	return m.pane(title, lines, width)
}

func (m *screen) scripts(width int) (lines []string) {
	for i, script := range m.subject.Referenced {
		if i > 0 {
			lines = append(lines, "")
		}
		text := m.remarks(script)
		if !isBinary(script.Data) {
			text = append(text, textLines(script.Data)...)
		}
		lines = append(lines, m.pane("Runs "+display.Relative(m.subject.Workspace, script.Exact()), text, width)...)
	}
	return lines
}

func (m *screen) remarks(content model.Content) (lines []string) {
	if content.Link != "" {
		lines = append(lines, m.Palette.Yellow("A link to "+display.Line(content.Link)))
	}
	if content.Missing != "" {
		lines = append(lines, m.Palette.Yellow("Not shown: "+display.Line(content.Missing)))
	}
	if isBinary(content.Data) {
		lines = append(lines, m.Palette.Yellow("Not text: "+display.Count(len(content.Data), "byte")))
	}
	return lines
}

func (m *screen) pane(title string, text []string, width int) []string {
	lines := display.Wrap(m.Palette.Bold(title), width)
	for _, line := range text {
		lines = append(lines, m.fold(strings.ReplaceAll(line, "\t", "    "), width)...)
	}
	return lines
}

// isBinary goes by the first line, as a shell does: a NUL further down must not hide a script.
func isBinary(data []byte) bool {
	firstLine, _, _ := bytes.Cut(data, []byte("\n"))
	return !bytes.HasPrefix(data, []byte("#!")) && bytes.IndexByte(firstLine, 0) >= 0
}

func textLines(data []byte) (lines []string) {
	for line := range strings.Lines(string(data)) {
		lines = append(lines, display.Block(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")))
	}
	return lines
}
