package guard

import (
	"os"
	"strings"
	"testing"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

func TestAllowMergesWithNewerWork(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.write(tasksPath, noTasks)
	s.start().write(tasksPath, folderOpenTask("x"))
	item := s.only(tasksPath, model.Quarantined)
	s.write(tasksPath, "// newer\n"+noTasks)
	s.allow(item.ID)
	s.wantNothingPending()
	s.wantText(tasksPath, "// newer\n"+folderOpenTask("x"))
}

func TestAllowRefusesToOverwriteNewerWork(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.write(tasksPath, folderOpenTask("x"))
	item := s.only(tasksPath, model.Quarantined)
	s.write(tasksPath, noTasks)
	if outcome := s.tryAllow(item.ID); !strings.Contains(outcome.Refused, "trustwatch edit") {
		t.Errorf("outcome: %+v", outcome)
	}
	s.wantText(tasksPath, noTasks)
	s.only(tasksPath, model.Quarantined)
}

func TestUnknownIDDecidesNothing(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	s.write(hookPath, script("new"))
	item := s.only(hookPath, model.Quarantined)
	for _, bad := range []model.ItemID{"", "zz"} {
		if _, err := s.Allow(t.Context(), api.Decision{IDs: []model.ItemID{item.ID, bad}}); !model.IsRefusal(err) {
			t.Errorf("%q: %v", bad, err)
		}
	}
	s.only(hookPath, model.Quarantined)
}

func TestEditAndRestore(t *testing.T) {
	t.Parallel()
	s := newRepository(t)
	s.write(hookPath, script("old"))
	s.start()
	edit := api.Edit{Location: model.At(s.path(hookPath)), Data: []byte(script("edited")), Replaces: "stale"}
	if _, err := s.Install(t.Context(), edit); !model.IsRefusal(err) {
		t.Fatalf("a stale edit: %v", err)
	}
	edit.Replaces = model.DigestOf([]byte(script("old")))
	_, err := s.Install(t.Context(), edit)
	must(t, err)
	s.wantNothingPending()
	s.wantText(hookPath, script("edited"))

	s.restart()
	_, err = s.Restore(t.Context(), api.Restore{Location: edit.Location})
	must(t, err)
	s.wantText(hookPath, script("old"))
	_, err = s.Restore(t.Context(), api.Restore{Location: edit.Location, SHA256: model.DigestOf(edit.Data)[:6]})
	must(t, err)
	s.wantText(hookPath, script("edited"))
	s.wantNoInertFiles()
	if len(s.notices()) > 0 {
		t.Errorf("notices: %+v", s.notices())
	}
}

func TestAddTakesABaselineAndRemoveKeepsWhatIsQuarantined(t *testing.T) {
	t.Parallel()
	s := newRepository(t)
	s.write(hookPath, script("old"))
	s.options.Watch = nil
	s.start()
	if _, err := s.Check(t.Context(), s.root); !model.IsRefusal(err) {
		t.Fatalf("check of an unwatched directory: %v", err)
	}
	caps, err := s.Add(t.Context(), s.root)
	must(t, err)
	if len(caps) != 1 {
		t.Fatalf("baseline: %+v", caps)
	}
	s.stop()
	s.write(hookPath, script("while stopped"))
	item := s.start().only(hookPath, model.Quarantined)
	s.wantText(hookPath, script("old"))

	must(t, s.Remove(t.Context(), s.root))
	s.write(hookPath, script("unwatched"))
	s.restart()
	s.wantText(hookPath, script("unwatched"))
	if s.kept(item.ID) != script("while stopped") {
		t.Error("the quarantined content is gone")
	}
}

func TestWatchingTheParentDoesNotTrustAChildAnew(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	must(t, os.Mkdir(s.path("known"), 0o755))
	s.options.Watch = []string{s.path("known")}
	s.start().stop()
	s.write("known/"+tasksPath, folderOpenTask("planted"))
	s.write("other/"+tasksPath, folderOpenTask("always there"))
	s.options.Watch = []string{s.root}
	s.start().only("known/"+tasksPath, model.Quarantined)
}

func TestCheckFromASubdirectoryCoversItsRepository(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.git("init", "-q", "shop")
	s.git("init", "-q", "other")
	s.write("shop/src/main.go", "package main\n")
	s.start().write("shop/"+hookPath, script("new"))
	for dir, want := range map[string]int{"shop/src": 1, "other": 0, ".": 1} {
		if items, err := s.Check(t.Context(), s.path(dir)); err != nil || len(items) != want {
			t.Errorf("%s: %+v, %v", dir, items, err)
		}
	}
}

func TestRefusedWriteCanBeAllowedLater(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	data := []byte(folderOpenTask("x"))
	for rel, want := range map[string]model.Action{tasksPath: model.Quarantine, "main.go": model.Record} {
		if judgement, err := s.Judge(t.Context(), s.path(rel), data, 0); err != nil || judgement.Action != want {
			t.Errorf("%s: %+v, %v", rel, judgement, err)
		}
	}
	item, err := s.Hold(t.Context(), s.path(tasksPath), data, 0, model.Writer{Agent: "codex", Evidence: model.EvidenceHook})
	must(t, err)
	s.allow(item.ID)
	s.wantNothingPending()
	s.wantText(tasksPath, string(data))
}

func TestAnEditApprovesWhatItAddsAndNothingThatWasPending(t *testing.T) {
	t.Parallel()
	const path = ".mcp.json"
	s := newSite(t).start()
	must(t, s.Pause(t.Context(), time.Hour))
	s.write(path, `{"mcpServers": {"planted": {"command": "./a"}}}`)
	planted := s.only(path, model.Unreviewed)
	must(t, s.Resume(t.Context()))

	edited := `{"mcpServers": {"planted": {"command": "./a"}, "mine": {"command": "./b"}}}`
	_, err := s.Install(t.Context(), api.Edit{Location: planted.Location, Data: []byte(edited), Replaces: planted.SHA256})
	must(t, err)
	s.wantText(path, edited)
	if left := s.only(path, model.Unreviewed); !sameCapabilities(left.Capabilities, planted.Capabilities) {
		t.Errorf("pending: %+v", left.Capabilities)
	}
}
