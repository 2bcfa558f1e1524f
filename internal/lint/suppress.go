package lint

import (
	"strings"

	"trustwatch/internal/lint/finding"
	"trustwatch/internal/lint/source"
	"trustwatch/internal/text/lazy"
	"trustwatch/internal/text/pathglob"
)

// Suppression sets aside the findings of a rule, in the files that match if Path is set.
type Suppression struct {
	Rule   finding.Rule
	Path   *pathglob.Glob
	Reason string
}

// A comment covers its own line and the next. Without a reason it does nothing.
var suppressingComment = lazy.Regexp(`(?:#|//|<!--)\s*trustwatch:ignore +([a-z-]+):? +(\w.*?)\s*(?:-->)?\s*$`)

func suppress(findings []finding.Finding, suppressions []Suppression) {
	var path string
	var lines []string
	for i := range findings {
		f := &findings[i]
		if f.Path != path {
			content, _ := source.Read(f.Path)
			path, lines = f.Path, strings.Split(source.Text(content), "\n")
		}
		for _, line := range lines[min(max(f.Line-2, 0), len(lines)):min(f.Line, len(lines))] {
			if match := suppressingComment().FindStringSubmatch(line); match != nil && finding.Rule(match[1]) == f.Rule {
				f.Suppressed = match[2]
			}
		}
		for _, s := range suppressions {
			if s.Rule == f.Rule && (s.Path == nil || s.Path.Match(f.Path)) {
				f.Suppressed = s.Reason
			}
		}
	}
}
