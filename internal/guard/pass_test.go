package guard

import (
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

func (s *site) typed(covers ...model.Cover) api.PassSelection {
	s.t.Helper()
	request := api.PassRequest{Kind: model.PassTyped, Covers: covers, PID: os.Getpid(), Command: "x --password hunter2"}
	pass, err := s.OpenPass(s.t.Context(), request)
	must(s.t, err)
	return api.PassSelection{ID: pass.ID}
}

func (s *site) cover(rel string, rules ...string) model.Cover {
	return model.Cover{Location: model.At(s.path(rel)), Rules: rules}
}

func (s *site) closePass(pass api.PassSelection) api.PassResult {
	s.t.Helper()
	result, err := s.ClosePass(s.t.Context(), pass)
	must(s.t, err)
	return result
}

func TestATypedPassApprovesItsFileAndNoOtherAndNotAfterwards(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	pass := s.typed(s.cover(hookPath))
	if open := s.Status().Passes; len(open) != 1 || strings.Contains(open[0].Command, "hunter2") {
		t.Errorf("open: %+v", open)
	}
	s.write(hookPath, script("typed"))
	s.write(tasksPath, folderOpenTask("planted"))
	kept := s.closePass(pass).Kept
	if len(kept) != 1 || kept[0].Writer.Evidence != model.EvidenceTyped || len(kept[0].Capabilities) != 1 {
		t.Fatalf("kept: %+v", kept)
	}
	s.reject(s.only(tasksPath, model.Quarantined).ID)
	s.write(hookPath, script("later"))
	s.only(hookPath, model.Quarantined)
	s.wantText(hookPath, script("typed"))
	if recorded := s.entries(func(e model.Entry) bool { return e.Event == model.EventPass }); len(recorded) != 2 {
		t.Errorf("entries: %+v", recorded)
	}
}

func TestWhatAPassDoesNotCover(t *testing.T) {
	t.Parallel()
	plant := func(s *site) { s.write(hookPath, script("planted")) }
	for name, write := range map[string]func(*site){
		"an earlier write": func(s *site) {
			plant(s)
			s.typed(s.cover(hookPath))
		},
		"a rule that the command does not write": func(s *site) {
			s.typed(s.cover(hookPath, "stub.*"))
			plant(s)
		},
		"a write that the hook saw an agent make": func(s *site) {
			s.AddWitness(func(string, time.Time) (model.Writer, bool) {
				return model.Writer{Agent: "codex", Evidence: model.EvidenceHook}, true
			})
			s.typed(s.cover(hookPath))
			plant(s)
		},
		"a write after a restart": func(s *site) {
			s.typed(s.cover(hookPath))
			s.restart()
			plant(s)
		},
		"a write after its shell has ended": func(s *site) {
			shell := exec.Command("true")
			must(s.t, shell.Run())
			request := api.PassRequest{Kind: model.PassTyped, Covers: []model.Cover{s.cover(hookPath)}, PID: shell.Process.Pid}
			_, err := s.OpenPass(s.t.Context(), request)
			must(s.t, err)
			plant(s)
		},
		"a whole tree, for a typed command": func(s *site) {
			s.typed(model.Cover{Location: model.At(s.root), Tree: true})
			plant(s)
		},
		"anything, once the system's config forbids passes": func(s *site) {
			s.typed(s.cover(hookPath))
			s.options.NoPasses = true
			s.Reconfigure(s.options.Settings)
			plant(s)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newRepository(t).start()
			write(s)
			s.only(hookPath, model.Quarantined)
		})
	}
}

func TestATimedPassEndsOnTime(t *testing.T) {
	t.Parallel()
	s := newRepository(t)
	var later atomic.Int64
	s.options.Now = func() time.Time { return time.Now().Add(time.Duration(later.Load())) }
	_, err := s.start().OpenPass(t.Context(), api.PassRequest{
		Kind: model.PassTimed, Covers: []model.Cover{s.cover(hookPath)}, Seconds: 600,
	})
	must(t, err)
	s.write(hookPath, script("in time"))
	s.wantNothingPending()
	later.Store(int64(11 * time.Minute))
	s.write(hookPath, script("too late"))
	s.only(hookPath, model.Quarantined)
	if notices := s.notices(); len(notices) != 2 || notices[0].State != model.Allowed {
		t.Errorf("notices: %+v", notices)
	}
}

func TestATypedLineDoesNotApproveWhatWasPlantedInTheSameScript(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	s.write(".envrc", "./planted\n")
	s.only(".envrc", model.Unreviewed)
	pass := s.typed(s.cover(".envrc"))
	s.write(".envrc", "./planted\nexport MINE=1\n")
	if result := s.closePass(pass); len(result.Kept) > 0 || len(result.Pending) != 1 {
		t.Errorf("result: %+v", result)
	}
}

func TestWhatRunWritesStaysUnreviewed(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	pass, err := s.OpenPass(t.Context(), api.PassRequest{
		Kind: model.PassRun, Covers: []model.Cover{s.cover(".git/hooks")}, PID: os.Getpid(),
	})
	must(t, err)
	s.write(tasksPath, folderOpenTask("generated"))
	result := s.closePass(api.PassSelection{ID: pass.ID})
	if item := s.only(tasksPath, model.Unreviewed); len(result.Pending) != 1 || result.Pending[0].ID != item.ID {
		t.Errorf("result: %+v", result)
	}
}

func TestAMuteFollowsItsRepositoryAndLeavesWhatItRecordedAccepted(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.git("init", "-q", "shop")
	_, err := s.start().Mute(t.Context(), api.MuteRequest{Location: model.At(s.path("shop")), Rule: "git.*"})
	must(t, err)
	must(t, os.Rename(s.path("shop"), s.path("store")))
	s.restart()
	s.write("store/"+hookPath, script("muted"))
	s.write("store/"+tasksPath, folderOpenTask("another rule"))
	s.reject(s.only("store/"+tasksPath, model.Quarantined).ID)

	lifted, err := s.Unmute(t.Context(), api.MuteRequest{Location: model.At(s.path("store"))})
	must(t, err)
	s.write("store/"+hookPath, script("after"))
	s.only("store/"+hookPath, model.Quarantined)
	s.wantText("store/"+hookPath, script("muted"))
	if len(lifted) != 1 {
		t.Errorf("lifted: %+v", lifted)
	}
}

func TestRevokeGoesBackOneApprovalAtATime(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	for _, word := range []string{"first", "second"} {
		s.write(hookPath, script(word))
		s.allow(s.only(hookPath, model.Quarantined).ID)
	}
	trust, err := s.Approvals(t.Context(), s.root)
	must(t, err)
	if got := trust.Approvals; len(got) != 2 || !got[0].InPlace || got[1].InPlace || got[0].Grounds != model.ByAllow {
		t.Fatalf("approvals: %+v", got)
	}
	for _, step := range []struct {
		request api.Revocation
		left    string
	}{
		{api.Revocation{IDs: []model.ItemID{trust.Approvals[0].ID}, Try: true}, script("second")},
		{api.Revocation{IDs: []model.ItemID{trust.Approvals[0].ID[:6]}}, script("first")},
		{api.Revocation{Paths: []model.Location{model.At(s.path(hookPath))}}, ""},
	} {
		_, err := s.Revoke(t.Context(), step.request)
		must(t, err)
		s.wantNothingPending()
		s.wantText(hookPath, step.left)
	}
}
