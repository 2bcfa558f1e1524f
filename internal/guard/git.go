package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs/git"
)

// repository is an open repository, with the state of the .git that it was opened by.
type repository struct {
	*git.Repo
	dotGit safefs.Stat
}

// judgedFile spares one verdict from searching for its repository again and again.
type judgedFile struct {
	path string
	repo *git.Repo
}

// repositoryAt returns the repository whose work tree is dir, or nil.
func (w *workspace) repositoryAt(dir string) *git.Repo {
	stat, err := safefs.Lstat(filepath.Join(dir, ".git"))
	if err != nil {
		delete(w.repositories, dir)
		return nil
	}
	if stat.Mode.IsDir() {
		stat = safefs.Stat{Inode: stat.Inode} // its times change with all that git does
	}
	if known, cached := w.repositories[dir]; cached && known.dotGit == stat {
		return known.Repo
	}
	repo, err := git.Open(dir)
	if err != nil {
		return nil
	}
	// Git writes a worktree's commondir after its .git, so a pointer is kept only once it is whole.
	if _, err := safefs.Lstat(filepath.Join(repo.CommonDir, "objects")); err == nil {
		w.repositories[dir] = repository{repo, stat}
	}
	return repo
}

// repositoryOf returns the nearest repository above a path, or nil.
func (w *workspace) repositoryOf(path string) *git.Repo {
	if w.judged.path == path && w.judged.repo != nil {
		return w.judged.repo
	}
	for dir := path; dir != "/"; {
		dir = filepath.Dir(dir)
		if repo := w.repositoryAt(dir); repo != nil {
			if w.judged.path == path {
				w.judged.repo = repo
			}
			return repo
		}
	}
	return nil
}

// nameFor returns the workspace that the ledger names for a path: the outermost
// repository in the watched directory, or else that directory.
func (w *workspace) nameFor(path string) string {
	if w.isHome() || !w.layout.Inside(path) {
		return w.root
	}
	for dir := w.root; ; {
		if _, err := safefs.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == path {
			return w.root
		}
		next, _, _ := strings.Cut(strings.TrimPrefix(path[len(dir):], "/"), "/")
		dir = filepath.Join(dir, next)
	}
}

// checkoutOf returns the repository that could have checked a path out, or nil.
func (w *workspace) checkoutOf(path string) *git.Repo {
	if w.layout.InGitDir(path) {
		return nil
	}
	repo := w.repositoryOf(path)
	// Whoever can write a work tree can make a repository in it, and commit anything there.
	for inner := repo; inner != nil && w.layout.Inside(filepath.Dir(inner.WorkTree)); {
		outer := w.repositoryOf(inner.WorkTree)
		if outer == nil || !w.layout.Inside(outer.WorkTree) {
			break
		}
		_, linked := inner.MainWorkTree()
		isWorktree := linked && (inner.CommonDir == outer.CommonDir || !model.Within(inner.CommonDir, outer.WorkTree))
		if !isWorktree && !inner.IsSubmoduleOf(outer) {
			return nil
		}
		inner = outer
	}
	return repo
}

func indexState(repo *git.Repo, path string) git.IndexState {
	state, _ := repo.Index(strings.TrimPrefix(path[len(repo.WorkTree):], "/")) // unreadable counts as untracked
	return state
}

func hasBlob(repo *git.Repo, a *assessment) bool {
	if a.Snapshot.IsLink() {
		return repo.HasBlob([]byte(a.Snapshot.Link))
	}
	if a.Snapshot.Unreadable != "" {
		return false
	}
	content, err := blob{a.Snapshot.Content, a.Path}.load()
	return err == nil && repo.HasBlob(content.Data)
}

func (w *workspace) isInGit(a *assessment) bool {
	repo := w.checkoutOf(a.Path)
	return repo != nil && hasBlob(repo, a)
}

func (w *workspace) isTracked(path string) bool {
	repo := w.checkoutOf(path)
	return repo != nil && indexState(repo, path) != git.Untracked
}

// gitExcuse says whether git itself checked a version out. Git stores a blob
// before it writes the file, and holds index.lock until the index lists it.
func (w *workspace) gitExcuse(a *assessment) excuse {
	if a.Rejected || w.guard.settings.Load().FromGit == model.Quarantine {
		return ""
	}
	repo := w.checkoutOf(a.Path)
	if repo == nil {
		return ""
	}
	busy := repo.Busy() // before the index is read, or git could finish between the two
	switch state := indexState(repo, a.Path); {
	case state == git.Unmerged:
		return cameWithGit
	case (state == git.Untracked && !busy) || !hasBlob(repo, a):
		return ""
	case state == git.Untracked:
		return awaitsGit
	}
	return cameWithGit
}

// gitMayBeWriting reports whether a version could be the first part of a checkout.
func (w *workspace) gitMayBeWriting(a *assessment) bool {
	repo := w.checkoutOf(a.Path)
	return repo != nil && repo.Busy() && isBeingWritten(a)
}

// worktreeMayBeMoving reports whether path lies in a worktree that its repository
// does not point back to. `git worktree move` renames first, and mends that after.
func (w *workspace) worktreeMayBeMoving(path string) bool {
	repo := w.repositoryOf(path)
	if repo == nil || repo.GitDir == repo.CommonDir {
		return false
	}
	_, linked := repo.MainWorkTree()
	return !linked
}

// isWorktreePointer reports whether path is a file that git writes as it adds a worktree.
func isWorktreePointer(path string) bool {
	return slices.Contains([]string{"gitdir", "commondir", "HEAD"}, filepath.Base(path)) &&
		filepath.Base(filepath.Dir(filepath.Dir(path))) == "worktrees"
}

// linkWorktrees has a repository's linked worktrees watched, wherever they are.
func (w *workspace) linkWorktrees(pointer string) {
	if !w.layout.Inside(pointer) || w.isHome() {
		return
	}
	gitDir := filepath.Dir(filepath.Dir(filepath.Dir(pointer)))
	stat, err := safefs.Lstat(pointer)
	if err == nil && stat.Age() < burstGap {
		w.lookLater(pointer, burstGap/8) // the pointer back may not be written yet
	}
	var step work
	for _, dir := range git.LinkedWorkTrees(gitDir) {
		if known, _ := w.guard.roots.get(rootKey(dir)); w.layout.Inside(dir) || known.LinkedFrom == hashdb.Text(gitDir) {
			continue
		}
		// Only a worktree that is older than its repository's baseline gets one of its own.
		isNews := w.arrivalOf(pointer, stat, nil) != asBaseline
		w.guard.roots.update(rootKey(dir), &step, func(r *root) { r.LinkedFrom, r.Baselined = hashdb.Text(gitDir), r.Baselined || isNews })
	}
	w.guard.journal.submit(step)
	if len(step.Roots) > 0 || safefs.Gone(err) {
		w.guard.arrangeSoon()
	}
}
