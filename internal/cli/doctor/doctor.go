// Package doctor checks that trustwatch really protects this machine, and says
// how to fix whatever keeps it from doing so.
package doctor

import (
	"context"
	"iter"

	"trustwatch/internal/api"
	"trustwatch/internal/sys/userdirs"
)

// Level is how much a finding matters.
type Level string

// The levels. Only a problem fails the command.
const (
	LevelOK      Level = "ok"
	LevelNote    Level = "note"
	LevelProblem Level = "problem"
)

// Finding is one result of a check. Its text is safe to print.
type Finding struct {
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// OK says that something works.
func OK(message string) Finding { return Finding{Level: LevelOK, Message: message} }

// Note says that something optional is off, or could not be checked.
func Note(message, fix string) Finding { return Finding{Level: LevelNote, Message: message, Fix: fix} }

// Problem says that protection is weaker than the user would think.
func Problem(message, fix string) Finding {
	return Finding{Level: LevelProblem, Message: message, Fix: fix}
}

// Env is what every check is given.
type Env struct {
	Dirs   userdirs.Dirs
	Status *api.Status // nil when the daemon is down
}

// Check examines one thing.
type Check struct {
	Name string
	Run  func(ctx context.Context, env Env) []Finding
}

// Run yields the findings of the checks, as each finishes.
func Run(ctx context.Context, env Env, checks []Check) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for _, check := range checks {
			for _, finding := range check.Run(ctx, env) {
				finding.Check = check.Name
				if !yield(finding) {
					return
				}
			}
		}
	}
}
