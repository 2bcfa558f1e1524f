// Package pathglob matches the globs that users type against absolute paths.
package pathglob

import (
	"fmt"
	"strings"

	"github.com/gobwas/glob"
)

// maxGlobstars bounds backtracking: four "**" took seconds on a deep path.
const maxGlobstars = 3

// Glob is a compiled pattern.
type Glob struct {
	pattern *glob.Pattern
	prefix  string
}

// Compile reads a pattern in which "*" stays within a directory and "**"
// crosses them. One that does not start with "/" may match at any depth.
func Compile(pattern string) (Glob, error) {
	anchored := pattern
	if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "**") {
		anchored = "**/" + strings.TrimPrefix(pattern, "./")
	}
	if strings.Count(anchored, "**") > maxGlobstars {
		return Glob{}, fmt.Errorf("bad glob %q: it has too many **; use at most two", pattern)
	}
	compiled, err := glob.Compiler{Separators: []rune{'/'}, Globstar: true}.Compile(anchored)
	if err != nil {
		return Glob{}, fmt.Errorf("bad glob %q: %w", pattern, err)
	}
	prefix := anchored
	if special := strings.IndexAny(anchored, `*?[{\`); special >= 0 {
		prefix = anchored[:special]
	}
	return Glob{pattern: compiled, prefix: prefix}, nil
}

// Match reports whether an absolute path fits the pattern.
func (g Glob) Match(path string) bool { return g.pattern.Match(path) }

// Prefix is what every matching path starts with.
func (g Glob) Prefix() string { return g.prefix }
