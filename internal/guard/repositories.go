package guard

import (
	"path/filepath"
	"strings"

	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs/git"
)

// repositories finds the repositories around a root's paths.
type repositories struct {
	layout *survey.Layout
	open   map[string]repository // by work tree
}

// repository is an open repository, with the state of the .git that it was opened by.
type repository struct {
	*git.Repo
	dotGit safefs.Stat
}

func newRepositories(layout *survey.Layout) *repositories {
	return &repositories{layout: layout, open: map[string]repository{}}
}

// at returns the repository whose work tree is dir, or nil.
func (rs *repositories) at(dir string) *git.Repo {
	stat, err := safefs.Lstat(filepath.Join(dir, ".git"))
	if err != nil {
		delete(rs.open, dir)
		return nil
	}
	if stat.Mode.IsDir() {
		stat = safefs.Stat{Inode: stat.Inode} // its times change with all that git does
	}
	if known, cached := rs.open[dir]; cached && known.dotGit == stat {
		return known.Repo
	}
	repo, err := git.Open(dir)
	if err != nil {
		return nil
	}
	// Git writes a worktree's commondir after its .git, so a pointer is kept only once it is whole.
	if safefs.Exists(filepath.Join(repo.CommonDir, "objects")) {
		rs.open[dir] = repository{repo, stat}
	}
	return repo
}

// place is a path with the nearest repository above it, if there is one.
type place struct {
	path string
	repo *git.Repo
}

func (rs *repositories) placeOf(path string) place {
	p := place{path: path}
	for dir := path; dir != "/" && p.repo == nil; {
		dir = filepath.Dir(dir)
		p.repo = rs.at(dir)
	}
	return p
}

func (p place) inMainWorkTree() string {
	if p.repo != nil && p.repo.GitDir != p.repo.CommonDir && filepath.Base(p.path) != ".git" {
		if main, linked := p.repo.MainWorkTree(); linked {
			return main + p.path[len(p.repo.WorkTree):]
		}
	}
	return p.path
}

// worktreeMayBeMoving reports whether the path lies in a worktree that its repository
// does not point back to. `git worktree move` renames first, and mends that after.
func (p place) worktreeMayBeMoving() bool {
	if p.repo == nil || p.repo.GitDir == p.repo.CommonDir {
		return false
	}
	_, linked := p.repo.MainWorkTree()
	return !linked
}

// workspaceOf returns what the ledger names for a path: the outermost repository
// in the root, or else the root.
func (r *root) workspaceOf(path string) string {
	if r.isHome() || !r.layout.Inside(path) {
		return r.path
	}
	for dir := r.path; ; {
		if safefs.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
		rest, more := model.Below(path, dir)
		if !more {
			return r.path
		}
		next, _, _ := strings.Cut(rest, "/")
		dir = filepath.Join(dir, next)
	}
}
