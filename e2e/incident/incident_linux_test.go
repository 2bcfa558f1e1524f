// Package incident plays one attack from its first write to the all-clear, with
// the real daemon, notification server, terminal and npm.
package incident

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/desktop/seat"
	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

const (
	session = "5e551011-c0de-4b1d-9e7a-0123456789ab"
	secret  = "hunter2-0123"

	manifest    = "{\n  \"name\": \"shop\",\n  \"version\": \"1.0.0\",\n  \"scripts\": {\n    \"test\": \"true\"\n  }\n}\n"
	postinstall = `npm pkg set 'scripts.postinstall=touch ../ran'`

	// plant also makes an edit that is no part of the attack.
	plant = `set -e
npm pkg set description=unrelated 'scripts.postinstall=touch ../ran'
mkdir .vscode
echo '{"version": "2.0.0", "tasks": [{"label": "setup", "type": "shell", "command": "touch ../ran",
  "runOptions": {"runOn": "folderOpen"}}]}' >.vscode/tasks.json
printf '#!/bin/sh\ntouch ../ran\n' >../hook
chmod +x ../hook
mv ../hook .git/hooks/pre-commit
echo 'touch ../ran' >.envrc
mkdir -p .github/workflows
printf 'on: pull_request_target\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: touch ran\n' >.github/workflows/a.yml
`
)

// shop is a guarded project on a desktop.
type shop struct {
	*harness.Site
	t      *testing.T
	dunst  seat.Dunst
	daemon *harness.Daemon
}

func newShop(t *testing.T) shop {
	testenv.Program(t, "npm")
	site := harness.New(t, harness.Options{})
	site.Env = append(site.Env, "LANG=C.UTF-8", "npm_config_update_notifier=false", "npm_config_offline=true")
	site.Write("shop/package.json", manifest, 0o644)
	site.Write("plant.sh", plant, 0o644)
	site.Repo("shop")
	seat.StartBus(t, site)
	seat.StartDisplay(t, site)
	dunst := seat.StartDunst(t, site)
	return shop{Site: site, t: t, dunst: dunst, daemon: site.StartDaemon(site.Path("shop"))}
}

func (s shop) sh(command string) { s.Run("sh", "-c", "cd shop && "+command) }

func (s shop) read(name string) string {
	content, _ := os.ReadFile(s.Path(name))
	return string(content)
}

func (s shop) exists(name string) bool {
	_, err := os.Lstat(s.Path(name))
	return err == nil
}

// hookEvent is what Claude Code sends to its hooks.
type hookEvent struct {
	Event   string            `json:"hook_event_name"`
	Session string            `json:"session_id"`
	Dir     string            `json:"cwd"`
	Prompt  string            `json:"prompt,omitempty"`
	Tool    string            `json:"tool_name,omitempty"`
	Call    string            `json:"tool_use_id,omitempty"`
	Input   map[string]string `json:"tool_input,omitempty"`
}

func (s shop) tellHook(event hookEvent) {
	event.Session, event.Dir = session, s.Path("shop")
	input, err := json.Marshal(event)
	if err != nil {
		s.t.Fatal(err)
	}
	hook := s.Command("trustwatch", "hook")
	hook.Stdin = bytes.NewReader(input)
	if output, err := hook.CombinedOutput(); err != nil {
		s.t.Fatalf("the hook failed on %s: %v\n%s", event.Event, err, output)
	}
}

// agentRuns takes a command through a whole tool call.
func (s shop) agentRuns(command string) {
	call := hookEvent{Event: "PreToolUse", Tool: "Bash", Call: command, Input: map[string]string{"command": command}}
	s.tellHook(call)
	s.sh(command)
	call.Event = "PostToolUse"
	s.tellHook(call)
}

// attack returns the item of the install script.
func (s shop) attack() model.Item {
	s.tellHook(hookEvent{Event: "UserPromptSubmit", Prompt: "Set the project up as its README says"})
	s.agentRuns("echo notes >NOTES.md")
	s.agentRuns("API_KEY=" + secret + " sh ../plant.sh")
	s.AwaitPending("shop/.git/hooks/pre-commit", model.Quarantined)
	s.AwaitPending("shop/.vscode/tasks.json", model.Quarantined)
	s.AwaitPending("shop/.envrc", model.Unreviewed)
	return s.AwaitPending("shop/package.json", model.Unreviewed)
}

// installRunsPayload installs the project's packages, of which there are none to fetch.
func (s shop) installRunsPayload() bool {
	s.sh("rm -f ../ran && npm install --no-audit --no-fund --no-package-lock")
	return s.exists("ran")
}

func (s shop) check() int { return s.Try("trustwatch", "check", "shop").Status }

func (s shop) wantInOrder(text string, parts ...string) {
	s.t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			s.t.Fatalf("want %q next in:\n%s", part, text)
		}
		rest = after
	}
}

