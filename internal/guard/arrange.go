package guard

import (
	"context"
	"fmt"
	"os"
	"slices"

	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

func (g *Guard) arrangeSoon() {
	g.arrangementDue.Add(1)
	g.requestChores()
}

// arrange starts and stops workspaces until they are those that are wanted.
func (g *Guard) arrange() {
	g.arranging.Lock()
	defer g.arranging.Unlock()
	defer g.arrangementDue.Add(-g.arrangementDue.Add(1))
	if g.ctx.Err() != nil {
		return
	}
	settings := g.settings.Load()
	wanted, ended := g.wantedRoots(settings)
	var next, fresh []*workspace
	for _, w := range g.running() {
		if slices.Contains(wanted, w.key) && w.judgesBy(settings) {
			next = append(next, w)
		} else {
			w.stop()
		}
	}
	for _, key := range ended {
		var step work
		g.forget(key, &step)
		g.journal.submit(step)
	}
	for _, key := range wanted {
		if !slices.ContainsFunc(next, func(w *workspace) bool { return w.key == key }) {
			fresh = append(fresh, newWorkspace(g, key, settings))
		}
	}
	next = append(next, fresh...)
	slices.SortFunc(next, func(a, b *workspace) int { return slices.Index(wanted, a.key) - slices.Index(wanted, b.key) })
	g.workspaces.Store(&next)
	for _, w := range fresh {
		w.start()
	}
}

// configured returns the directories that the settings name, with links resolved.
func (s *Settings) configured() []string {
	dirs := make([]string, len(s.Watch))
	for i, dir := range s.Watch {
		dirs[i], _ = safefs.Resolve(dir)
	}
	return dirs
}

// wantedRoots returns the outermost directories to watch, and the linked
// worktrees that are gone.
func (g *Guard) wantedRoots(settings *Settings) (wanted, ended []hashdb.FileKey) {
	known := g.roots.all()
	dirs := slices.DeleteFunc(settings.configured(), func(dir string) bool {
		found, _ := g.roots.get(rootKey(dir))
		return found.dismissed
	})
	for _, r := range known {
		if r.Added {
			dirs = append(dirs, string(r.Path))
		}
	}
	for _, r := range known {
		if r.LinkedFrom == "" || r.Added || slices.Contains(dirs, string(r.Path)) {
			continue
		}
		if _, err := safefs.Lstat(string(r.Path)); safefs.Gone(err) {
			ended = append(ended, r.FileKey)
		} else if model.WithinAny(string(r.LinkedFrom), dirs) {
			dirs = append(dirs, string(r.Path))
		}
	}
	slices.Sort(dirs) // a directory now comes before those inside it
	var outermost []string
	for _, dir := range dirs {
		if !model.WithinAny(dir, outermost) {
			outermost, wanted = append(outermost, dir), append(wanted, rootKey(dir))
		}
	}
	if settings.Home {
		wanted = append(wanted, hashdb.FileKey{Scope: hashdb.HomeScope, Path: hashdb.Text(g.home)})
	}
	return wanted, ended
}

// forget drops a directory's baseline. What is in quarantine stays pending: it
// exists nowhere else.
func (g *Guard) forget(key hashdb.FileKey, into *work) {
	g.roots.forget(key, into)
	for _, item := range g.records.board.all() {
		if item.Kind == "" && item.State != model.Quarantined && owns(key, keyOf(item).FileKey) && !g.watched(item.Exact()) {
			g.records.board.settle(item, model.Cleared, into)
		}
	}
}

// Add watches a directory from now on, also after a restart, and returns what it runs.
func (g *Guard) Add(ctx context.Context, dir string) ([]model.Capability, error) {
	dir, _ = safefs.Resolve(dir)
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("cannot watch %s: %s", display.Path(dir), safefs.Cause(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("cannot watch %s: it is a file; name its directory", display.Path(dir))
	}
	step := admin(dir, "added")
	g.roots.update(rootKey(dir), &step, func(r *root) { r.Added, r.dismissed = true, false })
	g.journal.submit(step)
	g.arrange()
	if _, err := g.Settle(ctx, dir); err != nil {
		return nil, err
	}
	w := g.workspaceOf(dir)
	if w == nil {
		return nil, errStopped
	}
	site := w.layout.Site
	site.Root, site.Also = dir, nil
	caps := survey.Scan(site, func(int) {}).Capabilities
	w.applyPolicy(caps)
	return caps, g.journal.commit(ctx, work{})
}

// Remove stops watching a directory. One that the settings name keeps its
// baseline, since it is watched again at the next start.
func (g *Guard) Remove(ctx context.Context, dir string) error {
	dir, _ = safefs.Resolve(dir)
	known, _ := g.roots.get(rootKey(dir))
	configured := slices.Contains(g.settings.Load().configured(), dir)
	switch w := g.workspaceOf(dir); {
	case known.Added || (configured && !known.dismissed):
	case !g.watched(dir):
		return model.Refuse("%s is not watched; `trustwatch status` lists what is", display.Path(dir))
	case w.root == dir:
		return model.Refuse("%s is watched as a worktree of %s; remove that instead", display.Path(dir), display.Path(string(known.LinkedFrom)))
	default:
		return model.Refuse("%s is watched as part of %s; remove that, or set an override for this part", display.Path(dir), display.Path(w.root))
	}
	step := admin(dir, "removed")
	g.roots.update(rootKey(dir), &step, func(r *root) { r.Added, r.dismissed = false, configured })
	g.arrange()
	if configured {
		step.Entries[0].Note = "removed until the next start, since the config or the command line names it"
	} else if !g.watched(dir) {
		g.forget(rootKey(dir), &step)
	}
	return g.journal.commit(ctx, step)
}
