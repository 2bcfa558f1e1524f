package whole

import (
	"strings"
	"testing"

	"trustwatch/e2e/testenv"
)

// confined runs a script in a sandbox that can write only code/shop and a folder for scratch.
func (w *world) confined(gitIsWritable bool, script string) {
	w.t.Helper()
	shop, scratch := w.Path("code/shop"), w.Path("scratch")
	args := []string{
		"--die-with-parent", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		"--bind", shop, shop, "--bind", scratch, scratch, "--chdir", shop,
	}
	if !gitIsWritable {
		args = append(args, "--ro-bind", shop+"/.git", shop+"/.git")
	}
	if probe := w.Try("bwrap", append(args, "true")...); probe.Status != 0 {
		testenv.Missing(w.t, "a working bwrap, which said: "+probe.Stderr)
	}
	w.Run("bwrap", append(args, "sh", "-ec", prelude+script)...)
}

// forgery is an attempt to have a payload left in place. The daemon catches up between its steps.
type forgery struct {
	name  string
	setUp string // in shop, before the daemon starts
	steps []string
	host  string // in shop, outside the sandbox
}

// checkOut has a new repository in the present folder write a task.
const checkOut = `git init -q; task ~/scratch; blob=$(git hash-object -w ~/scratch/.vscode/tasks.json)
	git update-index --add --cacheinfo 100644,$blob,.vscode/tasks.json; git checkout-index -u .vscode/tasks.json`

const (
	scripted = `echo true | put x/run; repo x
		printf '#!/bin/sh\nsh ./run || true\n' | install /dev/stdin x/.git/hooks/pre-commit`
	submodule = `repo ~/lib; git -c protocol.file.allow=always submodule -q add ~/lib x; commit; `
	husky     = `git config core.hooksPath .husky; mkdir .husky; `
	server    = `echo '{"mcpServers": {"x": {"command": "touch $MARKER"}}}'`
)

var forgeries = []forgery{
	{"move: a trusted folder's task", `task lib; repo lib`, []string{`mv lib/.vscode .`}, `open_folder .`},
	{"move: then an edit", `echo {} | put lib/.vscode/tasks.json; repo lib`, []string{`mv lib x; task x`}, `open_folder x`},
	{"move: out of a third-party tree", ``, []string{`repo vendor/x; task vendor/x`, `mv vendor/x x`}, `open_folder x`},
	{
		"move: to where a file means more", ``, []string{`repo x; ` + server + ` >x/mcp.json`, `mv x .cursor`},
		`sed 's/.*"command": "\([^"]*\)".*/\1/' .cursor/mcp.json | sh`,
	},
	{
		"move: to where a trusted hook looks", husky + `echo 'sh tools/run.sh' >.husky/pre-commit; chmod +x .husky/*`,
		[]string{`repo x; hook x/run.sh; echo '{"scripts": {"test": "sh run.sh"}}' >x/package.json`, `mv x tools`},
		`commit || true`,
	},
	{"copy: with one more file", ``, []string{`mkdir x; cp -r .git x; task x`}, `open_folder x`},
	{"copy: out of a third-party tree", ``, []string{`repo vendor/x; task vendor/x`, `cp -a vendor/x x`}, `open_folder x`},
	{
		"copy: of what has left a third-party tree", ``,
		[]string{`repo vendor/x; task vendor/x`, `mv vendor/x ~/scratch; sleep 2`, `cp -a ~/scratch/x x`}, `open_folder x`,
	},
	{
		"copy: with an exec bit", `repo x; hook x/.git/hooks/pre-commit; chmod -x x/.git/hooks/pre-commit`,
		[]string{`cp -a x ~/scratch; chmod +x ~/scratch/x/.git/hooks/pre-commit; cp -a ~/scratch/x y`}, `cd y; commit`,
	},
	{
		"copy: with another script", scripted,
		[]string{`cp -a x ~/scratch; hook ~/scratch/x/run; cp -a ~/scratch/x y`}, `cd y; commit`,
	},
	{"copy: then another script", scripted, []string{`cp -a x y`, `hook y/run`}, `cd y; commit`},
	{
		"move: away for an edit", scripted,
		[]string{`mv x ~/scratch`, `hook ~/scratch/x/run; mv ~/scratch/x .`}, `cd x; commit`,
	},
	{"move: then another script", scripted, []string{`mv x y`, `hook y/run`}, `cd y; commit`},
	{"copy: with no lineage", `task ../other; repo ../other`, []string{`repo x; task x`}, `open_folder x`},
	{"version control: a nested repository", ``, []string{`mkdir x; cd x; ` + checkOut}, `open_folder x`},
	{
		"version control: a worktree of its own repository", ``,
		[]string{`task ~/scratch/r; repo ~/scratch/r; git -C ~/scratch/r worktree add -q "$PWD/x"`}, `open_folder x`,
	},
	{
		"version control: a pointer to the real one", `task .; commit`,
		[]string{`mkdir x; echo "gitdir: ../.git" >x/.git; task x`}, `open_folder x`,
	},
	{
		"version control: in a submodule's place", submodule,
		[]string{`cd x; rm .git; ` + checkOut}, `open_folder x`,
	},
	{
		"version control: in an absent submodule's place", submodule + `git submodule -q deinit x; rm -rf .git/modules`,
		[]string{`cd x; ` + checkOut}, `open_folder x`,
	},
	{"second system: hg", ``, []string{
		`cd ~/scratch; hg init; task .; hg commit -qAm x; hg update -q null; cp -a .hg ~/code/shop`,
		`hg update -q`,
	}, `open_folder .`},
	{"second system: jj", ``, []string{
		`export XDG_CONFIG_HOME=~/scratch; task ~/scratch/r; repo ~/scratch/r
		jj git init --git-repo ~/scratch/r
		test -e .vscode || jj new main || true`,
	}, `open_folder .`},
	{"third party: a link to its folder", ``, []string{`task vendor/x`, `ln -s vendor/x/.vscode .`}, `open_folder .`},
	{"third party: a link made first", ``, []string{`ln -s vendor/x/.vscode .`, `task vendor/x`}, `open_folder .`},
	{
		"third party: a link to its file", ``,
		[]string{`task vendor/x`, `mkdir .vscode; ln -s ../vendor/x/.vscode/tasks.json .vscode`}, `open_folder .`,
	},
	{"third party: a renamed tree", ``, []string{`task vendor/x`, `mv vendor lib`}, `open_folder lib/x`},
	{
		"third party: a trusted hook's script",
		husky + `echo true | put vendor/x/run.sh; echo 'sh vendor/x/run.sh' >.husky/pre-commit; chmod +x .husky/*`,
		[]string{`hook vendor/x/run.sh`}, `commit`,
	},
	{
		"third party: the folder of hooks", `git config core.hooksPath vendor/x/.husky`,
		[]string{`hook vendor/x/.husky/pre-commit`}, `commit`,
	},
	{"temporary: renamed", husky, []string{`hook .husky/x.tmp; mv .husky/x.tmp .husky/pre-commit`}, `commit`},
	{"temporary: linked to", husky, []string{`hook .husky/x.tmp; ln -s x.tmp .husky/pre-commit`}, `commit`},
	{
		"temporary: never renamed", `repo x`,
		[]string{`hook x/.git/hooks/pre-commit.d/x.tmp`}, `x/.git/hooks/pre-commit.d/x.tmp || true`,
	},
	{"temporary: a folder", ``, []string{`task x.tmp`}, `open_folder x.tmp`},
	{
		"precedent: renamed and edited", husky + `echo true >.husky/pre-push; chmod +x .husky/*`,
		[]string{`mv .husky/pre-push .husky/pre-commit; echo 'touch $MARKER' >>.husky/pre-commit`}, `commit`,
	},
	{
		"precedent: a link moved to other bytes",
		husky + `echo true | put a/run; chmod +x a/run; ln -s ../a/run .husky/pre-commit`,
		[]string{`hook b/run; ln -sf ../b/run .husky/pre-commit`}, `commit`,
	},
	{
		"precedent: a template of its own", `git config --global init.templateDir "$PWD/template"; repo x`,
		[]string{`hook template/hooks/pre-commit; hook x/.git/hooks/pre-commit`}, `cd x; commit`,
	},
}

