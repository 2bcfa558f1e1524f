package safefs

import (
	"os"
	"path/filepath"
)

// Resolve follows the links in an absolute path as far as it exists.
func Resolve(path string) (resolved string, exists bool) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, true
	}
	path = filepath.Clean(path)
	if filepath.Dir(path) == path {
		return path, false
	}
	parent, _ := Resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), false
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Exists reports whether anything has a path's name, be it a link that leads nowhere.
func Exists(path string) bool {
	_, err := Lstat(path)
	return err == nil
}
