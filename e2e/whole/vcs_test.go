package whole

import (
	"strconv"
	"testing"
)

// repeat runs a script once a round, with the round as $1. Nothing may be taken out.
func repeat(w *world, script string) {
	w.t.Helper()
	for round := range w.rounds {
		w.sh(script, strconv.Itoa(round))
	}
	w.undisturbed()
}

func TestGitAppliesPatches(t *testing.T) {
	withEachGit(t, func(w *world) {
		w.sh(`hook shop/.husky/pre-commit; repo shop; git clone -q shop ../theirs; cd ../theirs
			for i in $(seq $(($1 * 3))); do
				echo "echo $i" >>.husky/pre-commit; task . $i; commit; git format-patch -1 --stdout >../$i.patch
			done`, strconv.Itoa(w.rounds))
		w.start()
		repeat(w, `cd shop; n=$(($1 * 3))
			git am -q ~/$((n + 1)).patch ~/$((n + 2)).patch; clean
			git apply --index ~/$((n + 3)).patch; git commit -qm applied; clean`)
	})
}

func TestGitRebasesThroughAFilter(t *testing.T) {
	withEachGit(t, func(w *world) {
		w.sh(`repo shop; cd shop
			git config filter.x.clean 'tr a-z n-za-m'; git config filter.x.smudge 'tr a-z n-za-m'
			echo 'tasks.json filter=x' >.gitattributes; commit
			git switch -qc topic; task . one; commit; task . two; commit; git switch -q main`)
		w.start()
		repeat(w, `cd shop; echo $1 >file; commit; git rebase -q main topic; clean
			grep -q '#two' .vscode/tasks.json; git switch -q main`)
	})
}

func TestGitRestoresAndStashes(t *testing.T) {
	withEachGit(t, func(w *world) {
		w.sh(`task shop old; repo shop; cd shop; task . new; commit
			git switch -qc topic; task web theirs; commit; git switch -q main`)
		w.start()
		repeat(w, `cd shop
			git restore --source=HEAD~ .; grep -q '#old' .vscode/tasks.json; git restore .
			git checkout -q topic -- web; git reset -q
			git stash -qu; git stash pop -q
			trustwatch check >/dev/null 2>&1 || true
			grep -q '#theirs' web/.vscode/tasks.json; rm -r web`)
	})
}

func TestAnotherTrackedFilesBytesExcuseNothing(t *testing.T) {
	withEachGit(t, func(w *world) {
		w.sh(`task shop; mv shop/.vscode shop/docs; repo shop`)
		w.start()
		for round := range w.rounds {
			w.sh(`cd shop; mkdir -p $1/.vscode; cp docs/tasks.json $1/.vscode; git status -s`, strconv.Itoa(round))
			w.stops(`open_folder shop/$1`, strconv.Itoa(round))
		}
	})
}

const upstream = `task ../up one; repo ../up; (cd ../up; task . two; hook .husky/pre-commit; commit); `

func TestJujutsuRecordsNoDeletion(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--colocate", "--no-colocate"} {
		t.Run(flag, func(t *testing.T) {
			withControl(t, func(w *world) {
				w.useNewestGit() // jj fetches with it
				w.sh(upstream)
				w.start()
				repeat(w, `unchanged() { test -z "$(jj diff --summary)" || fail "jj recorded $(jj diff --summary)"; }
					jj git clone --quiet `+flag+` ../up r$1; cd r$1
					jj workspace add --quiet ../w$1
					jj new --quiet main-; jj edit --quiet --ignore-immutable main; jj new --quiet; unchanged
					cd ../w$1; unchanged; grep -q '#two' .vscode/tasks.json`)
				w.noneHeld(".")
				w.pending("r0", "unreviewed .vscode/tasks.json", "unreviewed .husky/pre-commit")
			}, "jj")
		})
	}
}

func TestJujutsuInAnExistingRepositoryCostsOneQuestion(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(upstream + `git clone -q ../up shop`)
		w.start()
		w.sh(`cd shop; jj git init --colocate`)
		w.pending("shop", "unreviewed .jj")
		w.allow("shop/.jj")
		repeat(w, `cd shop; jj new --quiet main-; jj new --quiet main; test -z "$(jj diff --summary)"`)
	}, "jj")
}

func TestMercurialClonesUpdatesAndShares(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`hg init ../up; cd ../up; task . one; hg commit -qAm one; task . two; hg commit -qm two`)
		w.start()
		repeat(w, `case $(($1 % 3)) in
			0) hg clone -q -u 0 ../up r$1 ;;
			1) hg -R r$(($1 - 1)) update -q ;;
			2) hg --config extensions.share= share -q r$(($1 - 2)) s$1 ;;
			esac`)
		w.sh(`for dir in *; do grep -q '#two' $dir/.vscode/tasks.json; done`)
	}, "hg")
}
