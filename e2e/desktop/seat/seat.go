// Package seat gives a test's site what a person sits at: a display, a session
// bus, a notification server and a terminal, all real and all its own.
package seat

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/e2e/testenv/testbus"
)

// AwaitText waits until what read returns holds every one of the texts, and returns
// that. It asks ever more slowly, since read may start a program or press a key.
func AwaitText(t *testing.T, read func() string, texts ...string) string {
	t.Helper()
	const patience, slowest = time.Minute, 500 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := 5 * time.Millisecond; ; pause = min(pause*3/2, slowest) {
		last := read()
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(last, text) }) {
			return last
		}
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %q appears; last seen:\n%s", texts, last)
		}
		time.Sleep(pause)
	}
}

// Background runs a command until the test ends, and returns a reader of its output.
func Background(t *testing.T, cmd *exec.Cmd) (output func() string) {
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
	return reader(log.Name())
}

// reader returns what a file holds at the time, which is nothing before it is there.
func reader(path string) func() string {
	return func() string {
		content, _ := os.ReadFile(path)
		return string(content)
	}
}

// StartBus runs a session bus, and points the site at it.
func StartBus(t *testing.T, site *harness.Site) testbus.Bus {
	bus := testbus.Start(t)
	site.Env = append(site.Env, "DBUS_SESSION_BUS_ADDRESS="+bus.Address)
	return bus
}

// StartDisplay runs an X server on a free display, and points the site at it.
func StartDisplay(t *testing.T, site *harness.Site) {
	numberFile, err := os.Create(site.Path(".run/display"))
	if err != nil {
		t.Fatal(err)
	}
	defer numberFile.Close()
	xvfb := exec.Command(testenv.Program(t, "Xvfb"), "-displayfd", "3", "-screen", "0", "1024x600x24", "-nolisten",
		"tcp", "-noreset")
	xvfb.ExtraFiles = []*os.File{numberFile}
	Background(t, xvfb)
	number := AwaitText(t, reader(numberFile.Name()), "\n")
	site.Env = append(site.Env, "DISPLAY=:"+strings.TrimSpace(number))
}
