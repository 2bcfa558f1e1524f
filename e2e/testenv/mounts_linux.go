package testenv

import (
	"os/exec"

	"golang.org/x/sys/unix"
)

// keepMounting passes on the right to mount, if this process has it. File modes still bind.
func keepMounting(cmd *exec.Cmd) {
	var held [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &held[0])
	if err == nil && held[0].Permitted&(1<<unix.CAP_SYS_ADMIN) != 0 {
		cmd.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN}
	}
}
