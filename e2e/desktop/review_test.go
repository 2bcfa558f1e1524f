package desktop

import (
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

// pane is a tmux window of 80 by 24.
type pane struct{ site *harness.Site }

func openPane(t *testing.T, site *harness.Site, command string) pane {
	testenv.Program(t, "tmux")
	p := pane{site}
	p.tmux("new-session", "-d", "-x", "80", "-y", "24", command+"; echo exit status $?; read -r line")
	t.Cleanup(func() { p.tmux("kill-server") })
	return p
}

func (p pane) tmux(args ...string) string {
	return p.site.Run("tmux", append([]string{"-u", "-f", "/dev/null", "-S", p.site.Path(".run/tmux")}, args...)...)
}

func (p pane) screen() string { return p.tmux("capture-pane", "-p") }

func (p pane) press(keys ...string) { p.tmux(append([]string{"send-keys"}, keys...)...) }

func TestReviewShowsTheScriptAndDecidesEachFile(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	site.Write("editor", "#!/bin/sh\nprintf '#!/bin/sh\\nmake lint\\n' >\"$1\"\n", 0o755)
	site.Env = append(site.Env, "EDITOR="+site.Path("editor"), "SHELL=/bin/sh")
	site.StartDaemon(site.Path("shop"))
	plantTask(site, "node setup.mjs")
	for _, hook := range []string{hookFile, "shop/.git/hooks/pre-push"} {
		site.Write(hook, "#!/bin/sh\n./unwanted\n", 0o755)
		site.AwaitPending(hook, model.Quarantined)
	}

	p := openPane(t, site, "trustwatch review")
	awaitText(t, p.screen, "> .vscode/tasks.json", "Would run `node setup.mjs`", `+    "label": "setup",`,
		"│ console.log('setting up')", "q quit")
	p.press("a")
	awaitText(t, p.screen, "> .git/hooks/pre-commit", "+./unwanted")
	p.press("e")
	awaitText(t, p.screen, "> .git/hooks/pre-push", "+./unwanted")
	p.press("r")
	awaitText(t, p.screen, "1 allowed, 1 rejected, 1 edited.", "exit status 0")

	if contentOf(site, tasksFile) != task("node setup.mjs") || !strings.Contains(contentOf(site, hookFile), "make lint") ||
		contentOf(site, "shop/.git/hooks/pre-push") != "" || len(site.Pending()) > 0 {
		t.Errorf("the files do not match the decisions; pending: %+v", site.Pending())
	}
}

func TestAnOpenReviewWaitsForTheDaemonAndForWork(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	p := openPane(t, site, "trustwatch review --keep-open")
	awaitText(t, p.screen, "not running")
	site.StartDaemon(site.Path("shop"))
	awaitText(t, p.screen, "Nothing is waiting")
	plantTask(site, "make")
	awaitText(t, p.screen, "Would run `make`")
	p.press("q")
	awaitText(t, p.screen, "1 still waiting.")
}
