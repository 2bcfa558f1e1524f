package vcs

import (
	"testing"

	"trustwatch/e2e/testenv"
)

// hgHistory leaves the work tree at revision 2, `v 2 2`. Revision 0 has `v 1 1`, and its other child `v 3 1`.
const hgHistory = `
v 1 1; text 7 7 > other; hg commit -qAm1
v 3 1; hg commit -m3; hg update -q 0
v 2 2; hg commit -qm2
`

const (
	hgV2    = "--config format.use-dirstate-v2=1 --config storage.dirstate-v2.slow-path=allow"
	hgAllow = "; printf '[storage]\\ndirstate-v2.slow-path=allow\\n[extensions]\\nshare=\\n' > .hg/hgrc"
)

var hgOperations = map[string]operation{
	"update":        {script: "hg update 0", undo: "hg update 2"},
	"update, dirty": {setUp: "hg update -q 0; v 1 4", script: "hg update 1"},
	"merge":         {setUp: "hg update -q 0; v 1 4; hg commit -qm4", script: "hg merge 1"},
	"conflict":      {script: "! hg merge 1; grep -q '<<<' $F"},
	"revert":        {script: "hg revert -C -r 0 $F"},
	"import":        {setUp: "hg export 1 > ../p; hg update -q 0", script: "hg import ../p"},
	"unshelve":      {setUp: "v 2 4; hg shelve; v 8 2; hg commit -m8", script: "hg unshelve"},
	"renamed":       {setUp: "hg rm $F; hg commit -m gone; hg mv other $F; hg commit -m mv; hg up 0", script: "hg up tip"},
	"clone":         {in: "../clone", script: "hg clone --config storage.dirstate-v2.slow-path=allow ../main ."},
	"share":         {in: "../linked", script: "hg share --config extensions.share= " + hgV2 + " ../main ."},
}

// withEachDirstate hands out copies of one repository, since each run of hg is slow.
func withEachDirstate(t *testing.T, test func(t *testing.T, newRepo func(*testing.T) tree)) {
	testenv.Program(t, "hg")
	for name, options := range map[string]string{"v1": "--config format.revlog-compression=zlib", "v2": hgV2} {
		t.Run(name, func(t *testing.T) {
			original := newTree(t, Mercurial, "")
			original.run("hg init " + options + hgAllow + hgHistory)
			test(t, func(t *testing.T) tree {
				w := newTree(t, Mercurial, "")
				w.run("cp -a '" + original.dir + "/.' .")
				return w
			})
		})
	}
}

func TestMercurial(t *testing.T) {
	withEachDirstate(t, func(t *testing.T, newRepo func(*testing.T) tree) {
		for name, o := range hgOperations {
			// hg is slow enough for every step to be seen in a few rounds.
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				o.check(newRepo(t), 3)
			})
		}
		t.Run("forgeries", func(t *testing.T) { checkForgeries(newRepo(t)) })
		t.Run("copies and shares", func(t *testing.T) {
			w := newRepo(t)
			checkCopies(w)
			w.run("hg share " + hgV2 + " . ../linked")
			checkLinked(w, w.at("../linked"))
		})
		t.Run("lock of a commit", func(t *testing.T) {
			w := newRepo(t)
			w.holding(`echo >> other; hg commit -m x --config hooks.precommit='touch ../held; cat; false' other`)
			w.plant("v 9 9")
			if !w.open().Busy() {
				t.Fatal("hg does not hold its lock")
			}
			w.expect(No, "under the lock")
		})
		t.Run("lines that no shelf has", func(t *testing.T) {
			w := newRepo(t)
			w.run("v 2 4; hg shelve")
			w.plant("v 9 4")
			w.expectEvenIfSeenBusy(No, "beside a shelf")
		})
	})
}
