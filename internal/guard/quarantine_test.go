package guard

import (
	"os"
	"strings"
	"testing"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
	"trustwatch/internal/sys/safefs"
)

func TestNewHookIsTakenAwayAndAllowBringsItBack(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	s.write(hookPath, script("new"))
	item := s.await(hookPath, model.Quarantined)
	s.wantText(hookPath, "")
	s.wantNoInertFiles()
	if item.Workspace != s.root || item.SHA256 != model.DigestOf([]byte(script("new"))) ||
		s.kept(item.ID) != script("new") {
		t.Fatalf("item: %+v", item)
	}

	s.allow(item.ID[:4])
	s.wantNothingPending()
	s.wantText(hookPath, script("new"))
	if stat, _ := safefs.Lstat(s.path(hookPath)); stat.Mode != 0o755 {
		t.Errorf("mode %v", stat.Mode)
	}

	// The approval outlives the file, and the daemon.
	must(t, os.Remove(s.path(hookPath)))
	s.settle()
	s.restart()
	s.write(hookPath, script("new"))
	s.wantNothingPending()
	if notices := s.notices(); len(notices) != 1 {
		t.Errorf("notices: %+v", notices)
	}
}

func TestTheLastVersionLeftInPlaceIsPutBack(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.write(tasksPath, noTasks)
	s.start()
	reformatted := "// mine\n" + noTasks
	s.write(tasksPath, reformatted)
	s.wantNothingPending()
	s.write(tasksPath, folderOpenTask("one"))
	first := s.only(tasksPath, model.Quarantined)
	s.write(tasksPath, folderOpenTask("two"))
	second := s.only(tasksPath, model.Quarantined)
	s.wantText(tasksPath, reformatted)
	if first.ID == second.ID || first.Burst != second.Burst && second.Time.Sub(first.Time) < state.BurstGap {
		t.Errorf("items: %+v, %+v", first, second)
	}

	s.allow(first.ID)
	s.wantText(tasksPath, folderOpenTask("one"))
	s.only(tasksPath, model.Quarantined)
}

func TestDeletedFileIsNotResurrected(t *testing.T) {
	t.Parallel()
	s := newRepository(t)
	s.write(hookPath, script("old"))
	s.start()
	must(t, os.Remove(s.path(hookPath)))
	s.wantNothingPending()
	s.write(hookPath, script("new"))
	if item := s.only(hookPath, model.Quarantined); !strings.Contains(item.Note, "without this hook") {
		t.Errorf("note: %q", item.Note)
	}
	s.wantText(hookPath, "")
}

func TestHookIsDormantUntilItIsExecutable(t *testing.T) {
	t.Parallel()
	s := newRepository(t)
	s.write(hookPath, script("old"))
	s.start()
	s.write(hookPath, "echo new\n")
	s.wantNothingPending()
	recorded := time.Now()
	must(t, os.Chmod(s.path(hookPath), 0o755))
	s.only(hookPath, model.Quarantined)
	if stat, _ := safefs.Lstat(s.path(hookPath)); s.read(hookPath) != script("old") &&
		(stat.Mode&0o111 != 0 || time.Since(recorded) < justWritten/2) {
		t.Errorf("in place: %q, mode %v", s.read(hookPath), stat.Mode)
	}
}

func TestHookWrittenInPiecesAndThenMadeExecutableLeavesNoPiece(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	began := time.Now()
	for _, text := range []string{"echo a\n", "echo a\necho b\n", "echo a\necho b\necho c\n"} {
		s.write(hookPath, text)
		s.wantNothingPending()
	}
	must(t, os.Chmod(s.path(hookPath), 0o755))
	s.only(hookPath, model.Quarantined)
	if left := s.read(hookPath); left != "" && time.Since(began) < justWritten {
		t.Errorf("%q is left in place", left)
	}
}

func TestEmptyPlaceholderIsLeftAloneAndPutBack(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.write(tasksPath, "")
	s.wantNothingPending()
	s.write(tasksPath, folderOpenTask("x"))
	s.only(tasksPath, model.Quarantined)
	if stat, err := safefs.Lstat(s.path(tasksPath)); err != nil || stat.Size != 0 {
		t.Errorf("placeholder: %+v, %v", stat, err)
	}
}

func TestOnlyOffendingGitKeysAreStrippedAndAllowedAsOne(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	s.write(".git/config", s.read(".git/config")+"[core]\n\tfsmonitor = ./a\n[user]\n\tname = Kept\n")
	first := s.only(".git/config", model.Quarantined)
	s.git("config", "core.sshCommand", "./b")
	item := s.only(".git/config", model.Quarantined)
	s.git("config", "user.email", "later@example.invalid")
	if list := s.git("config", "--local", "-l"); strings.Contains(list, "./") || !strings.Contains(list, "Kept") {
		t.Fatalf("config:\n%s", list)
	}

	s.allow(item.ID)
	if item.Burst != first.Burst { // the machine was too slow for one burst
		s.allow(first.ID)
	}
	s.wantNothingPending()
	for _, want := range []string{"fsmonitor=./a", "sshcommand=./b", "Kept", "later@"} {
		if list := s.git("config", "--local", "-l"); !strings.Contains(list, want) {
			t.Errorf("%s is missing from\n%s", want, list)
		}
	}
}

func TestAnothersConfigLockIsNeverDeleted(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	s.write(".git/config.lock", "")
	s.write(".git/config", s.read(".git/config")+"[core]\n\tfsmonitor = ./a\n")
	s.only(".git/config", model.Quarantined)
	if _, err := os.Lstat(s.path(".git/config.lock")); err != nil || strings.Contains(s.read(".git/config"), "fsmonitor") {
		t.Errorf("lock: %v; config: %s", err, s.read(".git/config"))
	}
}

