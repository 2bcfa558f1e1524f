package whole

import (
	"strconv"
	"testing"
)

// copiers each copy shop, whose metadata is in $2, to $1.
var copiers = []string{
	`cp -r shop $1`,
	`cp -a shop $1`,
	`rsync -a shop/ $1`,
	`mkdir $1; cp -a shop/$2 $1; rsync -a --exclude /$2 shop/ $1`,
	`rsync -a --exclude /$2 shop/ $1; cp -r shop/$2 $1`,
}

const project = `task shop; task shop/web web; hook shop/.husky/pre-commit; `

func copyAndCommit(w *world, metadata, commit string) {
	w.start()
	for round := range max(w.rounds, len(copiers)) {
		name := "copy" + strconv.Itoa(round)
		w.sh(copiers[round%len(copiers)]+"; cd $1; "+commit, name, metadata)
		w.noneHeld(name)
		w.sh(`diff -r -x .git -x .jj -x .hg shop $1; rm -rf $1`, name)
	}
}

func TestACopyEndsUpWhole(t *testing.T) {
	t.Parallel()
	t.Run("git", func(t *testing.T) {
		withControl(t, func(w *world) {
			w.sh(project + ownRepo + `own_repo shop`)
			copyAndCommit(w, ".git", ownRepo+`works .; test "$(git diff --name-only HEAD~)" = secret; rm secret`)
		})
	})
	t.Run("jj", func(t *testing.T) {
		withControl(t, func(w *world) {
			w.sh(project + `cd shop; jj git init --no-colocate; jj commit -m first`)
			copyAndCommit(w, ".jj", `test -z "$(jj diff --summary)"`)
		}, "jj")
	})
	t.Run("hg", func(t *testing.T) {
		withControl(t, func(w *world) {
			w.sh(project + `cd shop; hg init; hg commit -qAm first`)
			copyAndCommit(w, ".hg", `test -z "$(hg status)"`)
		}, "hg")
	})
}

func TestACopyWhoseMetadataComesLateIsMended(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(project + ownRepo + `own_repo shop`)
		w.start()
		w.sh(`rsync -a --exclude /.git shop/ copy`)
		w.stops(`open_folder copy`)
		w.sh(`cp -a shop/.git copy`)
		w.noneHeld("copy")
		w.sh(ownRepo + `diff -r -x .git shop copy; works copy`)
	})
}

func TestAStrangersArchiveIsNoCopy(t *testing.T) {
	withControl(t, func(w *world) {
		// It has the very hook that a watched repository has.
		w.sh(`repo shop; hook shop/.git/hooks/pre-commit
			cd ..; repo theirs; hook theirs/.git/hooks/pre-commit; task theirs; tar cf theirs.tar theirs`)
		w.start()
		w.sh(`tar xf ../theirs.tar`)
		w.stops(`open_folder theirs`)
		w.stops(`cd theirs; commit`)
	})
}
