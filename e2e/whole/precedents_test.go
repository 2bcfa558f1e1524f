package whole

import (
	"os"
	"testing"

	"trustwatch/e2e/testenv"
)

func TestAHomeFileIsOneWhereverItsBytesLive(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ setUp, root string }{
		"stow":         {`echo {} | put dots/claude/.claude/settings.json; repo dots; stow -d dots -t ~ claude`, "code"},
		"stow of file": {`echo {} | put dots/c/.claude/settings.json; repo dots; stow --no-folding -d dots -t ~ c`, "code"},
		"watched home": {`echo {} | put ~/.claude/settings.json`, "."},
	} {
		t.Run(name, func(t *testing.T) {
			withControl(t, func(w *world) {
				w.sh(c.setUp)
				w.start(c.root)
				repeat(w, `echo '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo '$1'"}]}]}}' \
					>~/.claude/settings.json`)
				w.sh(`grep -q hooks ~/.claude/settings.json`)
			}, "stow")
		})
	}
}

func TestPrekInASecondRepository(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`for r in one two; do echo 'repos: []' | put $r/.pre-commit-config.yaml; repo $r; done; cd one; prek install`)
		w.start()
		w.sh(`cd two; prek install`)
		w.undisturbed()
		w.pending(".")
	}, "prek")
}

func TestLefthookFromASecondWorktree(t *testing.T) {
	if os.Getenv("TRUSTWATCH_TEST_NPM") == "" {
		testenv.Missing(t, "lefthook's packages, in TRUSTWATCH_TEST_NPM")
	}
	withControl(t, func(w *world) {
		w.Env = append(w.Env, "PACKAGES="+os.Getenv("TRUSTWATCH_TEST_NPM"))
		const install = `npm install --no-save $PACKAGES/lefthook-*.tgz; node_modules/.bin/lefthook install -f; `
		w.sh(`echo {} | put shop/package.json
			printf 'pre-commit:\n  commands:\n    x:\n      run: touch $MARKER\n' >shop/lefthook.yml
			repo shop; cd shop; ` + install)
		w.start()
		w.sh(`git -C shop worktree add -q ../second; cd second; ` + install)
		w.sh(`grep -q /second/ shop/.git/hooks/pre-commit`)
		w.undisturbed()
		w.pending(".")
	}, "npm")
}

func TestAHookFromTheUsersTemplate(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`hook ~/template/hooks/pre-commit; git config --global init.templateDir '~/template'`)
		w.start()
		repeat(w, `repo r$1; ran; git clone -q r$1 c$1; cd c$1; commit; ran`)
		w.pending(".")
	})
}

func TestALinkMovedToTheSameBytes(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`hook shop/0/check; repo shop; ln -s ../../0/check shop/.git/hooks/pre-commit`)
		w.start()
		for range w.rounds {
			w.sh(`cd shop; old=$(ls); new=$((old + 1)); cp -a $old $new
				ln -sf ../../$new/check .git/hooks/pre-commit; rm -r $old; commit; ran`)
			w.pending(".")
		}
		w.undisturbed()
	})
}

func TestAFileRenamedWithinItsDirectory(t *testing.T) {
	withControl(t, func(w *world) {
		w.sh(`repo shop; hook shop/.git/hooks/pre-commit own
			printf 'pre-commit:\n  commands:\n    x:\n      run: touch $MARKER\n' >shop/lefthook.yml`)
		w.start()
		repeat(w, `cd shop; mv lefthook.yml .lefthook.yml; mv .git/hooks/pre-commit .git/hooks/pre-push; commit
			mv .lefthook.yml lefthook.yml; mv .git/hooks/pre-push .git/hooks/pre-commit; commit; ran`)
		w.pending(".")
	})
}
