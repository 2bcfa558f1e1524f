package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"trustwatch/e2e/testenv"
)

// tree is a directory in which real git is run.
type tree struct {
	t   testing.TB
	dir string
}

func newTree(t testing.TB, initArgs ...string) tree {
	t.Helper()
	testenv.Program(t, "git")
	w := tree{t, filepath.Join(testenv.Home(t), "main")}
	w.write("seed", "seed\n")
	w.git(append([]string{"init", "-b", "main"}, initArgs...)...)
	w.commit()
	return w
}

func (w tree) at(rel string) tree { return tree{w.t, w.path(rel)} }

func (w tree) path(rel string) string { return filepath.Join(w.dir, rel) }

func (w tree) command(args ...string) *exec.Cmd {
	options := []string{"-c", "protocol.file.allow=always", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Dir = w.dir
	return cmd
}

func (w tree) git(args ...string) string {
	w.t.Helper()
	out, err := w.command(args...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (w tree) commit() {
	w.t.Helper()
	w.git("add", "-A")
	w.git("commit", "-m", "change")
}

func (w tree) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w tree) write(rel, content string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(rel)), 0o755))
	w.must(os.WriteFile(w.path(rel), []byte(content), 0o644))
}

func (w tree) open() *Repo {
	w.t.Helper()
	repo, err := Open(w.dir)
	w.must(err)
	return repo
}
