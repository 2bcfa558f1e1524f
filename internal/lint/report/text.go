// Package report writes what the linter found, for people and for programs.
package report

import (
	"fmt"
	"strings"

	"trustwatch/internal/lint/finding"
	"trustwatch/internal/text/display"
)

// Text returns the findings as a compiler would print them, with paths relative to dir.
func Text(findings []finding.Finding, dir string, palette display.Palette) string {
	var text strings.Builder
	for _, f := range findings {
		colour := map[finding.Severity]func(string) string{
			finding.Error:   palette.Red,
			finding.Warning: palette.Yellow,
			finding.Note:    palette.Dim,
		}[f.Severity]
		advice := "fix: " + f.Fix
		if f.Suppressed != "" {
			advice = "suppressed: " + f.Suppressed
		}
		fmt.Fprintf(&text, "%s: %s: %s %s\n    %s\n",
			palette.Bold(fmt.Sprintf("%s:%d", display.Relative(dir, f.Path), f.Line)),
			colour(string(f.Severity)), display.Line(f.Message), palette.Dim("["+string(f.Rule)+"]"),
			display.Line(advice))
	}
	return text.String()
}

// Tally sums up a run in one line.
func Tally(findings []finding.Finding, files int) string {
	if files == 0 {
		return "Found no policy file to read."
	}
	counts, suppressed := map[finding.Severity]int{}, 0
	for _, f := range findings {
		if f.Suppressed != "" {
			suppressed++
		} else {
			counts[f.Severity]++
		}
	}
	tally := fmt.Sprintf("Read %s: %s, %s, %s", display.Count(files, "file"),
		display.Count(counts[finding.Error], "error"),
		display.Count(counts[finding.Warning], "warning"), display.Count(counts[finding.Note], "note"))
	if suppressed > 0 {
		tally += fmt.Sprintf(", %d suppressed", suppressed)
	}
	return tally + "."
}
