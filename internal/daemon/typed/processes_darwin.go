package typed

import "golang.org/x/sys/unix"

func childrenOf(parent int) (children []process) {
	const stopped, zombie = 4, 5 // SSTOP and SZOMB
	own, err := unix.SysctlKinfoProc("kern.proc.pid", parent)
	if err != nil {
		return nil
	}
	onTerminal, _ := unix.SysctlKinfoProcSlice("kern.proc.tty", int(own.Eproc.Tdev))
	for i := range onTerminal {
		p := &onTerminal[i]
		if int(p.Eproc.Ppid) == parent && p.Proc.P_stat != zombie {
			children = append(children, process{
				pid: int(p.Proc.P_pid), stopped: p.Proc.P_stat == stopped, foreground: p.Eproc.Pgid == p.Eproc.Tpgid,
			})
		}
	}
	return children
}
