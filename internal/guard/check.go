package guard

import (
	"context"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/vcs/git"
)

// Check walks and hashes a directory now, and returns what is pending there
// once that is committed. An empty dir stands for everything. It refuses where
// it cannot see.
func (g *Guard) Check(ctx context.Context, dir string) ([]model.Item, error) {
	// A worktree that was added a moment ago is not watched yet.
	if resolved, _ := safefs.Resolve(dir); dir != "" && len(g.scopeOf(resolved).workspaces) == 0 {
		if _, err := g.Settle(ctx, ""); err != nil {
			return nil, err
		}
	}
	scope := g.scopeOf(dir)
	if dir != "" && len(scope.workspaces) == 0 {
		return nil, model.Refuse("%s is not watched; see what it runs with `trustwatch scan`, then `trustwatch add` it", display.Path(dir))
	}
	items, err := g.bringUpToDate(ctx, scope, func(w *workspace) error { return w.lookAtAll(ctx, scope) })
	if err != nil || len(items) > 0 {
		return items, err
	}
	for _, w := range scope.workspaces {
		for _, spot := range w.blindSpots() {
			if scope.overlaps(spot.Path) {
				return nil, model.Refuse("cannot check %s: %s; %s", display.Path(spot.Path), spot.Message, spot.Fix)
			}
		}
	}
	return items, nil
}

// Settle is Check for only what events have reported, which is much cheaper.
// It includes the home directory's files, and accepts an unwatched dir.
func (g *Guard) Settle(ctx context.Context, dir string) ([]model.Item, error) {
	scope := g.scopeOf(dir)
	for _, w := range g.running() {
		if w.isHome() && !slices.Contains(scope.workspaces, w) {
			scope.workspaces = append(scope.workspaces, w)
		}
	}
	return g.bringUpToDate(ctx, scope, func(w *workspace) error { return w.tree.Sync(ctx) })
}

// scope is the directories whose handoff files matter to a program started in one.
type scope struct {
	dirs       []string
	workspaces []*workspace
}

func (s scope) overlaps(path string) bool {
	return slices.ContainsFunc(s.dirs, func(dir string) bool { return model.Within(path, dir) || model.Within(dir, path) })
}

// scopeOf widens a directory to its repository, and a worktree to its git directory.
func (g *Guard) scopeOf(dir string) scope {
	if dir == "" {
		return scope{dirs: []string{"/"}, workspaces: slices.Clone(g.running())}
	}
	dir, _ = safefs.Resolve(dir)
	s := scope{dirs: []string{dir}}
	if w := g.workspaceOf(dir); w != nil && !w.isHome() {
		top := w.nameFor(dir)
		if repo, err := git.Open(top); err == nil {
			s.dirs = []string{top}
			if !model.Within(repo.CommonDir, top) && g.watched(repo.CommonDir) {
				s.dirs = append(s.dirs, repo.CommonDir)
			}
		}
	}
	for _, w := range g.running() {
		if model.WithinAny(w.root, s.dirs) || (!w.isHome() && s.overlaps(w.root)) {
			s.workspaces = append(s.workspaces, w)
		}
	}
	return s
}

func (g *Guard) bringUpToDate(ctx context.Context, s scope, queue func(*workspace) error) ([]model.Item, error) {
	for _, w := range s.workspaces {
		if err := w.awaitReady(ctx); err != nil {
			return nil, err
		}
		if err := queue(w); err != nil {
			return nil, err
		}
		if err := w.catchUp(ctx, s.dirs); err != nil {
			return nil, err
		}
		if err := w.finishSwaps(ctx); err != nil {
			return nil, err
		}
	}
	if g.arrangementDue.Load() > 0 {
		g.arrange()
		for _, w := range g.running() {
			if err := w.awaitReady(ctx); err != nil {
				return nil, err
			}
		}
	}
	g.journal.catchUp()
	items := []model.Item{}
	for _, item := range g.records.board.all() {
		referrer := string(item.Scope) // of a file outside its workspace
		isFile := item.Kind == ""
		if (isFile && (model.WithinAny(item.Exact(), s.dirs) || (strings.HasPrefix(referrer, "/") && s.overlaps(referrer)))) || s.dirs[0] == "/" {
			items = append(items, listed(item))
		}
	}
	return items, nil
}

func (w *workspace) awaitReady(ctx context.Context) error {
	select {
	case <-w.ready:
		return nil
	case <-w.ctx.Done():
		return errStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// lookAtAll queues every file in scope, whether or not anything says that it changed.
func (w *workspace) lookAtAll(ctx context.Context, s scope) error {
	for _, dir := range s.dirs {
		if model.Within(w.root, dir) {
			w.tree.Walk(w.root)
		} else if w.layout.Inside(dir) {
			w.tree.Walk(dir)
		}
	}
	return w.do(ctx, func() {
		for path := range w.files {
			if model.WithinAny(path, s.dirs) || !w.layout.Inside(path) || len(w.layout.Referrers(path)) > 0 {
				w.dirty.Add(path, false)
			}
		}
		w.reviewCoverage()
	})
}

// catchUp returns once all that is queued has been looked at, and the short
// waits beneath dirs are over. Their other appointments are brought forward.
func (w *workspace) catchUp(ctx context.Context, dirs []string) error {
	// A path that is rewritten in a loop is never done.
	const patience = 2 * openWriterWait
	deadline := time.Now().Add(patience)
	poll := time.NewTicker(2 * time.Millisecond)
	defer poll.Stop()
	for {
		undecided := false
		if err := w.do(ctx, func() { undecided = w.workOff(dirs) }); err != nil || !undecided || time.Now().After(deadline) {
			return err
		}
		<-poll.C
	}
}

func (w *workspace) workOff(dirs []string) (undecided bool) {
	w.drain()
	var due []string
	for path, appointment := range w.timetable.due {
		if !appointment.undecided && model.WithinAny(path, dirs) {
			due = append(due, path)
		}
	}
	for _, path := range due {
		w.hurry(path)
	}
	w.drain()
	for path := range w.timetable.due {
		if w.undecided(path) && (dirs == nil || model.WithinAny(path, dirs)) {
			return true
		}
	}
	return false
}

// drain looks at the paths that are queued now and at what follows from them,
// but does not chase a writer for ever.
func (w *workspace) drain() {
	const stepsPerPath, extraSteps = 16, 64
	more := w.step()
	for steps := stepsPerPath*w.dirty.Len() + extraSteps; more && steps > 0; steps-- {
		more = w.step()
	}
}

// finishSwaps commits what has been displaced, and unlinks the inert files that it can.
func (w *workspace) finishSwaps(ctx context.Context) error {
	const rounds = 3 // judged, saved, unlinked
	for range rounds {
		saving := false
		err := w.do(ctx, func() {
			for path := range w.inert {
				w.hurry(path)
			}
			for _, inert := range w.inert {
				saving = saving || inert.saving
			}
		})
		if err != nil || !saving {
			return err
		}
		if w.guard.journal.commit(ctx, work{}) != nil {
			break // the inert files stay until the disk recovers
		}
	}
	return nil //nolint:nilerr // the status reports a commit that failed
}
