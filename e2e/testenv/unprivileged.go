package testenv

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Nobody is the uid and gid that tests take when they are started as root.
// Root ignores file modes, which would hide faults.
const Nobody = 65534

// IsRoot reports whether the test runs as root.
func IsRoot() bool { return os.Geteuid() == 0 }

// Main runs a package's tests without privileges: as root, it runs the test
// binary again as Nobody, with these variables added. Call it from TestMain.
// Name the project's files by relative paths, since Nobody may be unable to
// enter the folders above it.
func Main(m *testing.M, env ...string) {
	runMain(m, func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, env...) })
}

// MainWithMounts is Main for a package whose tests mount file systems.
func MainWithMounts(m *testing.M) { runMain(m, keepMounting) }

func runMain(m *testing.M, prepare func(*exec.Cmd)) {
	flag.Parse()
	// The fuzzer writes to the Go tool's cache and to testdata.
	if !IsRoot() || flagValue("test.fuzz") != "" {
		os.Exit(m.Run())
	}
	err := runAsNobody(func(cmd *exec.Cmd) error {
		cmd.Args = slices.Concat(cmd.Args[:1], os.Args[1:], cmd.Args[1:])
		prepare(cmd)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		return cmd.Run()
	}, flagValue("test.coverprofile"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "running the tests as nobody:", err)
		os.Exit(1)
	}
}

// Rerun runs the calling test again as Nobody, with these variables added, and
// reports the result as its own. It is for packages whose other tests need root.
func Rerun(t *testing.T, env ...string) {
	t.Helper()
	// This is how `go test` learns that a cached result depends on the test's files.
	_ = filepath.Walk(".", func(string, fs.FileInfo, error) error { return nil })
	err := runAsNobody(func(cmd *exec.Cmd) error {
		cmd.Args = append(cmd.Args, "-test.run="+onlyThisTest(t), fmt.Sprint("-test.v=", testing.Verbose()))
		for _, name := range []string{"test.skip", "test.short", "test.parallel", "test.timeout"} {
			cmd.Args = append(cmd.Args, "-"+name+"="+flagValue(name))
		}
		cmd.Env = append(cmd.Env, env...)
		cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
		return cmd.Run()
	}, "")
	if err != nil {
		t.Fatalf("running the test as nobody: %v", err)
	}
}

func flagValue(name string) string { return flag.Lookup(name).Value.String() }

// onlyThisTest narrows -test.run to one test, and keeps its choice of subtests.
func onlyThisTest(t *testing.T) string {
	var levels []string
	for name := range strings.SplitSeq(t.Name(), "/") {
		levels = append(levels, "^"+regexp.QuoteMeta(name)+"$")
	}
	if chosen := strings.Split(flagValue("test.run"), "/"); len(chosen) > len(levels) {
		levels = append(levels, chosen[len(levels):]...)
	}
	return strings.Join(levels, "/")
}

// runAsNobody prepares a copy of the test binary for run. The Go tool's own
// folder is closed to other users, so the copy's flags keep it from writing there.
func runAsNobody(run func(*exec.Cmd) error, coverProfile string) error {
	home, err := os.MkdirTemp("", "tw")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program := filepath.Join(home, filepath.Base(self))
	if err := errors.Join(copyFile(self, program), os.Chmod(home, 0o755), os.Chown(home, Nobody, Nobody)); err != nil {
		return err
	}
	cmd := exec.Command(program, "-test.testlogfile=", "-test.gocoverdir=")
	cmd.Env = append(os.Environ(), "HOME="+home, "USER=nobody", "LOGNAME=nobody")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: Nobody, Gid: Nobody}}
	if coverProfile == "" {
		return run(cmd)
	}
	written := filepath.Join(home, "cover.out")
	cmd.Args = append(cmd.Args, "-test.coverprofile="+written)
	err = run(cmd)
	return errors.Join(err, copyFile(written, coverProfile))
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// A child forked while the file is open would make running it fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(to, content, info.Mode())
}
