// Package testbus gives a test a session bus of its own, on which nothing starts on demand.
package testbus

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/godbus/dbus/v5"

	"trustwatch/e2e/testenv"
)

const configuration = `<busconfig>
  <type>session</type>
  <listen>%s</listen>
  <auth>EXTERNAL</auth>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
  <policy context="default"><allow user="%d"/></policy>
</busconfig>`

// Bus is a running dbus-daemon.
type Bus struct {
	Address string
	Process *os.Process
}

// Start runs a bus until the test ends.
func Start(t testing.TB) Bus {
	t.Helper()
	dir := testenv.TempDir(t)
	address, file := "unix:path="+filepath.Join(dir, "bus"), filepath.Join(dir, "bus.conf")
	if err := os.WriteFile(file, fmt.Appendf(nil, configuration, address, testenv.Nobody), 0o600); err != nil {
		t.Fatal(err)
	}
	// Under root, the test's commands join as nobody.
	if err := os.Chmod(dir, 0o711); err != nil {
		t.Fatal(err)
	}
	daemon := exec.Command(testenv.Program(t, "dbus-daemon"), "--nofork", "--print-address", "--config-file", file)
	announcement, err := daemon.StdoutPipe()
	if err == nil {
		err = daemon.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	})
	if _, err := bufio.NewReader(announcement).ReadString('\n'); err != nil {
		t.Fatalf("dbus-daemon did not start: %v", err)
	}
	return Bus{Address: address, Process: daemon.Process}
}

// Connect joins the bus until the test ends.
func (b Bus) Connect(t testing.TB) *dbus.Conn {
	t.Helper()
	conn, err := dbus.Connect(b.Address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}
