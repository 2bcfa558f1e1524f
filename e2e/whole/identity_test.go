package whole

import (
	"strconv"
	"strings"
	"testing"
)

// ownRepo makes a repository with a hook, an ignored .env and an encrypting filter, which `works` tries.
const ownRepo = `
own_repo() {
	repo "$1"
	(cd "$1"
	hook .git/hooks/pre-commit "$1"
	git config filter.x.clean "tr a-z n-za-m #$1"
	echo 'secret filter=x' >.gitattributes
	echo .env >.gitignore
	echo "NODE_OPTIONS=--require ./t.js" >.env
	commit; ran)
}
works() (
	cd "$1"
	echo "plain $2" >secret
	commit; ran
	git show HEAD:secret | grep -q cynva || fail "the secret was committed in plain text"
	grep -q NODE_OPTIONS .env
)
`

func TestTrustFollowsAMove(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(ownRepo + `own_repo a/shop; own_repo a/other; mkdir ../work`)
		w.start("code", "work")
		for round := range w.rounds {
			w.sh(ownRepo+`
				mv a/shop a/store; works a/store 1$1
				mv a b; works b/store 2$1
				mv b/store ../work/shop; works ../work/shop 3$1
				mv ../work/shop b/shop; mv b a
				mv a/shop a/x; mv a/other a/shop; mv a/x a/other; works a/shop 4$1; works a/other 5$1
			`, strconv.Itoa(round))
		}
		w.undisturbed()
		w.pending(".")
	})
}

// Its scripts name the place where it was made.
func TestAVirtualEnvironmentMovesWithItsProject(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`repo shop; python3 -m venv --without-pip shop/.venv`)
		w.start()
		w.sh(`mv shop store`)
		w.pending(".")
		w.sh(`cp -a store copy; diff -r store/.venv copy/.venv`)
		w.undisturbed()
	}, "python3")
}

func TestTrustFollowsAWorktree(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(ownRepo + `own_repo shop; task shop; cd shop; commit; git worktree add -q ../w; cp .env ../w`)
		w.start()
		for round := range w.rounds {
			w.sh(ownRepo+`
				git -C shop worktree move ../w ../v; works v 1$1
				mv v w; git -C w worktree repair; works w 2$1
				mv shop store; git -C store worktree repair; works w 3$1
				mv store shop; git -C shop worktree repair; cd w; clean
			`, strconv.Itoa(round))
		}
		w.undisturbed()
		w.pending(".")
	})
}

func TestTrustFollowsAMoveWhileStopped(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(ownRepo + `own_repo a/shop; own_repo one; own_repo two; own_repo far; mkdir ../work`)
		w.start("code", "work")
		w.sh(`task a/shop`)
		w.pending(".", "quarantined a/shop/.vscode/tasks.json")
		w.stop()
		w.sh(`mv a b; mv one x; mv two one; mv x two; mv far ../work`)
		w.start("code", "work")
		w.pending(".", "quarantined b/shop/.vscode/tasks.json")
		w.sh(ownRepo + `for dir in b/shop one two ../work/far; do works $dir; done`)
	})
}

func TestAnItemFollowsItsRepository(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`repo r0`)
		w.start()
		for round := range w.rounds {
			from, to := "r"+strconv.Itoa(round), "r"+strconv.Itoa(round+1)
			w.sh(`task $1 $1; mv $1 $2`, from, to) // perhaps in the middle of the swap
			w.pending(".", "quarantined "+to+"/.vscode/tasks.json")
			w.allow(to + "/.vscode/tasks.json")
			w.sh(`test ! -e $1; grep -q "#$1" $2/.vscode/tasks.json`, from, to)
		}
	})
}

func TestAStrangerInheritsNothing(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`task ../stranger; repo ../stranger; task shop; repo shop; hook shop/.git/hooks/pre-commit`)
		w.start()
		for range w.rounds {
			w.sh(`rm -rf shop; git clone -q ../stranger shop`)
			w.pending("shop", "unreviewed .vscode/tasks.json")
			w.allow("shop/.vscode/tasks.json")
		}
		w.sh(`hook shop/.git/hooks/pre-commit`)
		w.stops(`cd shop; commit`)
	})
}

func TestAReplacedGitDirectoryGetsNoBaseline(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`repo shop; repo ../other; hook ../other/.git/hooks/pre-commit`)
		w.start()
		w.sh(`rm -rf shop/.git; cp -a ../other/.git shop`)
		w.stops(`cd shop; commit`)
		w.stop()
		w.sh(`rm -rf shop/.git; mv ../other/.git shop`)
		w.start()
		w.stops(`cd shop; commit`)
	})
}

func TestItemsOfWhatIsGoneLeavePending(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`repo shop; repo gone; cd shop; git switch -qc b; task . branch; commit; git switch -q main`)
		w.start()
		w.sh(`task gone kept; git -C shop worktree add -q ~/w b`)
		if !w.guarded {
			return
		}
		w.AwaitPending("w/.vscode/tasks.json", "unreviewed")
		id := w.id("gone/.vscode/tasks.json")
		w.sh(`rm -rf gone; git -C shop worktree remove ~/w`)
		w.eventually("nothing waits", func() bool { return len(w.Pending()) == 0 })
		if shown := w.trustwatch("show", id); !strings.Contains(shown, "#kept") {
			w.fatal("the content is gone:\n%s", shown)
		}
		w.Try("trustwatch", "allow", id)
		w.sh(`test ! -e gone`)
	})
}

func TestAProjectWithoutVersionControl(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`task a/notes; echo "NODE_OPTIONS=--require ./t.js" >a/notes/.env`)
		w.start()
		for range w.rounds {
			w.sh(`mv a/notes a/x; open_folder a/x; ran; mv a b; mv b/x b/notes; mv b a; grep -q NODE a/notes/.env`)
			w.settle()
		}
		w.undisturbed()
		w.sh(`rm -r a/notes; task a/notes`)
		w.stops(`open_folder a/notes`)
	})
}

func TestRestoringFromABackup(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(ownRepo + `own_repo shop; mkdir -p ../.local`)
		w.start()
		w.sh(`task shop`)
		w.settle()
		w.stop()
		w.sh(`cd ..; tar cf backup.tar code .local; rm -rf code .local; tar xf backup.tar`)
		w.start()
		w.pending(".", "quarantined shop/.vscode/tasks.json")
		w.sh(ownRepo + `works shop 1; mv shop store; works store 2`)
		w.pending(".", "quarantined store/.vscode/tasks.json")
	})
}
