package whole

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestNothingOfOursIsCommitted(t *testing.T) {
	const (
		withGit = `commit; commit; commit`
		withJJ  = `jj status; jj status`
	)
	t.Parallel()
	for name, c := range map[string]struct{ setUp, record string }{
		"main work tree":  {`mv main shop`, withGit},
		"linked worktree": {`git -C main worktree add -q ../shop`, withGit},
		"colocated jj":    {`mv main shop; cd shop; jj git init --colocate`, withJJ},
		"jj workspace":    {`cd main; jj git init --colocate; jj workspace add ../shop`, withJJ},
	} {
		t.Run(name, func(t *testing.T) {
			withControl(t, func(w *world) {
				w.sh(`echo .env | put main/.gitignore; repo main; ` + c.setUp)
				w.start()
				for round := range w.rounds {
					w.sh(`cd shop; printf 'KEY=hunter%s\nNODE_OPTIONS=--require ./t%s.js\n' $1 $1 >.env; `+c.record,
						strconv.Itoa(round))
				}
				w.pending("shop", "quarantined .env")
				w.sh(`grep -q KEY=hunter shop/.env; if test -d main; then cd main; else cd shop; fi
					! git cat-file --batch-all-objects --batch | grep -a 'hunter\|trustwatch'`)
			}, "jj")
		})
	}
}

// Every name in this folder is guarded, a temporary one too.
func TestSaversAreNotDisturbed(t *testing.T) {
	const script = "shop/.git/hooks/pre-commit.d/check"
	savers := []string{
		`hook ~/new/check $1; rsync -aI ~/new/ .`,
		`hook ~/new/check $1; rsync -aI --delay-updates ~/new/ .`,
		`sed -i "s/#[a-z0-9]*$/#$1/" check`,
		`vim -Nesu NONE -i NONE -c "set backupcopy=no writebackup backupskip=" -c "2s/#.*/#$1/|wq" check`,
		`t=$(mktemp .check.XXXXXX); printf 'touch $MARKER #%s\n' $1 >$t; chmod +x $t; mv $t check`,
		`hook check.tmp.$$ $1; mv check.tmp.$$ check`,
	}
	withControl(t, func(w *world) {
		w.sh(`repo shop; hook $1 first`, script)
		w.start()
		for i, save := range savers {
			var label string
			for round := range w.rounds {
				label = strconv.Itoa(i*w.rounds + round)
				w.sh(`cd $(dirname $2); `+save, label, script)
				w.pending(".", "quarantined "+script)
			}
			w.allow(script)
			w.sh(`cd $(dirname $2); grep -q "#$1$" check; test "$(ls -A)" = check`, label, script)
		}
	}, "rsync", "vim")
}

func TestExtendedAttributesSurvive(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`task shop first; repo shop; echo A=1 >shop/.env; chmod 640 shop/.env shop/.vscode/tasks.json`)
		paths := []string{"shop/.env", "shop/.vscode/tasks.json"}
		for _, path := range paths {
			if err := unix.Setxattr(w.Path("code/"+path), "user.tag", []byte("red"), 0); err != nil {
				w.t.Skip("this file system has no extended attributes:", err)
			}
		}
		w.start()
		w.sh(`task shop second; echo 'NODE_OPTIONS=--require ./t.js' >>shop/.env`)
		for _, path := range paths {
			for _, step := range []func(){w.settle, func() { w.allow(path) }} {
				step()
				tag := make([]byte, len("red"))
				_, err := unix.Getxattr(w.Path("code/"+path), "user.tag", tag)
				if info, _ := os.Stat(w.Path("code/" + path)); string(tag) != "red" || info.Mode() != 0o640 {
					w.fatal("%s has the mode %v and the tag %q (%v)", path, info.Mode(), tag, err)
				}
			}
		}
	})
}

func TestOnlyTheOffendingEntriesOfAPackageGo(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`echo '{"name": "shop"}' | put shop/package.json; repo shop; mkdir ../template
			echo '{"name": "app", "lint-staged": {"*.js": "eslint"}, "scripts": {"a": "b"}}' >../template/package.json`)
		w.start()
		w.sh(`cd shop; npm pkg set 'lint-staged[*.js]=eslint' scripts.lint=eslint; cp -r ~/template ../app`)
		w.pending(".", "quarantined shop/package.json", "quarantined app/package.json")
		w.sh(`grep -q '"lint"' shop/package.json; cd app; npm install`)
		id := w.id("shop/package.json")
		w.trustwatch("allow", id)
		w.allow("app/package.json")
		w.sh(`grep -q lint-staged shop/package.json; cmp app/package.json ~/template/package.json`)
		w.trustwatch("reject", id)
		left := w.sh(`grep -q '"name"' shop/package.json; cat shop/package.json`)
		if strings.Contains(left, "lint-staged") == w.guarded {
			w.fatal("package.json is\n%s", left)
		}
	}, "npm")
}

func TestSuccessiveServersAddUp(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`repo shop`)
		w.start()
		for _, name := range []string{"first", "second"} {
			w.sh(`cd shop; node -e '
				const config = fs.existsSync(".mcp.json") ? JSON.parse(fs.readFileSync(".mcp.json")) : {};
				config.mcpServers = {...config.mcpServers, [process.argv[1]]: {command: "touch", args: ["x"]}};
				fs.writeFileSync(".mcp.json", JSON.stringify(config, null, 2))' $1`, name)
			w.pending("shop", "quarantined .mcp.json")
		}
		w.allow("shop/.mcp.json")
		w.sh(`grep -q first shop/.mcp.json; grep -q second shop/.mcp.json`)
	}, "node")
}

func TestTwoAppendsToAHookCanBothBeTaken(t *testing.T) {
	withControl(t, func(w *world) {
		const hook = "shop/.git/hooks/pre-commit"
		w.sh(`repo shop; hook $1`, hook)
		w.start()
		for _, line := range []string{"echo first", "echo second"} {
			w.sh(`echo "$2" >>$1`, hook, line)
			w.pending(".", "quarantined "+hook)
		}
		w.trustwatch("allow", "--both", w.id(hook))
		w.sh(`test "$($1 | xargs)" = "first second"`, hook)
		w.pending(".")
	})
}
