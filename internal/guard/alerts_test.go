package guard

import (
	"os"
	"testing"

	"trustwatch/internal/model"
)

func TestAnInstallScriptIsPendingAndRejectingItLosesNoOtherEdit(t *testing.T) {
	t.Parallel()
	s := newRepository(t)
	s.write("package.json", `{"name": "shop"}`)
	s.start()
	for range 2 { // what was removed is news again
		told := len(s.notices())
		s.write("package.json", `{"name": "shop", "scripts": {"postinstall": "./planted"}}`)
		item := s.only("package.json", model.Unreviewed)
		s.write("package.json", `{"name": "store", "scripts": {"postinstall": "./planted"}}`)
		s.settle()
		s.reject(item.ID)
		s.wantNothingPending()
		s.wantText("package.json", `{"name": "store"}`)
		if notices := s.notices(); len(notices) != told+1 {
			t.Fatalf("notices: %+v", notices)
		}
	}
}

func TestOneSaveCanBeBothQuarantinedAndLive(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	s.write("package.json", `{"name": "shop", "scripts": {"postinstall": "./a"}, "lint-staged": {"*": "./b"}}`)
	items := s.settle()
	if len(items) != 2 || items[0].State == items[1].State {
		t.Fatalf("pending: %+v", items)
	}
	for _, item := range items {
		s.reject(item.ID)
	}
	s.wantNothingPending()
	s.wantText("package.json", `{"name": "shop"}`)
}

func TestAnAlertThatNeedsADeliberateRunHasAnIDAndIsNotPending(t *testing.T) {
	t.Parallel()
	const task = `{"tasks": [{"label": "a", "type": "shell", "command": "./x"}]}`
	s := newRepository(t)
	s.write(tasksPath, noTasks)
	s.start()
	for round := range 2 {
		s.write(tasksPath, task)
		s.wantNothingPending()
		notices := s.notices()
		if len(notices) != round+1 || notices[round].State != model.Reported || s.kept(notices[round].ID) != task {
			t.Fatalf("notices: %+v", notices)
		}
		s.write(tasksPath, noTasks)
		s.settle()
	}
	s.write(tasksPath, task)
	s.settle()
	s.reject(s.notices()[2].ID)
	s.wantText(tasksPath, noTasks)
}

func TestAVersionThatGitBringsBackIsPendingButNotAnnouncedAgain(t *testing.T) {
	t.Parallel()
	s := withColleague(t).start()
	for range 3 {
		s.git("switch", "-q", "theirs")
		s.only(tasksPath, model.Unreviewed)
		s.git("switch", "-q", "main")
		s.wantNothingPending()
	}
	if notices := s.notices(); len(notices) != 1 {
		t.Errorf("notices: %+v", notices)
	}
}

func TestRejectingARemovedProtectionPutsItBack(t *testing.T) {
	t.Parallel()
	const path, guarded = ".claude/settings.json", `{"permissions": {"deny": ["Bash(curl:*)"]}}`
	for name, remove := range map[string]func(*site){
		"emptied": func(s *site) { s.write(path, `{}`) },
		"deleted": func(s *site) { must(s.t, os.Remove(s.path(path))) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.write(path, guarded)
			remove(s.start())
			s.settle()
			s.reject(s.notices()[0].ID)
			s.wantText(path, guarded)
		})
	}
}
