// Package testenv holds what the tests of every package share: a private home,
// outside programs, and waiting on a condition.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"trustwatch/internal/agent"
)

// InCI reports whether a test that cannot run must fail rather than skip.
func InCI() bool { return os.Getenv("CI") != "" }

// Missing ends a test that lacks something from outside the project: it skips
// on a user's machine and fails in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if InCI() {
		t.Fatalf("this test needs %s, and CI is set", what)
	}
	t.Skipf("this test needs %s", what)
}

// Program returns the path of an outside program, or ends the test as Missing does.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// TempDir is t.TempDir with links resolved, and short enough to hold a Unix socket.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "tw")
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { removeTree(dir) })
	return dir
}

// removeTree also removes the folders that a test has closed to itself.
func removeTree(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

// HomeEnv returns the variables that confine a program to the home directory given.
func HomeEnv(home string) map[string]string {
	env := map[string]string{
		"HOME":                     home,
		"XDG_CONFIG_HOME":          filepath.Join(home, ".config"),
		"XDG_STATE_HOME":           filepath.Join(home, ".local", "state"),
		"XDG_DATA_HOME":            filepath.Join(home, ".local", "share"),
		"XDG_CACHE_HOME":           filepath.Join(home, ".cache"),
		"XDG_RUNTIME_DIR":          filepath.Join(home, ".run"),
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(home, ".run", "bus"),
		"TRUSTWATCH_GATE_SOCKET":   filepath.Join(home, ".run", "gate.sock"),
		"GIT_CONFIG_NOSYSTEM":      "1",
		"GIT_AUTHOR_NAME":          "test",
		"GIT_AUTHOR_EMAIL":         "test@example.invalid",
		"GIT_COMMITTER_NAME":       "test",
		"GIT_COMMITTER_EMAIL":      "test@example.invalid",
	}
	for _, variable := range agent.LocationVariables() {
		if _, set := env[variable]; !set {
			env[variable] = ""
		}
	}
	return env
}

// Home gives the test's own process a temporary home, and returns it.
func Home(t testing.TB) string {
	t.Helper()
	home := TempDir(t)
	for name, value := range HomeEnv(home) {
		t.Setenv(name, value)
	}
	return home
}

// Eventually waits until the condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.After(60 * time.Second)
	poll := time.NewTicker(5 * time.Millisecond)
	defer poll.Stop()
	for !condition() {
		select {
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		case <-poll.C:
		}
	}
}
