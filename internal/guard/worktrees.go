package guard

import (
	"path/filepath"
	"slices"

	"trustwatch/internal/state"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs/git"
)

// isWorktreePointer reports whether path is a file that git writes as it adds a worktree.
func isWorktreePointer(path string) bool {
	return slices.Contains([]string{"gitdir", "commondir", "HEAD"}, filepath.Base(path)) &&
		filepath.Base(filepath.Dir(filepath.Dir(path))) == "worktrees"
}

// linkWorktrees has a repository's linked worktrees watched, wherever they are.
func (r *root) linkWorktrees(pointer string) {
	if !r.layout.Inside(pointer) || r.isHome() {
		return
	}
	gitDir := filepath.Dir(filepath.Dir(filepath.Dir(pointer)))
	stat, err := safefs.Lstat(pointer)
	if err == nil && stat.AgeAt(r.now()) < justWritten {
		r.retry(job{linkWorktrees, pointer}, worktreePointer)
	}
	changed := safefs.Gone(err)
	r.guard.Update(func(tx *state.Tx) {
		for _, dir := range git.LinkedWorkTrees(gitDir) {
			key := state.RootKey(dir)
			if r.layout.Inside(dir) || r.guard.Root(key).LinkedFrom == gitDir {
				continue
			}
			// Only a worktree that is older than its repository's baseline gets one of its own.
			isNews := r.arrivalOf(pointer, stat, nil) != asBaseline
			stored := tx.ChangeRoot(key, func(worktree *state.Root) {
				worktree.LinkedFrom = gitDir
				worktree.Baselined = worktree.Baselined || isNews
			})
			changed = changed || stored
		}
	})
	if changed {
		r.guard.arrangeSoon()
	}
}
