package seat

import (
	"os"
	"strconv"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

// Pane is a tmux window of 24 rows, on a server of its own.
type Pane struct {
	site   *harness.Site
	socket string
}

// OpenPane runs a shell command in a pane, and then prints "exit status N" there.
func OpenPane(t *testing.T, site *harness.Site, columns int, command string) Pane {
	testenv.Program(t, "tmux")
	dir, err := os.MkdirTemp(site.Path(".run"), "")
	if err != nil {
		t.Fatal(err)
	}
	site.Own(dir)
	p := Pane{site: site, socket: dir + "/tmux"}
	p.tmux("new-session", "-d", "-x", strconv.Itoa(columns), "-y", "24", command+"; echo exit status $?; read -r line")
	t.Cleanup(func() { site.Try("tmux", "-S", p.socket, "kill-server") }) // a last Enter may have ended it
	return p
}

func (p Pane) tmux(args ...string) string {
	return p.site.Run("tmux", append([]string{"-u", "-f", "/dev/null", "-S", p.socket}, args...)...)
}

// Screen returns the rows as they are shown.
func (p Pane) Screen() string { return p.tmux("capture-pane", "-p") }

// Lines returns what is shown, with each line that the terminal had to break joined again.
func (p Pane) Lines() string { return p.tmux("capture-pane", "-p", "-J") }

// Press types keys, by their names in tmux.
func (p Pane) Press(keys ...string) { p.tmux(append([]string{"send-keys"}, keys...)...) }
