// Package scope says which files a task may change, and finds those that changed
// outside it.
package scope

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"trustwatch/internal/model"
	"trustwatch/internal/text/pathglob"
)

// MaxGlobs is the most globs of one scope.
const MaxGlobs = 100

const wildcards = "*?[{"

// Scope is a part of one workspace.
type Scope struct {
	Workspace string
	Globs     []string // relative to Workspace

	compiled []pathglob.Glob
}

// New reads globs that were typed in dir, which lies in workspace. A folder stands
// for all beneath it, and a glob without a slash matches at any depth.
func New(workspace, dir string, typed []string) (*Scope, error) {
	if len(typed) == 0 || len(typed) > MaxGlobs {
		return nil, fmt.Errorf("a scope takes from 1 to %d globs", MaxGlobs)
	}
	scope := &Scope{Workspace: workspace}
	for _, glob := range typed {
		if glob == "" {
			return nil, errors.New("a glob is empty; use ** for the whole workspace")
		}
		anchored := glob
		if !strings.Contains(glob, "/") && glob != "**" && strings.ContainsAny(glob, wildcards) {
			anchored = "**/" + glob
		}
		if !filepath.IsAbs(anchored) {
			anchored = filepath.Join(dir, anchored)
		}
		relative, err := filepath.Rel(workspace, anchored)
		if err != nil || !filepath.IsLocal(relative) {
			return nil, fmt.Errorf("%q lies outside the workspace %s; name files inside it", glob, workspace)
		}
		if relative == "." {
			relative = "**"
		}
		compiled, err := pathglob.Compile("/" + relative)
		if err != nil {
			return nil, err
		}
		scope.Globs, scope.compiled = append(scope.Globs, relative), append(scope.compiled, compiled)
	}
	return scope, nil
}

// Restore is New for the Globs of an earlier scope.
func Restore(workspace string, globs []string) (*Scope, error) {
	anchored := make([]string, len(globs))
	for i, glob := range globs {
		anchored[i] = "./" + glob
	}
	return New(workspace, workspace, anchored)
}

// Admits reports whether an absolute path lies in the scope.
func (s *Scope) Admits(path string) bool {
	if !model.Within(path, s.Workspace) {
		return false
	}
	for name := strings.TrimPrefix(path, strings.TrimSuffix(s.Workspace, "/")); len(name) > 1; name = filepath.Dir(name) {
		for i, glob := range s.compiled {
			// A name such as app/[id] is meant as it is written.
			if name[1:] == s.Globs[i] || glob.Match(name) {
				return true
			}
		}
	}
	return false
}

// String lists the globs.
func (s *Scope) String() string { return strings.Join(s.Globs, " ") }

// Lines returns the words of each line of a prompt that starts with "scope:".
// Quoted, indented and fenced lines are pasted text, and do not count.
func Lines(prompt string) (words []string) {
	const label = "scope:"
	fenced := false
	for line := range strings.Lines(strings.TrimPrefix(prompt, "\uFEFF")) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		}
		if fenced || len(line) < len(label) || !strings.EqualFold(line[:len(label)], label) {
			continue
		}
		for word := range strings.FieldsSeq(line[len(label):]) {
			word = strings.Trim(strings.TrimPrefix(word, "@"), ",`'\"")
			if word != "" {
				words = append(words, word)
			}
		}
	}
	return words
}

// LookLikePaths tells globs from a sentence such as "Scope: only the billing code".
func LookLikePaths(words []string, dir string) bool {
	for _, word := range words {
		_, err := os.Lstat(filepath.Join(dir, word))
		shaped := strings.ContainsAny(strings.TrimRight(word, ".?"), wildcards+"/.") && !strings.Contains(word, "://")
		if err != nil && !shaped {
			return false
		}
	}
	return len(words) > 0
}

// WorkTree returns the work tree that holds dir.
func WorkTree(dir string) (workspace string, found bool) {
	for workspace = dir; ; workspace = filepath.Dir(workspace) {
		if _, err := os.Lstat(filepath.Join(workspace, ".git")); err == nil {
			return workspace, true
		}
		if workspace == filepath.Dir(workspace) {
			return dir, false
		}
	}
}
