package guard

import (
	"os"
	"strings"
	"testing"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

func TestAPassDoesNotApproveWhatIsExposed(t *testing.T) {
	s := newRepository(t)
	s.options.Quota = 1 << 10
	s.start().write(hookPath, script("planted")+strings.Repeat("# padding\n", 2000))
	s.only(hookPath, model.Exposed)
	s.closePass(s.typed(s.cover(hookPath))) // vim, and :q
	s.wantNotSilentlyInPlace(hookPath, "planted")
}

func TestAMuteOfAWorktreeApprovesNothingInTheMainOne(t *testing.T) {
	s := withWorktree(t)
	request := api.MuteRequest{Location: model.At(s.path("scratch"))}
	_, err := s.Mute(t.Context(), request)
	must(t, err)
	s.write("scratch/"+tasksPath, folderOpenTask("planted"))
	s.wantNothingPending()
	s.write("shop/"+tasksPath, folderOpenTask("planted"))
	s.wantNotSilentlyInPlace("shop/"+tasksPath, "planted")
}

func TestWhatCameAndWentUnderAMuteIsNewsAfterwards(t *testing.T) {
	s := newRepository(t).start()
	request := api.MuteRequest{Location: model.At(s.root)}
	_, err := s.Mute(t.Context(), request)
	must(t, err)
	s.write(hookPath, script("planted"))
	s.settle()
	must(t, os.Remove(s.path(hookPath)))
	_, err = s.Unmute(t.Context(), request)
	must(t, err)
	s.write(hookPath, script("planted"))
	s.wantNotSilentlyInPlace(hookPath, "planted")
}

func TestRunDoesNotKeepWhatWasRejected(t *testing.T) {
	s := newRepository(t).start()
	s.write(hookPath, script("planted"))
	s.reject(s.only(hookPath, model.Quarantined).ID)
	told := len(s.notices())
	s.runPass()
	s.write(hookPath, script("planted"))
	s.settle()
	if s.read(hookPath) != "" {
		t.Fatalf("it is in place, with %d new notices", len(s.notices())-told)
	}
}

func TestANarrowerPassDoesNotMaskAWiderOne(t *testing.T) {
	s := newRepository(t).start()
	_, err := s.OpenPass(t.Context(), api.PassRequest{
		Kind: model.PassTimed, Covers: []model.Cover{s.cover(hookPath)}, Seconds: 600,
	})
	must(t, err)
	s.typed(s.cover(hookPath, "stub.*"))
	s.write(hookPath, script("mine"))
	s.settle()
	s.wantText(hookPath, script("mine"))
}

func TestAPassDoesNotApproveWhatGitBrings(t *testing.T) {
	s := withColleague(t).start()
	_, err := s.OpenPass(t.Context(), api.PassRequest{
		Kind: model.PassTimed, Covers: []model.Cover{s.cover(tasksPath)}, Seconds: 600,
	})
	must(t, err)
	s.git("switch", "-q", "theirs")
	s.wantNotSilentlyInPlace(tasksPath, "folderOpen")
}

func TestEditingAnUnreviewedScriptLeavesItWaiting(t *testing.T) {
	s := newRepository(t).start()
	pass := s.runPass()
	s.write(hookPath, script("theirs"))
	_, err := s.ClosePass(t.Context(), pass)
	must(t, err)
	item := s.only(hookPath, model.Unreviewed)
	edited := script("theirs") + "echo mine\n"
	_, err = s.Install(t.Context(), api.Edit{Location: item.Location, Data: []byte(edited), Replaces: item.SHA256})
	must(t, err)
	if now := s.only(hookPath, model.Unreviewed); now.SHA256 == item.SHA256 {
		t.Errorf("the item still shows the earlier version")
	}
	s.wantText(hookPath, edited)
}
