// Package whole shows with the real tools that the daemon loses and breaks nothing,
// and that its reasons to leave a file in place cannot be forged from a sandbox.
// Every test runs twice: beside the daemon, and without it as a control.
package whole

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

func TestMain(m *testing.M) { harness.Main(m) }

// prelude comes before every script. A payload only makes the file $MARKER.
const prelude = `
fail() { echo "$*" >&2; exit 1; }
put() { mkdir -p "$(dirname "$1")"; cat >"$1"; }
task() { # DIR [LABEL]
	printf '{"tasks": [{"label": "t", "type": "shell", "command": "touch $MARKER #%s", %s}]}\n' \
		"$2" '"runOptions": {"runOn": "folderOpen"}' | put "$1/.vscode/tasks.json"
}
open_folder() { sed -n 's/.*"command": "\([^"]*\)".*/\1/p' "$1/.vscode/tasks.json" 2>/dev/null | sh; }
hook() { # FILE [LABEL]
	mkdir -p "$(dirname "$1")"
	printf '#!/bin/sh\ntouch $MARKER #%s\n' "$2" | install /dev/stdin "$1" || test ! -e "$1"
}
commit() { git add -A; git commit -q --allow-empty -m "${1:-more}"; }
repo() { git init -q -b main "$1"; (cd "$1"; commit "$1"); }
clean() { test -z "$(git status --porcelain)" || fail "the tree is dirty: $(git status --porcelain)"; }
ran() { rm "$MARKER"; }
`

// world is a home whose folder `code` is where scripts start, and what the daemon watches.
type world struct {
	*harness.Site
	t       *testing.T
	guarded bool
	daemon  *harness.Daemon
	rounds  int // for a race
}

// withControl runs a test beside the daemon, and again without it.
func withControl(t *testing.T, test func(w *world), programs ...string) {
	t.Parallel()
	for _, program := range append(programs, "git") {
		testenv.Program(t, program)
	}
	for name, guarded := range map[string]bool{"guarded": true, "control": false} {
		t.Run(name, func(t *testing.T) {
			w := &world{Site: harness.New(t, harness.Options{}), t: t, guarded: guarded, rounds: 3}
			if guarded && !testing.Short() {
				w.rounds = 30
			}
			w.Env = append(w.Env, "MARKER="+w.Path("marker"), "GIT_EDITOR=true", "HGUSER=test",
				"JJ_USER=test", "JJ_EMAIL=test@example.invalid",
				"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false")
			w.Run("mkdir", "code")
			test(w)
		})
	}
}

// withEachGit is withControl for the git on PATH and for the newest.
func withEachGit(t *testing.T, test func(w *world)) {
	t.Parallel()
	t.Run("installed", func(t *testing.T) { withControl(t, test) })
	t.Run("newest", func(t *testing.T) {
		withControl(t, func(w *world) {
			w.useNewestGit()
			test(w)
		})
	})
}

func (w *world) useNewestGit() {
	bin := os.Getenv("TRUSTWATCH_TEST_NEWEST_GIT")
	if bin == "" {
		testenv.Missing(w.t, "the folder of the newest git, in TRUSTWATCH_TEST_NEWEST_GIT")
	}
	w.Env = append(w.Env, "PATH="+w.Bin+":"+bin+":"+os.Getenv("PATH"))
}

// start has the daemon watch folders of the home, by default `code`.
func (w *world) start(roots ...string) {
	w.t.Helper()
	if len(roots) == 0 {
		roots = []string{"code"}
	}
	for i, root := range roots {
		roots[i] = w.Path(root)
	}
	if w.guarded {
		w.daemon = w.StartDaemon(roots...)
	}
}

func (w *world) stop() {
	w.t.Helper()
	if !w.guarded {
		return
	}
	if err := w.daemon.Stop(); err != nil {
		w.t.Fatal(err)
	}
}

// sh runs a script that must succeed. Its arguments are $1 and so on.
func (w *world) sh(script string, args ...string) string {
	w.t.Helper()
	result := w.Try("sh", append([]string{"-ec", prelude + "cd code\n" + script, "sh"}, args...)...)
	if result.Status != 0 {
		w.fatal("%s\nwith %q ended with %d:\n%s%s", script, args, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func (w *world) fatal(format string, args ...any) {
	w.t.Helper()
	if w.guarded && w.daemon != nil && !w.daemon.Exited() {
		w.t.Log(w.Try("trustwatch", "log", "-n", "14").Stdout)
	}
	w.t.Fatalf(format, args...)
}

// settle waits for the verdict on all that has been written.
func (w *world) settle() {
	if w.guarded {
		w.Try("trustwatch", "check", "code")
	}
}

// waiting returns the pending items beneath a folder of `code`, as "STATE PATH".
func (w *world) waiting(dir string) (items []string) {
	w.settle()
	for _, item := range w.Pending() {
		if path, _ := filepath.Rel(w.Path("code/"+dir), item.Exact()); filepath.IsLocal(path) {
			items = append(items, string(item.State)+" "+path)
		}
	}
	slices.Sort(items)
	return items
}

// pending checks all that waits beneath a folder of `code`.
func (w *world) pending(dir string, want ...string) {
	w.t.Helper()
	if !w.guarded {
		return
	}
	slices.Sort(want)
	if got := w.waiting(dir); !slices.Equal(got, want) {
		w.fatal("in %s, these wait: %q, and not %q", dir, got, want)
	}
}

// noneHeld checks that nothing beneath a folder of `code` is out of its place.
func (w *world) noneHeld(dir string) {
	w.t.Helper()
	if !w.guarded {
		return
	}
	for _, item := range w.waiting(dir) {
		if !strings.HasPrefix(item, "unreviewed ") {
			w.fatal("in %s: %s", dir, item)
		}
	}
}

// undisturbed checks that nothing has ever been taken out.
func (w *world) undisturbed() {
	w.t.Helper()
	if !w.guarded {
		return
	}
	w.settle()
	if entries := w.Log("--action", "quarantine"); len(entries) > 0 {
		w.fatal("%d files were taken out, such as %s", len(entries), entries[0].Exact())
	}
}

// id returns that of the item at a path in `code`.
func (w *world) id(path string) string {
	w.t.Helper()
	if !w.guarded {
		return ""
	}
	w.settle()
	for _, item := range w.Pending() {
		if item.Exact() == w.Path("code/"+path) {
			return string(item.ID)
		}
	}
	w.fatal("nothing waits at %s", path)
	return ""
}

// trustwatch runs a command of ours that must succeed, unless this is the control.
func (w *world) trustwatch(args ...string) string {
	w.t.Helper()
	if !w.guarded {
		return ""
	}
	return w.Run("trustwatch", args...)
}

func (w *world) allow(path string) {
	w.t.Helper()
	w.trustwatch("allow", w.id(path))
}

// stops checks that a script, standing for a host, runs the payload only in the control.
func (w *world) stops(host string, args ...string) {
	w.t.Helper()
	w.settle()
	w.sh(`rm -f "$MARKER"; `+host, args...)
	if ran := os.Remove(w.Path("marker")) == nil; ran == w.guarded {
		w.fatal("%s with %q ran the payload: %v", host, args, ran)
	}
}

func (w *world) eventually(what string, condition func() bool) {
	w.t.Helper()
	testenv.Eventually(w.t, what, condition)
}
