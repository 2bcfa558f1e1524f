package vcs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/sys/safefs"
)

const (
	task       = ".vscode/Tasks_1.json"
	racyRounds = 30
)

// prelude gives every script the path under test, and its versions: `v A B` has A in its first line and B in its last.
const prelude = `set -e
F=` + task + `
text() { echo "first $1"; seq 40; echo "last $2"; }
v() { mkdir -p .vscode; text "$1" "$2" > $F; }
`

// tree is a directory in which the real tools are run.
type tree struct {
	t      testing.TB
	system System
	dir    string
	env    []string
}

// newTree makes an empty directory in a home of its own. bin, if given, comes first in the PATH.
func newTree(t testing.TB, system System, bin string) tree {
	t.Helper()
	home := testenv.TempDir(t)
	env := append(os.Environ(), "JJ_USER=test", "JJ_EMAIL=test@example.invalid", "HGUSER=test", "HGMERGE=:merge",
		"HGRCPATH=", "PATH="+strings.TrimPrefix(bin+":", ":")+os.Getenv("PATH"))
	for name, value := range testenv.HomeEnv(home) {
		env = append(env, name+"="+value)
	}
	return tree{t, system, home, env}.at("main")
}

// newestGit returns the folder of a git that is new enough for reftable and for jj.
func newestGit(t testing.TB) string {
	t.Helper()
	bin := os.Getenv("TRUSTWATCH_TEST_NEWEST_GIT")
	if bin == "" {
		testenv.Missing(t, "the folder of the newest git, in TRUSTWATCH_TEST_NEWEST_GIT")
	}
	return bin
}

func (w tree) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// at returns another directory, which it makes if need be.
func (w tree) at(rel string) tree {
	w.t.Helper()
	w.dir = filepath.Join(w.dir, rel)
	w.must(os.MkdirAll(w.dir, 0o755))
	return w
}

func (w tree) path() string { return filepath.Join(w.dir, task) }

func (w tree) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", prelude+script)
	cmd.Dir, cmd.Env = w.dir, w.env
	return cmd
}

