package core

import (
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const terminalUsage = "terminal run LINE | type KEY... | shows REGEXP"

// terminalCommand gives a script a real terminal of 80 columns, by way of tmux:
//
//	terminal run LINE      run a line of sh on a new terminal, which then prints "exit status N"
//	terminal type KEY...   press keys, as tmux names them
//	terminal shows REGEXP  wait until the screen matches; stdout is then the screen
func terminalCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: %s", terminalUsage)
	}
	switch args[0] {
	case "run":
		openTerminal(ts, args[1])
	case "type":
		ts.Check(tmux(ts, append([]string{"send-keys"}, args[1:]...)...))
	case "shows":
		awaitScreen(ts, regexp.MustCompile("(?m)"+args[1]))
	default:
		ts.Fatalf("usage: %s", terminalUsage)
	}
}

func tmux(ts *testscript.TestScript, args ...string) error {
	return ts.Exec("tmux", append([]string{"-u", "-f", "/dev/null", "-S", ts.Getenv("TERMINAL_SOCKET")}, args...)...)
}

// openTerminal starts a server for each terminal, so that it has the script's present variables.
func openTerminal(ts *testscript.TestScript, line string) {
	socket := ts.Getenv("TERMINAL_SOCKET")
	if socket == "" {
		socket = ts.Getenv("WORK") + "/.run/t"
	}
	socket += "t"
	ts.Setenv("TERMINAL_SOCKET", socket)
	script := strings.Join([]string{"trap : INT", line, "echo exit status $?", "cat"}, "\n")
	ts.Check(tmux(ts, "new-session", "-d", "-x", "80", "-y", "100", "sh", "-c", script))
	ts.Defer(func() { _ = ts.Exec("tmux", "-S", socket, "kill-server") })
}

func awaitScreen(ts *testscript.TestScript, pattern *regexp.Regexp) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		// By way of a file, since the script's log would get every look at the screen.
		screen := ts.Getenv("WORK") + "/.run/screen"
		ts.Check(tmux(ts, "capture-pane", "-b", "screen", ";", "save-buffer", "-b", "screen", screen))
		text := strings.TrimRight(ts.ReadFile(screen), "\n") + "\n"
		if pattern.MatchString(text) {
			_, err := ts.Stdout().Write([]byte(text))
			ts.Check(err)
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting; the screen is:\n%s", text)
		}
	}
}