func TestLinkIsQuarantinedAndNeverItsTarget(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	target := s.options.Dirs.Home + "/hook"
	s.write(target, script("linked"))
	must(t, os.Symlink(target, s.path(hookPath)))
	s.allow(s.only(hookPath, model.Quarantined).ID)
	s.wantText(hookPath, script("linked"))

	s.write(target, script("changed"))
	s.await(hookPath, model.Quarantined)
	s.wantText(hookPath, "")
	s.wantText(target, script("changed"))
}

func TestAcceptedLinkOutlivesItsTargetWhichStaysGuarded(t *testing.T) {
	t.Parallel()
	s := newRepository(t)
	s.write("scripts/check", script("a"))
	must(t, os.Symlink("../../scripts/check", s.path(hookPath)))
	s.start()
	must(t, os.Remove(s.path("scripts/check")))
	s.wantNothingPending()
	s.restart()
	s.wantNothingPending()
	s.write("scripts/check", script("b"))
	s.only("scripts/check", model.Quarantined)
}

func TestScriptOfAnApprovedCommandIsGuarded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.write(tasksPath, folderOpenTask("./node_modules/x/run.sh"))
	s.write("node_modules/x/run.sh", script("old"))
	s.start().restart()
	s.write("node_modules/x/run.sh", script("new"))
	item := s.await("node_modules/x/run.sh", model.Quarantined)
	s.wantText("node_modules/x/run.sh", script("old"))

	_, err := s.Allow(t.Context(), api.Decision{IDs: []model.ItemID{item.ID}, AlertOnly: true})
	must(t, err)
	s.write("node_modules/x/run.sh", script("free"))
	s.wantNothingPending()
	if notices := s.notices(); notices[len(notices)-1].Action != model.Alert {
		t.Errorf("notices: %+v", notices)
	}
}

func TestApprovalDoesNotCoverAScriptThatChangedAfterItWasShown(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.write("run.sh", script("shown"))
	s.write(tasksPath, folderOpenTask("./run.sh"))
	shown := s.only(tasksPath, model.Quarantined)
	s.write("run.sh", script("swapped"))
	renewed := s.only(tasksPath, model.Quarantined)
	if outcome := s.tryAllow(shown.ID); !strings.Contains(outcome.Refused, renewed.ID.Short()) {
		t.Fatalf("outcome: %+v", outcome)
	}
	detail, err := s.Show(renewed.ID)
	must(t, err)
	if len(detail.Referenced) != 1 || string(detail.Referenced[0].Data) != script("swapped") {
		t.Fatalf("referenced: %+v", detail.Referenced)
	}
	s.allow(renewed.ID)
	s.wantNothingPending()
	s.wantText("run.sh", script("swapped"))
}

func TestObserveModeAndPauseTouchNothing(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]func(*site){
		"observe": func(s *site) { s.options.Mode = api.Observe; s.start() },
		"pause":   func(s *site) { must(s.t, s.start().Pause(s.t.Context(), time.Hour)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newRepository(t)
			begin(s)
			s.write(hookPath, script("new"))
			item := s.only(hookPath, model.Unreviewed)

			s.options.Mode = api.Enforce
			s.restart()
			s.wantText(hookPath, script("new"))
			if s.only(hookPath, model.Unreviewed).ID != item.ID {
				t.Error("the item changed its ID")
			}
			must(t, os.Remove(s.path(hookPath)))
			s.wantNothingPending()
		})
	}
}

func TestOverrideChangesTheAction(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	settings := s.options.Settings
	settings.Policy = verdict.Policy{{Rule: "git.*", Action: model.Alert}}
	s.Reconfigure(settings)
	s.settle()
	s.write(hookPath, script("new"))
	s.wantNothingPending()
	if notices := s.notices(); len(notices) != 1 || notices[0].Action != model.Alert {
		t.Fatalf("notices: %+v", notices)
	}

	// What is in place stays when the override goes; what comes next does not.
	s.Reconfigure(s.options.Settings)
	s.wantNothingPending()
	s.write(hookPath, script("next"))
	s.only(hookPath, model.Quarantined)
	s.wantText(hookPath, script("new"))
}

func TestRemovedDenyRuleRaisesAnAlert(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.write(".claude/settings.json", `{"permissions": {"deny": ["Bash(curl:*)"]}}`)
	s.start()
	s.write(".claude/settings.json", `{}`)
	s.wantNothingPending()
	if notices := s.notices(); len(notices) != 1 || !strings.Contains(notices[0].Note, "curl") {
		t.Errorf("notices: %+v", notices)
	}
}

func TestSecretsAreRedactedExceptInShow(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.write(tasksPath, folderOpenTask("deploy --password hunter2"))
	item := s.only(tasksPath, model.Quarantined)
	detail, err := s.Show(item.ID)
	must(t, err)
	shown, listed, logged := detail.Capabilities[0].Value, item.Capabilities[0].Value, s.notices()[0].Capabilities[0].Value
	if !strings.Contains(shown, "hunter2") || strings.Contains(listed+logged, "hunter2") {
		t.Errorf("show %q, pending %q, log %q", shown, listed, logged)
	}
}

func TestHomeFilesAreAlertedOn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.options.Home = true
	zshrc := s.options.Dirs.Home + "/.zshrc"
	s.write(zshrc, "true\n")
	s.start()
	s.write(zshrc, "true\n./x\n")
	s.only(zshrc, model.Unreviewed)
	s.wantText(zshrc, "true\n./x\n")
	if notices := s.notices(); len(notices) != 1 || notices[0].Path != zshrc {
		t.Errorf("notices: %+v", notices)
	}
}
