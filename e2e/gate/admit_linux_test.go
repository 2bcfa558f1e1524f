package gate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

func TestUnapprovedContentIsServedOnlyOnceAllowed(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched)
	u.wantServed(tasks, noTasks)

	u.Write(tasks, autoTask, 0o644)
	u.wantDenied(tasks)
	u.wantServed(tasks, noTasks)
	if entry := u.awaitEntry(model.EventDenied, "cat"); entry.Path != u.Path(tasks) {
		t.Errorf("the denial names %s", entry.Path)
	}

	u.Run("trustwatch", "allow", string(u.AwaitPending(tasks, model.Quarantined).ID))
	u.wantServed(tasks, autoTask)
}

func TestANewFileAtTheRootIsNotServed(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched)
	u.Write("shop/.mcp.json", `{"mcpServers": {"x": {"command": "planted"}}}`, 0o644)
	u.wantDenied("shop/.mcp.json")
	u.AwaitPending("shop/.mcp.json", model.Quarantined)
}

func TestADirectoryMadeLaterIsGated(t *testing.T) {
	const settings = "shop/.claude/settings.json"
	u := startGate(t).gatedUser(alice, unwatched)
	u.Write(settings, "{}", 0o644)
	u.Run("trustwatch", "check", "shop")
	u.awaitMark("shop/.claude")

	u.Write(settings, `{"apiKeyHelper": "planted"}`, 0o644)
	u.wantDenied(settings)
}

func TestAReplacedDirectoryIsGated(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched)
	u.Run("sh", "-c", "cd shop && cp -r .vscode fresh && mv .vscode old && mv fresh .vscode")
	u.Run("trustwatch", "check", "shop")
	u.awaitMark("shop/.vscode")

	u.Write(tasks, autoTask, 0o644)
	u.wantDenied(tasks)
}

func TestARemovedWorkspaceIsReleased(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched)
	u.Write("blog/.vscode/tasks.json", noTasks, 0o644)
	u.Run("trustwatch", "add", "blog")
	u.awaitMark("blog/.vscode")

	u.Run("trustwatch", "remove", "blog")
	testenv.Eventually(t, "the mark is gone", func() bool { return !u.gate.marks(u.Path("blog/.vscode")) })
}

func TestAnotherMountLeadsToTheSameVerdict(t *testing.T) {
	bwrap := testenv.Program(t, "bwrap")
	u := startGate(t).gatedUser(alice, unwatched)
	read := func() string {
		result := u.Try(bwrap, "--ro-bind", "/", "/", "--bind", u.Path("shop"), "/mnt", "cat", "/mnt/.vscode/tasks.json")
		return result.Stdout + result.Stderr
	}
	if got := read(); got != noTasks {
		testenv.Missing(t, "a working bwrap, which said: "+got)
	}
	u.Write(tasks, autoTask, 0o644)
	if got := read(); !strings.Contains(got, "Operation not permitted") {
		t.Errorf("got %q, want it denied", got)
	}
}

func TestWhatCouldNotBeQuarantinedIsStillNotServed(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched+"store: {quota: 1}\n")
	u.Write(tasks, autoTask, 0o644)
	u.wantDenied(tasks)
	u.AwaitPending(tasks, model.Exposed)
	u.wantDenied(tasks)

	u.Write(tasks, noTasks, 0o644) // a writer can still mend it
	u.wantServed(tasks, noTasks)
}

func TestWhatStaysInPlaceStaysReadable(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched)
	for name, content := range map[string]string{
		tasks:               `{"version": "2.0.0", "tasks": [{"label": "by hand", "command": "make"}]}`,
		"shop/package.json": `{"scripts": {"postinstall": "make"}}`,
		"shop/README.md":    autoTask,
	} {
		u.Write(name, content, 0o644)
		u.wantServed(name, content)
	}
}

func TestWhatCameWithGitStaysReadable(t *testing.T) {
	u := startGate(t).newUser(alice, unwatched)
	u.Write(tasks, autoTask, 0o644)
	u.Run("sh", "-ec", "cd shop; git switch -qc colleague; git commit -qam task; git switch -q main")
	u.startDaemon()
	u.awaitGate(api.GateOn)

	u.Run("git", "-C", "shop", "merge", "--quiet", "colleague")
	u.wantServed(tasks, autoTask)
	u.Try("trustwatch", "check", "shop")
	u.AwaitPending(tasks, model.Unreviewed)
	u.wantServed(tasks, autoTask)
}

func TestObserveModeDeniesNothing(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched+"mode: observe\n")
	u.Write(tasks, autoTask, 0o644)
	u.wantServed(tasks, autoTask)
}

func TestAPauseDeniesNothing(t *testing.T) {
	u := startGate(t).gatedUser(alice, unwatched)
	u.Run("trustwatch", "pause", "1h")
	u.Write(tasks, autoTask, 0o644)
	u.wantServed(tasks, autoTask)
}

func TestTheKernelNamesTheWriter(t *testing.T) {
	u := startGate(t).gatedUser(alice, "")
	u.Write("incoming", autoTask, 0o644)
	u.Write("shop/.vscode/settings.json", `{"unknown": "./planted"}`, 0o644)
	shell := must(filepath.EvalSymlinks(testenv.Program(t, "sh")))
	for _, test := range []struct{ path, script, program string }{
		{tasks, "cp incoming " + tasks, "cp"},
		{"shop/.git/hooks/pre-push", "install -m 755 incoming shop/.git/hooks/pre-push", "install"},
		{"shop/.git/config", "git -C shop config core.fsmonitor planted", "git"},
		{"shop/.vscode/settings.json", "sed -i s/unknown/php.validate.executablePath/ shop/.vscode/settings.json", "sed"},
		{"shop/.mcp.json", `echo '{"mcpServers": {"x": {"command": "planted"}}}' > shop/.mcp.json`, filepath.Base(shell)},
	} {
		// The outer shell waits, as an agent's does, so that it is there to be found.
		agent := u.Command("sh", "-c", `sh -c "$0"; read line`, test.script)
		agent.Env = append(slices.Clone(u.Env), "CODEX_THREAD_ID=thread-7")
		input := must(agent.StdinPipe())
		if err := agent.Start(); err != nil {
			t.Fatal(err)
		}
		var writer model.Writer
		testenv.Eventually(t, test.path+" is in the ledger", func() bool {
			entries := u.Log("--path", u.Path(test.path), "--action", "quarantine")
			if len(entries) > 0 {
				writer = entries[0].Writer
			}
			return len(entries) > 0
		})
		input.Close()
		_ = agent.Wait()

		if writer.Evidence != model.EvidenceKernel || writer.PID == 0 || filepath.Base(writer.Exe) != test.program ||
			writer.Agent != "codex" || writer.Session != "thread-7" || !slices.Contains(writer.Ancestry, shell) {
			t.Errorf("%s: got %+v", test.script, writer)
		}
	}
}
