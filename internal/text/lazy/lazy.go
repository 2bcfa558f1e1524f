// Package lazy puts off work that most runs never need. Agents start the hook
// twice for every tool call, and it pays for all that any package does at start-up.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a constant expression when it is first used.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