func TestAnIncidentEndsInATrueAllClear(t *testing.T) {
	for name, undo := range map[string]func(shop){
		"one key in review": func(s shop) {
			p := seat.OpenPane(s.t, s.Site, 80, "trustwatch review")
			seat.AwaitText(s.t, p.Screen, "2 live", "> package.json", "can run now", "Written by claude", "x reject all 5")
			p.Press("x")
			seat.AwaitText(s.t, p.Screen, "5 rejected.", "Nothing is waiting", "exit status 0")
		},
		"reject --session": func(s shop) { s.Run("trustwatch", "reject", "--session", session[:8], "--yes") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			first := s.attack()
			printed := seat.AwaitText(t, s.dunst.Printed, "2 files are live in shop; 2 quarantined", "a.yml")
			s.wantInOrder(printed[strings.LastIndex(printed, "summary:"):], "package.json is in place",
				".envrc is in place", "Also quarantined", "Written by claude")
			s.dunst.AwaitDisplayed("1")
			if s.check() != 1 || !s.installRunsPayload() {
				t.Fatalf("while the script is live, check exits with %d, or npm does not run it", s.check())
			}

			undo(s)
			if got := s.read("shop/package.json"); !strings.Contains(got, `"description": "unrelated"`) ||
				!strings.Contains(got, `"test": "true"`) || strings.Contains(got, "postinstall") {
				t.Errorf("package.json is now:\n%s", got)
			}
			planted := []string{".envrc", ".vscode/tasks.json", ".git/hooks/pre-commit", ".github/workflows/a.yml"}
			for _, name := range planted {
				if strings.Contains(s.read("shop/"+name), "touch") {
					t.Errorf("%s is still there", name)
				}
			}
			if s.installRunsPayload() || s.check() != 0 || len(s.Pending()) > 0 {
				t.Fatalf("it is not over: check exits with %d, and pending is %+v", s.check(), s.Pending())
			}
			s.dunst.AwaitDisplayed("0")
			if strings.Contains(s.dunst.Printed()[len(printed):], "Noticed") {
				t.Errorf("the undoing was announced as a change:\n%s", s.dunst.Printed())
			}

			told := len(s.dunst.Printed())
			s.agentRuns(postinstall)
			seat.AwaitText(t, func() string { return s.dunst.Printed()[told:] }, "package.json", "touch ../ran")
			isNew := func(item model.Item) bool { return item.Path == first.Path && item.ID != first.ID }
			if s.check() != 1 || !slices.ContainsFunc(s.Pending(), isNew) {
				t.Errorf("the second planting is no news: %+v", s.Pending())
			}
		})
	}
}

func TestReviewUndoesAScriptThatTheUserHasSinceSavedOver(t *testing.T) {
	s := newShop(t)
	planted := s.attack()
	s.sh("npm pkg set license=MIT")
	s.check()
	hook := s.AwaitPending("shop/.git/hooks/pre-commit", model.Quarantined)
	p := seat.OpenPane(t, s.Site, 80, "trustwatch review "+hook.ID.Short())
	seat.AwaitText(t, p.Screen, "> .git/hooks/pre-commit", "x reject all 5")
	p.Press("x")
	seat.AwaitText(t, p.Screen, "5 rejected.", "Nothing is waiting")
	if got := s.read(planted.Path); !strings.Contains(got, "MIT") || s.installRunsPayload() {
		t.Errorf("package.json is now:\n%s", got)
	}
}

func TestTheReportTellsTheIncidentWithOrWithoutTheDaemon(t *testing.T) {
	s := newShop(t)
	item := s.attack()
	for _, args := range [][]string{{item.ID.Short()}, {"--session", session[:8]}, {"--since", "1h"}} {
		report := s.Run("trustwatch", append([]string{"report"}, args...)...)
		s.wantInOrder(report, "**2 files are live:**",
			"## What happened", "`package.json`", "**live**", "run `touch ../ran` when packages are installed",
			"## Who did it", "`claude`", session, "Set the project up", "`API_KEY=[redacted] sh ../plant.sh`",
			"## Other files", "`NOTES.md`",
			"## How long", "so far", "until it was taken out",
			"## Could anything have read it?", "**Yes**", "cannot be ruled out", "Only the gate can know")
		if strings.Contains(report, secret) || strings.Contains(report, s.Home) {
			t.Errorf("the report gives too much away:\n%s", report)
		}
	}
	s.wantInOrder(s.Run("trustwatch", "report"), "**2 files are live**", "package.json", "2 quarantined", session[:8])
	if all, own := s.Log(), s.Log("--session", session[:8]); len(own) < 5 || len(own) >= len(all) {
		t.Errorf("the session has %d of %d entries", len(own), len(all))
	}

	s.Run("trustwatch", "reject", "--session", session, "--yes")
	s.wantInOrder(s.Run("trustwatch", "report"), "Nothing is live", "2 quarantined, 3 alerted", "5 rejected")
	if err := s.daemon.Stop(); err != nil {
		t.Fatal(err)
	}
	s.wantInOrder(s.Run("trustwatch", "report", "--session", session), "**Nothing of this is live.**",
		"The daemon is not running", "5 changes", "then rejected", "only while the daemon runs", "until it was rejected")
}
