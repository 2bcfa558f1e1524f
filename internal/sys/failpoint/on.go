//go:build failpoints

package failpoint

import (
	"os"
	"syscall"
)

// Reach kills the process if the folder that FAILPOINTS names holds a file
// named after the step, which lets a test arm a step in a running daemon.
func Reach(step string) {
	if dir := os.Getenv("FAILPOINTS"); dir != "" && os.Remove(dir+"/"+step) == nil {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
}
