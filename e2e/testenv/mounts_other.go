//go:build !linux

package testenv

import "os/exec"

// keepMounting does nothing: only Linux hands out that right by itself.
func keepMounting(*exec.Cmd) {}
