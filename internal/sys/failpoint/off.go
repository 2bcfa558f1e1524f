//go:build !failpoints

// Package failpoint marks the steps at which tests crash the daemon. It does
// nothing unless the build has the tag "failpoints".
package failpoint

// Reach marks a step.
func Reach(string) {}
