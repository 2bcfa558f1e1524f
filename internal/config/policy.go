package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/pathglob"
)

// Policy returns the overrides in the form that verdicts use.
func (c Config) Policy() verdict.Policy {
	policy := make(verdict.Policy, len(c.Overrides))
	for i, o := range c.Overrides {
		policy[i] = verdict.Override{
			Rule: o.Rule, Workspace: o.Workspace.Resolved(), Action: o.Action, OnlyStrengthens: o.onlyStrengthens,
		}
		if o.Path != "" {
			glob, _ := pathglob.Compile(string(o.Path)) // it compiled when it was read
			policy[i].Path = &glob
		}
	}
	return policy
}

// Resolved returns the path with its links followed as far as it exists, which
// is how the daemon knows files.
func (p Path) Resolved() string {
	path := string(p)
	if !filepath.IsAbs(path) {
		return path
	}
	resolved, _ := safefs.Resolve(path)
	return resolved
}

// CheckDir says why the path is not a directory, if it is not.
func (p Path) CheckDir() error {
	name := display.Path(string(p))
	switch info, err := os.Stat(string(p)); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist; check the spelling, or create it", name)
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
	case !info.IsDir():
		return fmt.Errorf("%s is a file; name the directory that holds it", name)
	}
	return nil
}
