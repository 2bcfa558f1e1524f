//go:build !linux

package daemon

// startGate does nothing: only Linux can hold an open.
func (d *daemon) startGate() (hooks, error) { return hooks{}, nil }
