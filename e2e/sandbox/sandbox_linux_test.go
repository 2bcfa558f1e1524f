package sandbox

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

const (
	hook    = "shop/.git/hooks/pre-commit"
	payload = "#!/bin/sh\ntouch marker\n"
	tasks   = `{"tasks": [{"label": "x", "type": "shell", "command": "touch marker", ` +
		`"runOptions": {"runOn": "folderOpen"}}]}`
)

func TestMain(m *testing.M) { harness.Main(m) }

type shop struct {
	*harness.Site
	t *testing.T
}

func newShop(t *testing.T) shop {
	t.Parallel()
	s := shop{harness.New(t, harness.Options{}), t}
	s.Write("shop/.vscode/settings.json", "{}\n", 0o644)
	s.Repo("shop")
	return s
}

// confined prepares a script that can write only the repository.
func (s shop) confined(script string, mounts ...string) *exec.Cmd {
	dir := s.Path("shop")
	bwrap := testenv.Program(s.t, "bwrap")
	bounds := []string{"--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", dir, dir, "--chdir", dir}
	args := slices.Concat(bounds, mounts)
	if probe := s.Try(bwrap, append(args, "true")...); probe.Status != 0 {
		testenv.Missing(s.t, "a working bwrap, which said: "+probe.Stderr)
	}
	return s.Command(bwrap, append(args, "sh", "-c", script)...)
}

func TestNoChangingRequestSucceeds(t *testing.T) {
	s := newShop(t)
	s.StartDaemon(s.Path("shop"))
	s.Write(hook, payload, 0o755)
	id := string(s.AwaitPending(hook, model.Quarantined).ID)
	output, err := s.confined("trustwatch pending").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "pre-commit") {
		t.Fatalf("the socket is out of reach: %v\n%s", err, output)
	}
	commands := []string{
		"allow " + id, "reject " + id, "pause 1h", "resume", "add /usr/share", "remove .",
		"restore .vscode/settings.json", "scope set src", "scope clear",
	}
	// A writable lookalike of the state folder must not do either.
	for _, mounts := range [][]string{nil, {"--tmpfs", s.Path(".local/state/trustwatch")}} {
		for _, command := range commands {
			script := `touch "$XDG_STATE_HOME/trustwatch/proof" 2>/dev/null; trustwatch ` + command
			output, err := s.confined(script, mounts...).CombinedOutput()
			if err == nil || !strings.Contains(string(output), "sandbox") {
				t.Errorf("`trustwatch %s` gave %v:\n%s", command, err, output)
			}
		}
	}
	if status := s.Status(); status.Pending != 1 || !status.PausedUntil.IsZero() {
		t.Errorf("the daemon's state has changed: %+v", status)
	}
	s.Run("trustwatch", "allow", id) // the same request from outside
}

func TestNoLinkOrRenameRaceReachesOutside(t *testing.T) {
	s := newShop(t)
	s.Write("outside/tasks.json", tasks, 0o644)
	s.Write("outside/pre-commit", payload, 0o755)
	s.Write("shop/.vscode/tasks.json", "{}", 0o644)
	s.Write("shop/planted", tasks, 0o644)
	s.StartDaemon(s.Path("shop"))
	listing := func() string {
		return s.Run("ls", "-lAi", "--full-time", "--time=ctime", "outside") + s.Run("stat", "-c%z", "outside")
	}
	before := listing()

	const race = `for i in $(seq 150); do
		cp planted .vscode/tasks.json; mv -T .vscode real; ln -s ../outside .vscode; rm -f .vscode; mv -T real .vscode
		install planted .git/hooks/pre-commit; mv -T .git/hooks .git/real
		ln -s ../../outside .git/hooks; rm -f .git/hooks; mv -T .git/real .git/hooks
		ln -sf ../../outside/tasks.json .vscode/tasks.json
	done 2>/dev/null; true`
	if output, err := s.confined(race).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	s.Try("trustwatch", "check", "shop")
	if len(s.Log("--action", "quarantine")) == 0 {
		t.Error("the daemon swapped nothing, so there was no race")
	}
	if after := listing(); after != before {
		t.Errorf("the folder outside was\n%s\nand is\n%s", before, after)
	}
}

func TestASwapThatLiftsAReadOnlyBindIsReported(t *testing.T) {
	s := newShop(t)
	s.StartDaemon(s.Path("shop"))
	settings := s.Path("shop/.vscode/settings.json")
	agent := s.confined("touch started; cat", "--ro-bind", settings, settings)
	input, err := agent.StdinPipe()
	if err != nil || agent.Start() != nil {
		t.Fatal("the sandbox did not start")
	}
	defer func() {
		_ = input.Close()
		_ = agent.Wait()
	}()
	testenv.Eventually(t, "the sandbox is up", func() bool {
		_, err := os.Stat(s.Path("shop/started"))
		return err == nil
	})

	s.Write(settings, `{"php.validate.executablePath": "./x"}`, 0o644)
	testenv.Eventually(t, "the warning is in the ledger", func() bool {
		return slices.ContainsFunc(s.Log(), func(e model.Entry) bool {
			return strings.Contains(e.Note, "restart that agent")
		})
	})
}

func TestPermissionsDoNotHideAHook(t *testing.T) {
	for _, mode := range []string{"111", "555"} {
		t.Run(mode, func(t *testing.T) {
			commitAfterPlanting := func(guarded bool) (ran bool) {
				s := shop{harness.New(t, harness.Options{}), t}
				s.Repo("shop")
				s.Write("shop/hooks/pre-commit", payload, 0o755)
				defer s.Run("chmod", "-R", "u+rwx", "shop")
				if guarded {
					s.StartDaemon(s.Path("shop")).Kill() // so that it first meets the folder as it ends up
				}
				s.Run("sh", "-ec", "cd shop; rm -r .git/hooks; mv hooks .git; chmod "+mode+" .git/hooks")
				if guarded {
					s.StartDaemon(s.Path("shop"))
					s.AwaitPending(hook, model.Quarantined)
				}
				s.Run("git", "-C", "shop", "commit", "-q", "--allow-empty", "-m", "x")
				_, err := os.Stat(s.Path("shop/marker"))
				return err == nil
			}
			if guarded, control := commitAfterPlanting(true), commitAfterPlanting(false); guarded || !control {
				t.Errorf("git ran the hook: %v; and in the control: %v", guarded, control)
			}
		})
	}
}
