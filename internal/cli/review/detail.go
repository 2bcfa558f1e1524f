package review

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const sideBySideWidth = 78

// layOut turns the detail into lines. Text is wrapped and never cut: the end of
// a long line is where a command would hide.
func (m *screen) layOut() {
	m.body = nil
	if m.detail == nil || m.width < narrowest {
		return
	}
	for _, line := range m.facts() {
		m.body = append(m.body, wrap(line, m.width)...)
	}
	m.factLines = len(m.body)
	m.body = append(m.body, "")
	if len(m.detail.Referenced) == 0 {
		m.body = append(m.body, m.change(m.width)...)
		return
	}
	if m.stacked || m.width < sideBySideWidth {
		m.body = slices.Concat(m.body, m.change(m.width), []string{""}, m.scripts(m.width))
		return
	}
	const gutter = " │ "
	column := (m.width - ansi.StringWidth(gutter)) / 2
	left, right := m.change(column), m.scripts(column)
	rows := max(len(left), len(right))
	left, right = append(left, make([]string, rows-len(left))...), append(right, make([]string, rows-len(right))...)
	for i := range rows {
		m.body = append(m.body, pad(left[i], column)+m.Palette.Dim(gutter)+right[i])
	}
}

func (m *screen) facts() []string {
	detail := m.detail
	var lines []string
	for _, c := range detail.Capabilities {
		lines = append(lines, m.Palette.Bold("Would ")+display.Would(c))
	}
	switch detail.State {
	case model.Exposed:
		lines = append(lines, m.Palette.Red("It could not be taken out, and is in place now."))
	case model.Unreviewed:
		lines = append(lines, m.Palette.Yellow("It was left in place, and can run now."))
	}
	if detail.Note != "" {
		lines = append(lines, m.Palette.Dim("Note: "+display.Line(detail.Note)))
	}
	if detail.Tracked && detail.State == model.Quarantined {
		lines = append(lines, m.Palette.Dim("Git tracks this file: a commit now would miss the change."))
	}
	if writer := display.Writer(detail.Writer); writer != "" {
		lines = append(lines, m.Palette.Dim("Written by "+writer))
	}
	return lines
}

func (m *screen) change(width int) []string {
	before, after := m.detail.Before, m.detail.After
	title := "Change"
	if before == nil {
		before, title = &model.Content{Mode: after.Mode}, "New file"
	}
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
	for i, script := range m.detail.Referenced {
		if i > 0 {
			lines = append(lines, "")
		}
		text := m.remarks(script)
		if !isBinary(script.Data) {
			text = append(text, textLines(script.Data)...)
		}
		lines = append(lines, m.pane("Runs "+display.Relative(m.detail.Workspace, script.Exact()), text, width)...)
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
	lines := wrap(m.Palette.Bold(title), width)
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
