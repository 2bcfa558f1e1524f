package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// Options choose how a test's programs are built and run.
type Options struct {
	Failpoints bool // build with the tag `failpoints`

	// If the test is root, its commands run as nobody, so that permissions bite.
	UID      uint32 // the uid and gid of a Site, instead of nobody
	KeepRoot bool   // run them as root after all
}

// Site is a temporary home in which the binaries and real tools run.
type Site struct {
	Home string
	Bin  string

	// Env is all that commands get. It starts without the test's own variables,
	// so an agent that runs the tests leaves no marker in it. Later entries win.
	Env []string

	t    testing.TB
	user *syscall.Credential
}

// New makes a site, which goes away with the test.
func New(t testing.TB, options Options) *Site {
	t.Helper()
	s := &Site{t: t, Bin: Binaries(t, options), Home: testenv.TempDir(t)}
	s.Env = append(environment(s.Home, s.Bin), "SHELL=/bin/sh") // nobody has no login shell
	s.must(os.Mkdir(s.Path(".run"), 0o700))
	if testenv.IsRoot() && !options.KeepRoot {
		id := cmp.Or(options.UID, testenv.Nobody)
		s.user = &syscall.Credential{Uid: id, Gid: id}
		s.Own(".")
	}
	return s
}

func environment(home, bin string) []string {
	env := []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}
	for name, value := range testenv.HomeEnv(home) {
		env = append(env, name+"="+value)
	}
	return env
}

func (s *Site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Path resolves a name against the home directory, as every method of Site does.
func (s *Site) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Home, name)
}

// Own gives a tree that the test made itself to the site's user.
func (s *Site) Own(name string) {
	s.t.Helper()
	if s.user != nil {
		s.must(filepath.WalkDir(s.Path(name), func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(path, int(s.user.Uid), int(s.user.Gid)))
		}))
	}
}

// Write writes a file as the site's user, making its directory if need be.
// The mode applies only if the file is new. SystemConfig stays root's.
func (s *Site) Write(name, content string, mode fs.FileMode) {
	s.t.Helper()
	path := s.Path(name)
	if s.user == nil || name == SystemConfig {
		s.must(writeFile(path, []byte(content), mode))
		return
	}
	source := filepath.Join(testenv.TempDir(s.t), "content")
	s.must(os.WriteFile(source, []byte(content), mode))
	s.Own(filepath.Dir(source))
	s.Run("mkdir", "-p", filepath.Dir(path))
	s.Run("cp", source, path)
}

func writeFile(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// A child forked while the file is open would make running it fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, mode)
}

// Command prepares a program, one of the project's if it has that name, to run in the home directory.
func (s *Site) Command(name string, args ...string) *exec.Cmd {
	if _, err := os.Stat(filepath.Join(s.Bin, name)); err == nil {
		name = filepath.Join(s.Bin, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = s.Home, s.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Try runs a program to its end, whatever its exit status.
func (s *Site) Try(name string, args ...string) Result {
	s.t.Helper()
	result, err := capture(s.Command(name, args...))
	s.must(err)
	return result
}

func capture(cmd *exec.Cmd) (Result, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = nil
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}, err
}

// Run runs a program that must succeed, and returns its standard output.
func (s *Site) Run(name string, args ...string) string {
	s.t.Helper()
	result := s.Try(name, args...)
	if result.Status != 0 {
		command := name + " " + strings.Join(args, " ")
		s.t.Fatalf("%s: exit status %d\n%s%s", command, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func repoCommands(dir string) [][]string {
	return [][]string{
		{"init", "--quiet", "--initial-branch=main", dir},
		{"-C", dir, "add", "--all"},
		{"-C", dir, "commit", "--quiet", "--allow-empty", "--message=first"},
	}
}

// Repo makes a directory a repository, with what it holds as the first commit, and returns its path.
func (s *Site) Repo(name string) string {
	s.t.Helper()
	testenv.Program(s.t, "git")
	for _, args := range repoCommands(s.Path(name)) {
		s.Run("git", args...)
	}
	return s.Path(name)
}

// Pending returns what `trustwatch pending` lists.
func (s *Site) Pending() []model.Item {
	s.t.Helper()
	items, err := decodeLines[model.Item](s.Run("trustwatch", "pending", "--json"))
	s.must(err)
	return items
}

// Log returns what `trustwatch log` prints with these flags.
func (s *Site) Log(flags ...string) []model.Entry {
	s.t.Helper()
	entries, err := decodeLines[model.Entry](s.Run("trustwatch", append([]string{"log", "--json"}, flags...)...))
	s.must(err)
	return entries
}

// Status returns what `trustwatch status` says, healthy or not.
func (s *Site) Status() (status api.Status) {
	s.t.Helper()
	result := s.Try("trustwatch", "status", "--json")
	if json.Unmarshal([]byte(result.Stdout), &status) != nil {
		s.t.Fatalf("trustwatch status: %s%s", result.Stdout, result.Stderr)
	}
	return status
}

// AwaitPending waits until a file is pending in a state, and returns its item.
func (s *Site) AwaitPending(name string, state model.State) (found model.Item) {
	s.t.Helper()
	testenv.Eventually(s.t, name+" is "+string(state), func() (ok bool) {
		found, ok = findItem(s.Pending(), s.Path(name), state)
		return ok
	})
	return found
}

func findItem(items []model.Item, path string, state model.State) (model.Item, bool) {
	for _, item := range items {
		if item.Exact() == path && item.State == state {
			return item, true
		}
	}
	return model.Item{}, false
}

func decodeLines[T any](text string) (values []T, err error) {
	for line := range strings.Lines(text) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// StartDaemon starts trustwatchd and waits until it has reconciled every
// workspace. If it still runs when the test ends it is stopped, and must end cleanly.
func (s *Site) StartDaemon(args ...string) *Daemon {
	s.t.Helper()
	daemon, err := launch(s.Command, s.Path(daemonLog), args)
	s.must(err)
	s.t.Cleanup(func() {
		if err := daemon.Stop(); err != nil {
			s.t.Error(err)
		} else if s.t.Failed() {
			s.t.Logf("the daemon's output:\n%s", daemon.Output())
		}
	})
	return daemon
}
