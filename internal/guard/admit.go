package guard

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// admission is the answer to an open that waits. A later one outweighs an earlier.
type admission int

const (
	admitted admission = iota
	denied
	postponed // the verdict waits for someone to finish writing
)

// Workspace returns the name that the ledger gives to the workspace around a
// path, or nothing if the path lies in no watched directory.
func (g *Guard) Workspace(path string) string {
	if w := g.workspaceOf(path); w != nil && !w.isHome() {
		return w.nameFor(path)
	}
	return ""
}

// Concerns reports whether a change to path would enter the ledger. It does not wait.
func (g *Guard) Concerns(path string) bool {
	w := g.workspaceOf(path)
	return w != nil && len(w.layout.Readings(path)) > 0
}

// Gates reports whether a read of path has to wait for Admit. It does not wait.
func (g *Guard) Gates(path string) bool {
	w := g.workspaceOf(path)
	return w != nil && !w.isHome() && w.mustLeave(path) == "" && (w.isGitBarrier(path) || w.mayQuarantine(path, 0))
}

// Admit reports whether a file that was opened at path may be read, and
// quarantines it if not. The opener has already found its inode, so a swap no
// longer changes what it would read: content reads that inode.
func (g *Guard) Admit(ctx context.Context, path string, content func() safefs.Snapshot) (bool, error) {
	for {
		w, answer := g.workspaceOf(path), admitted
		if w == nil {
			return true, nil
		}
		err := w.do(ctx, func() { answer = w.admit(path, content) })
		if err == nil && answer != postponed {
			return answer == admitted, nil
		}
		// A workspace that has stopped is being replaced or removed.
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
}

func (w *workspace) mayQuarantine(path string, mode fs.FileMode) bool {
	readings := w.readingsFor(path, mode)
	raises := func(o verdict.Override) bool { return o.Action == model.Quarantine }
	return survey.Strongest(readings) == model.Quarantine || (len(readings) > 0 && slices.ContainsFunc(w.policy, raises))
}

// isGitBarrier reports whether git opens path before it runs anything.
func (w *workspace) isGitBarrier(path string) bool {
	name := filepath.Base(path)
	return (name == "HEAD" || name == "config") && w.layout.InGitDir(filepath.Dir(path))
}

func (w *workspace) admit(path string, content func() safefs.Snapshot) admission {
	answer := admitted
	if w.isGitBarrier(path) {
		answer = w.sweepGitDir(filepath.Dir(path))
		// Denied its HEAD, git would take the repository around this one for it.
		if answer == denied && filepath.Base(path) == "HEAD" {
			answer = admitted
		}
	}
	if answer != admitted || !w.mayQuarantine(path, 0) {
		return answer
	}
	return w.vet(path, content())
}

// vet judges a version that is, or just was, at path, and has the path
// reconciled at once if it offends. Any other change is left to its event.
func (w *workspace) vet(path string, version safefs.Snapshot) admission {
	f := w.files[path]
	settled := f != nil && f.settledAs != nil && version.Version == f.Placed.Value()
	if settled || !w.offends(path, version) {
		return admitted
	}
	w.hurry(path)
	switch {
	case w.undecided(path):
		return postponed
	case w.offends(path, version): // it no longer does if it has become the baseline
		return denied
	}
	return admitted
}

// sweep clears the way for git, which is about to start. An open of a linked
// hook is reported at the link's target, where there may be no gate.
type sweep struct {
	*workspace
	seen   map[string]bool
	answer admission
}

func (w *workspace) sweepGitDir(gitDir string) admission {
	s := sweep{workspace: w, seen: map[string]bool{}}
	s.visit(gitDir+"/config", false)
	s.visit(gitDir+"/config.worktree", false)
	s.visit(gitDir+"/hooks", true)
	return s.answer
}

// visit vets a file or link, and then what it refers to. It lists a directory only if asked.
func (s *sweep) visit(path string, list bool) {
	if s.seen[path] || !s.layout.Inside(path) {
		return
	}
	stat, err := safefs.Lstat(path)
	if err != nil || (stat.Mode.IsDir() && !list) {
		return
	}
	s.seen[path] = true
	if stat.Mode.IsDir() {
		s.list(path)
		return
	}
	if !s.isUntouched(path, stat) && s.mayQuarantine(path, stat.Mode) {
		s.clear(path)
	}
	if f := s.files[path]; f != nil {
		for _, ref := range f.References {
			s.follow(string(ref.Path), ref.Dir)
		}
	}
}

func (s *sweep) list(dir string) {
	entries, err := safefs.ReadDir(dir)
	if err != nil && s.regainAccess(dir) {
		entries, _ = safefs.ReadDir(dir)
	}
	for _, entry := range entries {
		if path := dir + "/" + entry.Name(); !entry.IsDir() && !strings.HasSuffix(path, ".sample") && s.mayQuarantine(path, entry.Type()) {
			s.visit(path, false)
		}
	}
}

func (s *sweep) follow(target string, isDir bool) {
	for dir := filepath.Dir(target); len(dir) > len(s.root); dir = filepath.Dir(dir) {
		s.visit(dir, false) // it may have become a link
	}
	s.visit(target, isDir)
	if isDir && filepath.Base(target) == "_" { // husky's stubs run the scripts beside their directory
		s.visit(filepath.Dir(target), true)
	}
}

// isUntouched spares every git command the hashing of every hook. Metadata can
// miss a write within one clock tick or through a mapping, but the open of the
// file itself is always judged by content.
func (s *sweep) isUntouched(path string, stat safefs.Stat) bool {
	f := s.files[path]
	return f != nil && f.settledAs != nil && f.stat == stat && stat.Age() > time.Second
}

// clear takes out what offends at a path. What takes its place may offend too.
func (s *sweep) clear(path string) {
	const attempts = 4
	var now safefs.Snapshot
	for range attempts {
		now, _ = safefs.Read(path)
		if answer := s.vet(path, now); answer != denied {
			s.answer = max(s.answer, answer)
			return
		}
	}
	// A file that cannot be moved is denied at its own open. A link has none.
	if now.IsLink() {
		s.answer = max(s.answer, denied)
	}
}
