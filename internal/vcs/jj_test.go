package vcs

import (
	"os/exec"
	"testing"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs/evidence"
)

// jjHistory leaves the working copy on main at `v 2 2`, after `v 1 1`. The bookmark side has `v 3 1`.
const jjHistory = `
v 1 1; text 7 7 > other; jj bookmark create one; jj new
v 3 1; jj bookmark create side; jj new one
v 2 2; jj bookmark create main; jj new one; jj new main
`

const jjOrigin = "git init -qb main ../origin; cd ../origin; v 1 1; git add -A; git commit -qm1"

var jjOperations = map[string]operation{
	"new":             {script: "jj new one", undo: "jj new main"},
	"edit":            {script: "jj edit side"},
	"restore":         {script: "jj restore --from one"},
	"rebase":          {setUp: "jj new one; v 1 4", script: "jj rebase -r @ -d side"},
	"conflict":        {script: "jj new main side; grep -q '<<<' $F"},
	"sparse":          {setUp: "jj sparse set --clear", script: "jj sparse reset"},
	"packed":          {setUp: "jj util gc", script: "jj new one"},
	"workspace add":   {in: "../linked", script: "jj -R ../main workspace add ."},
	"clone":           {setUp: jjOrigin, in: "../clone", script: "jj git clone --no-colocate ../origin ."},
	"colocated clone": {setUp: jjOrigin, in: "../clone", script: "jj git clone --colocate ../origin ."},
}

func newJujutsuTree(t testing.TB, option string) tree {
	t.Helper()
	bin := newestGit(t)
	if _, err := exec.LookPath(bin + "/jj"); err != nil {
		testenv.Program(t, "jj")
	}
	w := newTree(t, Jujutsu, bin)
	w.run("jj git init " + option + jjHistory)
	return w
}

func TestJujutsuWrites(t *testing.T) {
	for name, o := range jjOperations {
		t.Run(name, func(t *testing.T) { o.check(newJujutsuTree(t, "--no-colocate"), racyRounds) })
	}
	for _, name := range []string{"new", "conflict", "workspace add"} {
		t.Run("colocated "+name, func(t *testing.T) { jjOperations[name].check(newJujutsuTree(t, "--colocate"), 2) })
	}
}

func TestJujutsuForgeries(t *testing.T) { checkForgeries(newJujutsuTree(t, "--no-colocate")) }

func TestJujutsuSnapshotIsNoCheckout(t *testing.T) {
	w := newJujutsuTree(t, "--no-colocate")
	w.run("echo more >> other; jj status")
	w.expect(Yes, "a checked-out file after a snapshot of another")
	w.plant("v 9 9")
	w.run("jj status")
	w.expectEvenIfSeenBusy(No, "after a snapshot")
	w.plant("cp -p $F ../original; v 9 9; touch -r ../original $F")
	w.expect(No, "written again with the time that the snapshot saw")
	testenv.Eventually(t, "the repository is too old to pass for a fresh copy", func() bool {
		created, _ := safefs.Lstat(w.dir + "/.jj/working_copy/type")
		return int64(created.Age()) > evidence.Moment
	})
	w.plant("v 8 8; touch -t 202001010000 $F")
	w.run("jj status")
	w.expect(No, "dated back, as the files of a copy are")
}

func TestJujutsuLockExcusesNoNewContent(t *testing.T) {
	w := newJujutsuTree(t, "--no-colocate")
	w.plant("touch .jj/working_copy/working_copy.lock; v 9 '<<<<<<<'")
	w.expect(No, "new content")
	w.plant("v 1 1")
	w.expect(Maybe, "stored content")
}

func TestJujutsuCopiesAndWorkspaces(t *testing.T) {
	w := newJujutsuTree(t, "--no-colocate")
	checkCopies(w)
	w.run("jj workspace add ../linked; cp -r ../linked ../stranger")
	checkLinked(w, w.at("../linked"))
	if _, linked := w.at("../stranger").open().Main(); linked {
		t.Error("a workspace that the repository does not list counts as linked")
	}
}
