package desktop

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

// debVariable names a package from packaging/build to test in place of the source.
const debVariable = "TRUSTWATCH_TEST_DEB"

// bootUserManager makes the little that systemd --user needs of a booted system,
// in namespaces of its own. $1 is its cgroup, $2 its user and $3 systemd.
const bootUserManager = `set -e
echo $$ >"$1/cgroup.procs"
chown -R "$2" "$1"
exec unshare --mount --cgroup sh -ec '
	mount -t tmpfs tmpfs /run
	mkdir -p /run/systemd/system
	umount --lazy /sys/fs/cgroup
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
	exec setpriv --reuid "$1" --regid "$1" --clear-groups "$2" --user --log-target=console
' sh "$2" "$3"`

const nobody = "65534"

// session is a login of an unprivileged user under a real systemd --user.
type session struct {
	t       *testing.T
	site    *harness.Site
	manager *exec.Cmd
}

func logIn(t *testing.T, site *harness.Site) session {
	manager := exec.Command("sh", "-c", bootUserManager, "sh", newCgroup(t), nobody,
		testenv.Program(t, "/lib/systemd/systemd"))
	manager.Env = site.Env
	output := background(t, manager)
	awaitText(t, func() string {
		return fmt.Sprintf("%+v\n%s", site.Try("systemctl", "--user", "start", "default.target", "dbus.service"), output())
	}, "Status:0")
	return session{t, site, manager}
}

func (s session) logOut() {
	_ = s.manager.Process.Signal(syscall.SIGTERM)
	_, _ = s.manager.Process.Wait()
}

// trustwatch runs the command inside the session's namespace, where systemctl
// sees a booted system. It returns the output, followed by the exit status.
func (s session) trustwatch(args ...string) string {
	s.t.Helper()
	enter := []string{
		"--target", fmt.Sprint(s.manager.Process.Pid),
		"--mount",
		"--setuid", nobody,
		"--setgid", nobody,
		filepath.Join(s.site.Bin, "trustwatch"),
	}
	cmd := exec.Command("nsenter", append(enter, args...)...)
	cmd.Env = s.site.Env
	output, _ := cmd.CombinedOutput()
	return fmt.Sprintf("%s%v", output, cmd.ProcessState)
}

func (s session) property(unit, name string) string {
	return strings.TrimSpace(s.site.Run("systemctl", "--user", "show", "--value", "--property", name, unit))
}

func newCgroup(t *testing.T) string {
	if os.Geteuid() != 0 {
		testenv.Missing(t, "root, to make namespaces for a systemd --user")
	}
	mount, _ := exec.Command("findmnt", "--noheadings", "--first-only", "--types", "cgroup2", "--output", "TARGET").Output()
	membership, _ := os.ReadFile("/proc/self/cgroup")
	_, own, _ := strings.Cut(string(membership), "0::")
	if len(mount) == 0 {
		testenv.Missing(t, "a cgroup2 file system")
	}
	cgroup, err := os.MkdirTemp(filepath.Join(strings.TrimSpace(string(mount)), strings.TrimSpace(own)), "trustwatch-test-")
	if err != nil {
		testenv.Missing(t, "a cgroup of its own ("+err.Error()+")")
	}
	t.Cleanup(func() {
		_ = os.WriteFile(filepath.Join(cgroup, "cgroup.kill"), []byte("1"), 0)
		testenv.Eventually(t, "the cgroup is gone", func() bool { return removeCgroup(cgroup) })
	})
	return cgroup
}

func removeCgroup(cgroup string) bool {
	var groups []string
	_ = filepath.WalkDir(cgroup, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			groups = append(groups, path)
		}
		return nil
	})
	for _, group := range slices.Backward(groups) {
		_ = os.Remove(group)
	}
	return len(groups) == 0
}

func wantText(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Fatalf("no %q in:\n%s", text, output)
		}
	}
}

func TestTheUserServiceFromInstallToUninstall(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	if deb := os.Getenv(debVariable); deb != "" {
		if output, err := exec.Command("dpkg-deb", "--extract", deb, site.Path("package")).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		site.Bin = site.Path("package/usr/bin")
		site.Env = append(site.Env, "PATH=/usr/bin:/bin")
	}
	site.Write(configFile, "terminal: "+testenv.Program(t, "xterm")+"\n", 0o644)
	startDisplay(t, site)
	login := logIn(t, site)
	screen := startDunst(t, site)

	wantText(t, login.trustwatch("service", "install", site.Path("shop")), "trustwatchd.service", "Watching ~/shop",
		"exit status 0")
	if state := login.property("trustwatch-tray", "ActiveState"); state != "active" {
		t.Errorf("the tray is %s", state)
	}
	plantTask(site, "node setup.mjs")
	awaitText(t, screen.printed, "Quarantined a file in shop")
	screen.middleClick()
	site.Run("xdotool", "search", "--sync", "--name", "trustwatch review", "mousemove", "--window", "%1", "40", "40")
	awaitText(t, func() string { return site.Run("xdotool", "key", "a") + contentOf(site, tasksFile) }, "node setup.mjs")

	crashed := site.Status().PID
	_ = syscall.Kill(crashed, syscall.SIGKILL)
	site.Write(hookFile, "#!/bin/sh\nmake\n", 0o755)
	testenv.Eventually(t, "systemd has restarted the daemon", func() bool {
		return login.property("trustwatchd", "NRestarts") == "1" && login.property("trustwatchd", "ActiveState") == "active"
	})
	hook := site.AwaitPending(hookFile, model.Quarantined)
	wantText(t, login.trustwatch("doctor"), "trustwatchd runs, and starts at login", "was quarantined in",
		"dunst took a test notification")

	login.logOut()
	login = logIn(t, site)
	site.Run("trustwatch", "status", "--wait")
	wantText(t, login.trustwatch("service", "uninstall"), "Nothing is guarded now", hook.ID.Short(),
		"To get a file back", "exit status 0")
	if left := site.Run("find", ".config", "-name", "trustwatch*.service", "-o", "-name", "*.desktop"); left != "" {
		t.Errorf("left behind:\n%s", left)
	}
	site.StartDaemon()
	site.Run("trustwatch", "allow", hook.ID.Short())
	wantText(t, contentOf(site, hookFile), "make")
	wantText(t, login.trustwatch("service", "install"), "started by hand", "exit status 1")
}

func TestTheWatchdogRestartsOnlyAHungDaemon(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	site.Write(".config/systemd/user/trustwatchd.service.d/impatient.conf",
		"[Service]\nWatchdogSec=3\nWatchdogSignal=KILL\nRestartSec=0\n", 0o644)
	login := logIn(t, site)
	wantText(t, login.trustwatch("service", "install", "--no-tray", site.Path("shop")), "exit status 0")
	pid, signs := site.Status().PID, map[string]bool{}
	testenv.Eventually(t, "the daemon has outlived one period", func() bool {
		signs[login.property("trustwatchd", "WatchdogTimestampMonotonic")] = true
		return len(signs) > 5
	})
	if restarts := login.property("trustwatchd", "NRestarts"); restarts != "0" {
		t.Fatalf("a healthy daemon was restarted %s times", restarts)
	}
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	awaitText(t, func() string { return login.property("trustwatchd", "NRestarts") }, "1")
	site.Run("trustwatch", "status", "--wait")
	plantTask(site, "make")
}
