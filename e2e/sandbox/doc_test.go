// Package sandbox runs an unprivileged agent's commands inside real bubblewrap,
// with the daemon's socket in reach.
package sandbox
