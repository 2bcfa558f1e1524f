package desktop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/e2e/testenv/testbus"
)

// background runs a command until the test ends, and returns a reader of its output.
func background(t *testing.T, cmd *exec.Cmd) (output func() string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	return func() string {
		content, _ := os.ReadFile(log.Name())
		return string(content)
	}
}

func startBus(t *testing.T, site *harness.Site) testbus.Bus {
	bus := testbus.Start(t)
	site.Env = append(site.Env, "DBUS_SESSION_BUS_ADDRESS="+bus.Address)
	return bus
}

// startDisplay runs an X server on a free display, and points the site at it.
func startDisplay(t *testing.T, site *harness.Site) {
	numberFile, err := os.Create(site.Path(".run/display"))
	if err != nil {
		t.Fatal(err)
	}
	defer numberFile.Close()
	xvfb := exec.Command(testenv.Program(t, "Xvfb"), "-displayfd", "3", "-screen", "0", "1024x600x24", "-nolisten",
		"tcp", "-noreset")
	xvfb.ExtraFiles = []*os.File{numberFile}
	background(t, xvfb)
	number := func() string { return contentOf(site, ".run/display") }
	awaitText(t, number, "\n")
	site.Env = append(site.Env, "DISPLAY=:"+strings.TrimSpace(number()))
}

// dunst is a real notification server with its stock mouse buttons.
type dunst struct {
	t       *testing.T
	site    *harness.Site
	printed func() string // every notification that it was given
}

func startDunst(t *testing.T, site *harness.Site) dunst {
	testenv.Program(t, "xdotool")
	site.Write("dunstrc", "[global]\nmarkup = full\n", 0o644)
	d := dunst{t, site, background(t, site.Command(testenv.Program(t, "dunst"), "-print", "-config", site.Path("dunstrc")))}
	awaitText(t, func() string {
		return site.Run("dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/",
			"org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.Notifications")
	}, "true")
	return d
}

func (d dunst) awaitDisplayed(count string) {
	d.t.Helper()
	awaitText(d.t, func() string { return d.site.Run("dunstctl", "count", "displayed") }, count+"\n")
}

func (d dunst) middleClick() {
	d.site.Run("xdotool", "search", "--sync", "--onlyvisible", "--class", "Dunst", "mousemove", "--window", "%1", "40",
		"20", "click", "2")
}

// useRecordingTerminal configures a terminal that only writes down its command.
func useRecordingTerminal(site *harness.Site) (commands func() string) {
	site.Write("terminal", "#!/bin/sh\necho \"$*\" >>\"$HOME/opened\"\n", 0o755)
	site.Write(configFile, "terminal: ["+site.Path("terminal")+", --]\n", 0o644)
	return func() string { return contentOf(site, "opened") }
}
