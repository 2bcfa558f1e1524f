package typed

import (
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/sys/proc"
)

// maxProcesses bounds a look at what a shell has started, nearest first.
const maxProcesses = 64

// process is one that a shell has started, directly or not.
type process struct {
	pid        int
	stopped    bool
	foreground bool
	args       []string
}

// startedBy lists the living descendants of a shell.
func startedBy(shellPID int) []process {
	found := childrenOf(shellPID)
	for i := 0; i < min(len(found), maxProcesses); i++ {
		if ancestry := proc.Ancestry(found[i].pid); len(ancestry) > 0 {
			found[i].args = ancestry[0].Args
		}
		found = append(found, childrenOf(found[i].pid)...)
	}
	return found[:min(len(found), maxProcesses)]
}

// runs reports whether a process has a command's name and arguments among its
// own, which also holds behind sudo, an interpreter or a title such as "npm exec husky".
func (p process) runs(command shell.Command) bool {
	title := strings.Join(p.args, " ")
	named := slices.ContainsFunc(strings.Fields(title), func(word string) bool {
		return filepath.Base(word) == command.Name
	})
	return named && !slices.ContainsFunc(command.Args, func(arg string) bool {
		return shell.Known(arg) && !strings.HasPrefix(arg, "-") && !strings.Contains(title, arg)
	})
}

// activity is what has become of some commands.
type activity struct {
	running, stopped bool // one of them is
	foreground       bool // something, whether of them or not, has the terminal
}

func activityOf(commands []shell.Command, processes []process) (a activity) {
	for _, p := range processes {
		a.foreground = a.foreground || p.foreground
		if slices.ContainsFunc(commands, p.runs) {
			a.running = a.running || !p.stopped
			a.stopped = a.stopped || p.stopped
		}
	}
	return a
}
