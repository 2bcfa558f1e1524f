package model

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Location is an absolute path. JSON cannot carry one that is not UTF-8, so
// such a path comes with its exact bytes as well.
type Location struct {
	Path      string `json:"path"`
	PathBytes []byte `json:"path_base64,omitempty"`
}

// At returns the Location of path.
func At(path string) Location {
	if utf8.ValidString(path) {
		return Location{Path: path}
	}
	return Location{Path: path, PathBytes: []byte(path)}
}

// Exact returns the path byte for byte.
func (l Location) Exact() string {
	if len(l.PathBytes) > 0 {
		return string(l.PathBytes)
	}
	return l.Path
}

// Within reports whether path is dir or lies beneath it. Both must be clean.
func Within(path, dir string) bool {
	if dir == "" || !strings.HasPrefix(path, dir) {
		return false
	}
	return len(path) == len(dir) || path[len(dir)] == '/' || dir == "/"
}

// WithinAny reports whether path is Within one of dirs.
func WithinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(path, dir) })
}

// Below returns path relative to dir, if it lies beneath it.
func Below(path, dir string) (relative string, ok bool) {
	if path == dir || !Within(path, dir) {
		return "", false
	}
	return strings.TrimPrefix(path[len(dir):], "/"), true
}
