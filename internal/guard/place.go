package guard

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs"
	"trustwatch/internal/vcs/git"
)

// workTrees finds the work trees around a root's paths.
type workTrees struct {
	guard  *Guard
	layout *survey.Layout
	open   map[string]openCheckout // by the path of its marker
}

// openCheckout is a checkout with the state of the marker that it was opened by.
type openCheckout struct {
	vcs.Checkout
	marker safefs.Stat
}

// workTree is a directory that holds the metadata of version control.
type workTree struct {
	top       string
	systems   []vcs.System
	checkouts []vcs.Checkout // of those whose metadata can be read
}

func newWorkTrees(g *Guard, layout *survey.Layout) *workTrees {
	return &workTrees{guard: g, layout: layout, open: map[string]openCheckout{}}
}

func isMarker(path string) bool {
	name := filepath.Base(path)
	return slices.ContainsFunc(vcs.Systems, func(system vcs.System) bool { return name == system.Marker() })
}

func isWorkTree(dir string) bool {
	return slices.ContainsFunc(vcs.Systems, func(system vcs.System) bool {
		return safefs.Exists(filepath.Join(dir, system.Marker()))
	})
}

func (ws *workTrees) at(dir string) (tree workTree, found bool) {
	tree.top = dir
	for _, system := range vcs.Systems {
		marker := filepath.Join(dir, system.Marker())
		stat, err := safefs.Lstat(marker)
		if err != nil {
			delete(ws.open, marker)
			continue
		}
		tree.systems = append(tree.systems, system)
		if checkout := ws.checkout(system, marker, stat); checkout != nil {
			tree.checkouts = append(tree.checkouts, checkout)
		}
	}
	return tree, len(tree.systems) > 0
}

func (ws *workTrees) checkout(system vcs.System, marker string, stat safefs.Stat) vcs.Checkout {
	if stat.Mode.IsDir() {
		stat = safefs.Stat{Inode: stat.Inode} // its times change with all that the tool does
	}
	if known, cached := ws.open[marker]; cached && known.marker == stat {
		return known.Checkout
	}
	checkout, err := vcs.Open(system, filepath.Dir(marker))
	if err != nil {
		return nil
	}
	// A tool writes its pointers one after another, so a checkout is kept only once it is whole.
	hasStore := func(name string) bool { return safefs.Exists(filepath.Join(checkout.Metadata(), name)) }
	if hasStore("objects") || hasStore("store") {
		ws.open[marker] = openCheckout{checkout, stat}
	}
	return checkout
}

// forget closes the checkouts beneath a directory that has moved or been replaced.
func (ws *workTrees) forget(dir string) {
	maps.DeleteFunc(ws.open, func(marker string, _ openCheckout) bool { return model.Within(marker, dir) })
}

// place is a path with the work trees around it.
type place struct {
	path  string
	trees []workTree // innermost first: those in the root, or else the nearest above it
}

func (ws *workTrees) placeOf(path string) place {
	p := place{path: path}
	for dir := path; dir != "/"; {
		dir = filepath.Dir(dir)
		if len(p.trees) > 0 && !ws.layout.Inside(dir) {
			break
		}
		if strings.HasSuffix(dir, "/.git") || strings.HasSuffix(dir, "/.git/hooks") {
			continue // the usual way of a hook, on which each lookup delays the swap
		}
		if filepath.Base(dir) == quarantine.Scratch && safefs.Exists(dir+"/.git") && !safefs.Exists(dir+"/.git/HEAD") {
			continue
		}
		if tree, found := ws.at(dir); found {
			p.trees = append(p.trees, tree)
		}
	}
	return p
}

// nearest returns the innermost work tree, which may be the zero one.
func (p place) nearest() workTree {
	if len(p.trees) == 0 {
		return workTree{}
	}
	return p.trees[0]
}

// swapTarget keeps a swap's inert files out of the work tree. In a git directory they are out of it already.
func (ws *workTrees) swapTarget(p place) quarantine.Target {
	if ws.layout.InGitDir(filepath.Dir(p.path)) {
		return quarantine.Target{Path: p.path}
	}
	return quarantine.Target{Path: p.path, Top: p.nearest().top}
}

// inMainWorkTree returns the path that linked worktrees share their approvals under.
func (ws *workTrees) inMainWorkTree(p place) string {
	tree := p.nearest()
	for _, checkout := range tree.checkouts {
		if model.Within(checkout.Metadata(), tree.top) || isMarker(p.path) {
			continue
		}
		// Any folder can claim to be an hg share, and a nested one to be a workspace of jj's.
		switch main, linked := checkout.Main(); {
		case !linked || checkout.System() == vcs.Mercurial:
		case checkout.System() == vcs.Git || slices.Contains(ws.believed(p), checkout):
			return main + p.path[len(tree.top):]
		}
	}
	return p.path
}

// worktreeMayBeMoving reports whether the path lies in a worktree that its repository
// does not point back to. `git worktree move` renames first, and mends that after.
func (p place) worktreeMayBeMoving() bool {
	return slices.ContainsFunc(p.nearest().checkouts, func(checkout vcs.Checkout) bool {
		if checkout.System() != vcs.Git || model.Within(checkout.Metadata(), checkout.Top()) {
			return false
		}
		repo, err := git.Open(checkout.Top())
		_, linked := checkout.Main()
		return err == nil && repo.GitDir != repo.CommonDir && !linked
	})
}

// workspaceOf returns what the ledger names for a path: the outermost repository
// in the root, or else the root.
func (r *root) workspaceOf(path string) string { return workspaceIn(r.layout, path) }

func workspaceIn(layout *survey.Layout, path string) string {
	if layout.Realm == handoff.Home || !layout.Inside(path) {
		return layout.Root
	}
	dir := layout.Root
	for !isWorkTree(dir) {
		rest, more := model.Below(path, dir)
		if !more {
			return layout.Root
		}
		next, _, _ := strings.Cut(rest, "/")
		dir = filepath.Join(dir, next)
	}
	return dir
}
