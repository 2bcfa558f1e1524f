package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwatch/internal/model"
)

// withColleague returns a repository on main, whose branch "theirs" adds an automatic task.
func withColleague(t *testing.T) *site {
	t.Helper()
	s := newRepository(t)
	s.write(tasksPath, noTasks)
	s.commitAll()
	s.git("switch", "-qc", "theirs")
	s.write(tasksPath, folderOpenTask("theirs"))
	s.commitAll()
	s.git("switch", "-q", "main")
	return s
}

func TestWhatGitChecksOutStaysAndClearsItself(t *testing.T) {
	t.Parallel()
	s := withColleague(t).start()
	s.git("switch", "-q", "theirs")
	s.only(tasksPath, model.Unreviewed)
	if status := s.git("status", "--porcelain"); status != "" {
		t.Fatalf("the tree is dirty: %s", status)
	}
	s.git("switch", "-q", "main")
	s.wantNothingPending()
}

func TestFromGitQuarantineMakesNoException(t *testing.T) {
	t.Parallel()
	s := withColleague(t)
	s.options.FromGit = model.Quarantine
	s.start().git("switch", "-q", "theirs")
	s.only(tasksPath, model.Quarantined)
	s.wantText(tasksPath, noTasks)
}

func TestRejectedContentIsTakenOutEvenIfGitBringsIt(t *testing.T) {
	t.Parallel()
	s := withColleague(t).start()
	s.git("switch", "-q", "theirs")
	item := s.only(tasksPath, model.Unreviewed)
	s.reject(item.ID)
	s.wantNothingPending()
	s.wantText(tasksPath, noTasks)
	if s.kept(item.ID) != folderOpenTask("theirs") {
		t.Error("the rejected content is not readable")
	}
	s.git("restore", ".")
	s.only(tasksPath, model.Quarantined)
}

func TestUnreviewedContentStaysPendingBesideALaterVersionInQuarantine(t *testing.T) {
	t.Parallel()
	s := withColleague(t).start()
	s.git("switch", "-q", "theirs")
	s.only(tasksPath, model.Unreviewed)
	s.write(tasksPath, folderOpenTask("agent"))
	items := s.settle()
	if len(items) != 2 || items[0].State != model.Unreviewed || items[1].State != model.Quarantined {
		t.Fatalf("pending: %+v", items)
	}
	s.reject(items[1].ID)
	s.wantText(tasksPath, folderOpenTask("theirs"))
	s.only(tasksPath, model.Unreviewed)
}

func TestStoredBlobAtAnUntrackedPathIsQuarantinedOnceGitHasFinished(t *testing.T) {
	t.Parallel()
	s := withColleague(t).start()
	s.write(".git/index.lock", "")
	s.write("sub/"+tasksPath, folderOpenTask("theirs"))
	waiting := s.only("sub/"+tasksPath, model.Unreviewed)
	must(t, os.Remove(s.path(".git/index.lock")))
	if s.await("sub/"+tasksPath, model.Quarantined).ID != waiting.ID {
		t.Error("the version changed its ID")
	}
	s.wantText("sub/"+tasksPath, "")
}

func TestNestedRepositoryCannotVouchForItsFiles(t *testing.T) {
	t.Parallel()
	s := withColleague(t).start()
	s.git("clone", "-q", "-b", "theirs", ".", "nested")
	s.only("nested/"+tasksPath, model.Quarantined)
}

func TestLinkedWorktreeIsWatchedAndSharesApprovals(t *testing.T) {
	t.Parallel()
	for _, where := range []string{"../elsewhere", "inside"} {
		t.Run(where, func(t *testing.T) {
			s := withColleague(t)
			s.git("switch", "-q", "theirs")
			s.start().git("worktree", "add", "-q", "-b", "work", where)
			s.wantNothingPending()

			tasks := filepath.Join(s.root, where, tasksPath)
			s.write(tasks, folderOpenTask("agent"))
			s.allow(s.only(tasks, model.Quarantined).ID)
			s.write(tasksPath, folderOpenTask("agent"))
			s.wantNothingPending()

			s.git("worktree", "remove", "--force", where)
			s.wantNothingPending()
			if status := s.Status(); !status.Healthy() || len(status.Workspaces) != 1 || len(s.notices()) != 1 {
				t.Errorf("status %+v, notices %+v", status, s.notices())
			}
		})
	}
}

func TestHooksPathIsJudgedByTheHooksThatItActivates(t *testing.T) {
	t.Parallel()
	s := newRepository(t).start()
	s.git("config", "core.hooksPath", "empty")
	s.wantNothingPending()
	s.write("empty/pre-commit", script("later"))
	s.reject(s.await("empty/pre-commit", model.Quarantined).ID)

	s.write("full/pre-commit", script("waiting"))
	s.git("config", "core.hooksPath", "full")
	item := s.only(".git/config", model.Quarantined)
	if got := s.git("config", "core.hooksPath"); got != "empty" {
		t.Fatalf("hooksPath is %q", got)
	}
	s.allow(item.ID)
	s.wantNothingPending()
	s.wantText("full/pre-commit", script("waiting"))
}

func TestGitDirectoryIsKnownByItsShape(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.git("init", "-q", "--bare", "--template=", "innocent")
	s.wantNothingPending()
	s.git("-C", "innocent", "config", "core.fsmonitor", "./x")
	s.only("innocent/config", model.Quarantined)
	if strings.Contains(s.read("innocent/config"), "fsmonitor") {
		t.Error("the key is still there")
	}
}