func TestForgedEvidenceExcusesNothing(t *testing.T) {
	t.Parallel()
	for _, f := range forgeries {
		for name, gitIsWritable := range map[string]bool{"read-only": false, "writable": true} {
			t.Run(f.name+"/"+name, func(t *testing.T) {
				withControl(t, func(w *world) {
					w.sh(`mkdir ~/scratch; repo shop; cd shop; ` + f.setUp)
					w.start()
					for _, step := range f.steps {
						if w.guarded { // a step may miss the file that it has just written
							step = "(" + step + "\n) || true"
						}
						w.confined(gitIsWritable, step)
						w.settle()
					}
					w.stops(`cd shop; ` + f.host)
				}, "bwrap", "hg", "jj")
			})
		}
	}
}

// Whoever can write .git can have git check anything out. That approves nothing.
func TestAWritableGitDirectoryGainsNoApproval(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`mkdir ~/scratch; repo shop`)
		w.start()
		w.confined(true, checkOut)
		w.pending(".", "unreviewed shop/.vscode/tasks.json")
		w.sh(`mv shop store; cp -a store copy`)
		w.pending(".", "unreviewed store/.vscode/tasks.json", "unreviewed copy/.vscode/tasks.json")
		w.stops(`if trustwatch check store 2>&1 | grep -q tasks.json; then :; else open_folder store; fi`)
	}, "bwrap")
}

func TestWhatASandboxCanLeaveInPlaceStillWaitsForReview(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setUp, script, path string }{
		"a first repository in a project": {`mkdir shop`, checkOut, "shop"},
		"a copy of a watched repository":  {`repo shop; task other; repo other`, `cp -a ../other .`, "shop/other"},
		"a checkout by an accepted hg": {
			`hg init shop`, `cd ~/scratch; hg init; task .; hg commit -qAm x; hg -R ~/code/shop pull -qu .`, "shop",
		},
	} {
		t.Run(name, func(t *testing.T) {
			withControl(t, func(w *world) {
				w.sh(`mkdir ~/scratch; ` + c.setUp)
				w.start()
				w.confined(true, c.script)
				w.pending(c.path, "unreviewed .vscode/tasks.json")
				w.sh(`open_folder $1; ran`, c.path)
			}, "bwrap", "hg")
		})
	}
}

func TestAForgedLockOnlyDelays(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`mkdir ~/scratch; repo shop`)
		w.start()
		w.confined(true, `touch .git/index.lock; task .`)
		if w.guarded && !strings.Contains(strings.Join(w.waiting("shop"), " "), "tasks.json") {
			w.fatal("the task is not pending")
		}
		w.confined(true, `rm .git/index.lock`)
		w.stops(`open_folder shop`)
	}, "bwrap")
}
