package guard

import (
	"path/filepath"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs/git"
)

// checkoutOf returns the repository that could have checked a path out, or nil.
func (rs *repositories) checkoutOf(p place) *git.Repo {
	if rs.layout.InGitDir(p.path) {
		return nil
	}
	// Whoever can write a work tree can make a repository in it, and commit anything there.
	for inner := p.repo; inner != nil && rs.layout.Inside(filepath.Dir(inner.WorkTree)); {
		outer := rs.placeOf(inner.WorkTree).repo
		if outer == nil || !rs.layout.Inside(outer.WorkTree) {
			break
		}
		_, linked := inner.MainWorkTree()
		isWorktree := linked && (inner.CommonDir == outer.CommonDir || !model.Within(inner.CommonDir, outer.WorkTree))
		if !isWorktree && !inner.IsSubmoduleOf(outer) {
			return nil
		}
		inner = outer
	}
	return p.repo
}

func indexState(repo *git.Repo, path string) git.IndexState {
	relative, _ := model.Below(path, repo.WorkTree)
	state, _ := repo.Index(relative) // unreadable counts as untracked
	return state
}

func hasBlob(repo *git.Repo, a *assessment) bool {
	if a.Snapshot.IsLink() {
		return repo.HasBlob([]byte(a.Snapshot.Link))
	}
	if a.Snapshot.Unreadable != "" {
		return false
	}
	content, err := a.Snapshot.LoadedFrom(a.Path)
	return err == nil && repo.HasBlob(content.Data)
}

func (rs *repositories) holds(a *assessment) bool {
	repo := rs.checkoutOf(a.place)
	return repo != nil && hasBlob(repo, a)
}

func (rs *repositories) tracks(p place) bool {
	repo := rs.checkoutOf(p)
	return repo != nil && indexState(repo, p.path) != git.Untracked
}

// checkedOut says whether git itself checked a version out, and whether it is at
// work. Git stores a blob before it writes the file, and holds index.lock until
// the index lists it.
func (r *root) checkedOut(a *assessment) (why excuse, busy bool) {
	repo := r.repos.checkoutOf(a.place)
	if repo == nil {
		return "", false
	}
	busy = repo.Busy() // before the index is read, or git could finish between the two
	if a.Rejected || r.guard.settings.Load().FromGit == model.Quarantine {
		return "", busy
	}
	switch state := indexState(repo, a.Path); {
	case state == git.Unmerged:
		return cameWithGit, busy
	case (state == git.Untracked && !busy) || !hasBlob(repo, a):
		return "", busy
	case state == git.Untracked:
		return awaitsGit, busy
	}
	return cameWithGit, busy
}

// offends reports whether a version would be quarantined if it were at path now.
func (r *root) offends(path string, snapshot safefs.Snapshot) bool {
	if snapshot.Blank() || r.untouchable(path) != "" {
		return false
	}
	a := r.assessVersion(path, snapshot)
	if len(a.Offending) == 0 {
		return false
	}
	why, _ := r.checkedOut(a)
	return why == ""
}