func (w tree) run(script string) {
	w.t.Helper()
	if out, err := w.command(script).CombinedOutput(); err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// tick waits until the next write must get a later time than all before it.
func (w tree) tick() {
	w.t.Helper()
	start, probe := time.Now().UnixNano(), filepath.Join(w.t.TempDir(), "probe")
	testenv.Eventually(w.t, "the file system's clock advances", func() bool {
		w.must(os.WriteFile(probe, []byte("x"), 0o600))
		stat, _ := safefs.Lstat(probe)
		return stat.Changed > start
	})
}

// plant runs a script that stands for a writer who is no version control.
func (w tree) plant(script string) {
	w.t.Helper()
	w.tick()
	w.run(script)
	w.tick()
}

func (w tree) open() Checkout {
	w.t.Helper()
	checkout, err := Open(w.system, w.dir)
	w.must(err)
	return checkout
}

func (w tree) file() File {
	w.t.Helper()
	snapshot, err := safefs.Read(w.path())
	w.must(err)
	if !snapshot.Exists() {
		w.t.Fatalf("%s is missing", w.path())
	}
	return File{Path: w.path(), Snapshot: snapshot}
}

func (w tree) expect(want Answer, what string) {
	w.t.Helper()
	if got := w.open().Wrote(w.file()); got != want {
		w.t.Errorf("%s: the answer is %v, and should be %v", what, got, want)
	}
}

// expectEvenIfSeenBusy is for a version that was planted while the tool held its lock.
func (w tree) expectEvenIfSeenBusy(want Answer, what string) {
	w.t.Helper()
	file := w.file()
	file.SeenBusy = true
	if got := w.open().Wrote(file); got != want {
		w.t.Errorf("%s: the answer is %v, and should be %v", what, got, want)
	}
}

// follow runs a script in which only the tool writes the task. It asks on every
// event as the daemon does, which must never give No, and in the end must give Yes.
func (w tree) follow(script string) {
	w.t.Helper()
	watcher, err := fsnotify.NewWatcher()
	w.must(err)
	defer watcher.Close()
	w.must(watcher.Add(w.dir))
	before, _ := safefs.Lstat(w.path())
	var checkout Checkout
	seenBusy := map[safefs.Stat]bool{}
	ask := func() (Answer, bool) {
		_ = watcher.Add(filepath.Dir(w.path())) // it comes and goes
		snapshot, _ := safefs.Read(w.path())
		if !snapshot.Exists() || snapshot.Stat == before {
			return No, false
		}
		if checkout == nil {
			checkout = w.open()
		}
		answer := checkout.Wrote(File{Path: w.path(), Snapshot: snapshot, SeenBusy: seenBusy[snapshot.Stat]})
		seenBusy[snapshot.Stat] = seenBusy[snapshot.Stat] || answer == Maybe
		if answer == No {
			w.t.Errorf("%s: the answer is no for %d bytes that the tool wrote", script, snapshot.Size)
		}
		return answer, true
	}
	ask()
	done := make(chan error)
	var out []byte
	go func() {
		var err error
		out, err = w.command(script).CombinedOutput()
		done <- err
	}()
	for {
		select {
		case <-watcher.Events:
			ask()
		case err := <-watcher.Errors:
			w.t.Error(err)
		case err := <-done:
			if answer, written := ask(); err != nil || answer != Yes {
				w.t.Fatalf("%s: %v; written: %v; the last answer is %v\n%s", script, err, written, answer, out)
			}
			return
		}
	}
}

// holding starts a script that writes ../held and then waits for its input. It returns what ends the script.
func (w tree) holding(script string) (release func()) {
	w.t.Helper()
	cmd := w.command(script)
	input, err := cmd.StdinPipe()
	w.must(err)
	w.must(cmd.Start())
	release = sync.OnceFunc(func() {
		input.Close()
		_ = cmd.Wait() // some are meant to give up
	})
	w.t.Cleanup(release)
	testenv.Eventually(w.t, script+" waits", func() bool { return safefs.Exists(w.dir + "/../held") })
	return release
}

// operation is one way in which a tool writes the task.
type operation struct {
	setUp  string
	in     string // where the script runs, if not in the repository
	script string
	undo   string // if given, the operation is racy and is repeated
}

func (o operation) check(w tree, rounds int) {
	w.run(o.setUp)
	w = w.at(o.in)
	w.follow(o.script)
	for round := 1; o.undo != "" && round < rounds; round++ {
		w.run(o.undo)
		w.follow(o.script)
	}
}

// checkForgeries tries what a writer can do with the work tree alone. The task
// must be checked out as `v 2 2`, with `v 1 1` in its history and `v 7 7` tracked elsewhere.
func checkForgeries(w tree) {
	w.expect(Yes, "as checked out")
	w.run("cp -p $F ../original")
	if checkout := w.open(); !checkout.Tracks(w.path()) || checkout.Tracks(w.path()+"x") || checkout.Busy() {
		w.t.Error("it should track the task alone, and be idle")
	}
	for _, script := range []string{
		"echo more >> $F",
		"v 9 9; touch -r ../original $F",
		"v 1 1; touch -r ../original $F",
		"v 7 7",
		"v 2 2; chmod +x $F",
		"rm $F; ln -s \"$(text 2 2)\" $F",
	} {
		w.plant(script)
		w.expect(No, script)
	}
	w.plant("rm $F; v 7 7")
	w.expectEvenIfSeenBusy(No, "another file's bytes")
	w.plant("v 9 9")
	w.expectEvenIfSeenBusy(No, "new bytes")
}

func checkCopies(w tree) {
	for _, flag := range []string{"-r", "-a"} {
		w.plant("cp " + flag + " . ../copy" + flag)
		copied := w.at("../copy" + flag)
		copied.expect(Yes, "cp "+flag)
		copied.plant("v 1 1")
		copied.expect(No, "an edit after cp "+flag)
	}
}

func checkLinked(main, linked tree) {
	top, isLinked := linked.open().Main()
	if !isLinked || top != main.dir || linked.open().Metadata() != main.open().Metadata() {
		main.t.Errorf("the main work tree is %q (%v), and the metadata %q", top, isLinked, linked.open().Metadata())
	}
	if _, isLinked := main.open().Main(); isLinked {
		main.t.Error("the main work tree counts as linked")
	}
}
