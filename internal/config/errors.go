package config

import (
	"fmt"
	"strings"

	"trustwatch/internal/text/display"
)

// Mistake is one thing wrong with a configuration.
type Mistake struct {
	Source  string // a file's path, a variable or a flag
	Line    int    // 0 if unknown
	Key     string // "overrides[2].path"; empty if it concerns the whole source
	Message string
}

func (m Mistake) String() string {
	text := display.Path(m.Source)
	if m.Line > 0 {
		text += fmt.Sprintf(":%d", m.Line)
	}
	if m.Key != "" {
		text += ": " + display.Line(m.Key)
	}
	return text + ": " + display.Line(m.Message)
}

// Mistakes is an error of one line a mistake.
type Mistakes []Mistake

func (all Mistakes) Error() string {
	lines := make([]string, len(all))
	for i, mistake := range all {
		lines[i] = mistake.String()
	}
	return strings.Join(lines, "\n")
}
