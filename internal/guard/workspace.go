package guard

import (
	"cmp"
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/watch"
)

// workspace guards one watched directory, with all the repositories in it.
type workspace struct {
	guard  *Guard
	key    hashdb.FileKey
	root   string
	linked bool // watched only as a linked worktree
	policy verdict.Policy
	layout *survey.Layout
	dirty  *watch.Dirty
	tree   *watch.Tree
	calls  *mailbox[func()]

	ctx        context.Context
	cancel     context.CancelFunc
	goroutines sync.WaitGroup
	ready      chan struct{} // closed after the first scan

	fileCount atomic.Int64
	device    atomic.Uint64
	missed    atomic.Pointer[missedEvents]

	// The rest belongs to the workspace's goroutine.
	files        map[string]*file
	holdsFiles   map[string]bool // the directories above the files
	inert        map[string]*inertFile
	repositories map[string]repository
	judged       judgedFile
	gaps         map[problemKey]bool
	timetable    timetable
	firstScan    *firstScan // nil once it is complete
	hurried      bool       // someone waits for the look that is under way
}

func newWorkspace(g *Guard, key hashdb.FileKey, settings *Settings) *workspace {
	known, _ := g.roots.get(key)
	w := &workspace{
		guard: g, key: key, root: string(key.Path), linked: known.LinkedFrom != "" && !known.Added, policy: settings.Policy,
		dirty: watch.NewDirty(), calls: newMailbox[func()](), ready: make(chan struct{}),
		files: map[string]*file{}, holdsFiles: map[string]bool{}, inert: map[string]*inertFile{},
		repositories: map[string]repository{}, timetable: timetable{due: map[string]appointment{}},
	}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	site := survey.Site{Catalogue: settings.Catalogue, Root: w.root, Home: g.home, Watched: g.watched, Also: isOurConcern}
	if w.isHome() {
		site.Realm = handoff.Home
	}
	w.layout = survey.NewLayout(site)
	w.tree = g.hub.Watch(w.root, w.layout, w.dirty, watch.Events{
		Missed:       w.noteMissed,
		ReachChanged: func() { w.post(w.reviewCoverage) },
		HandoffDir:   func(dir string, present bool) { g.handoffDirs.tell(handoffDirChange{dir, present}) },
		Polled:       func() { w.post(func() { w.lookAtChanged([]string{"/"}) }) },
	})
	w.firstScan = w.planFirstScan()
	return w
}

// isOurConcern names the files that matter although no host runs them.
func isOurConcern(path string) bool {
	_, isInert := quarantine.OriginalOf(path)
	return isInert || isWorktreePointer(path)
}

func (w *workspace) isHome() bool { return w.key.Scope == hashdb.HomeScope }

func (w *workspace) judgesBy(settings *Settings) bool {
	return w.layout.Catalogue == settings.Catalogue && reflect.DeepEqual(w.policy, settings.Policy)
}

func (w *workspace) isReady() bool {
	select {
	case <-w.ready:
		return true
	default:
		return false
	}
}

func (w *workspace) keyFor(path string) hashdb.FileKey {
	key := hashdb.FileKey{Scope: w.key.Scope, Path: hashdb.Text(path)}
	if !w.isHome() && !w.layout.Inside(path) {
		key.Scope = w.key.Path
	}
	return key
}

func (w *workspace) start() {
	for _, record := range w.guard.roots.claim(w.key) {
		f := w.fileAt(string(record.Path))
		f.File, f.unchecked = record, true
		w.refer(f.path, referencesOf(record), nil)
	}
	if w.isHome() {
		w.refer("\x00environment", w.layout.Relocated(w.guard.options.ConfigFile), nil)
	}
	for _, item := range w.guard.records.board.all() {
		if item.Kind == "" && owns(w.key, keyOf(item).FileKey) {
			w.fileAt(item.Exact())
			w.dirty.Add(item.Exact()+heldSuffix, false)
		}
	}
	w.goroutines.Go(w.run)
	w.goroutines.Go(w.scan)
}

// stop finishes the swaps under way, and hands the files' records back.
func (w *workspace) stop() {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = w.finishSwaps(ctx)
	w.cancel()
	w.tree.Close()
	w.goroutines.Wait()
	for _, f := range w.files {
		if f.isRecorded() {
			w.guard.roots.handBack(f.File)
		}
	}
}

// post has call run on the workspace's goroutine.
func (w *workspace) post(call func()) { w.calls.put(call) }

// do is post, and waits. It must not be called from that goroutine.
func (w *workspace) do(ctx context.Context, call func()) error {
	var claimed atomic.Bool
	done := make(chan struct{})
	w.post(func() {
		if claimed.CompareAndSwap(false, true) {
			defer close(done)
			call()
		}
	})
	select {
	case <-done:
		return nil
	case <-ctx.Done():
	case <-w.ctx.Done():
	}
	if claimed.CompareAndSwap(false, true) {
		return cmp.Or(ctx.Err(), errStopped)
	}
	<-done // it has begun, and shares variables with the caller
	return nil
}

func (w *workspace) run() {
	alarm, rehash := time.NewTimer(0), time.NewTimer(w.rehashInterval())
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-w.dirty.Wake():
		case <-w.calls.ready:
		case <-alarm.C:
		case <-rehash.C:
			w.rehash()
			rehash.Reset(w.rehashInterval())
		}
		for more := true; more && w.ctx.Err() == nil; {
			more = w.step()
			for _, call := range w.calls.takeAll() {
				call()
			}
		}
		if next := w.timetable.next; !next.IsZero() {
			alarm.Reset(time.Until(next))
		}
	}
}

// step looks at the most urgent path, and reports whether more are waiting.
func (w *workspace) step() (more bool) {
	if path, ok := w.dirty.Next(); ok {
		w.reconcile(path)
	}
	for _, path := range w.timetable.takeDue() {
		w.dirty.Add(path, true)
	}
	w.lookAtChanged(w.dirty.TakeTrees())
	return w.dirty.Len() > 0
}

// lookAtChanged queues the known files beneath dirs whose metadata has changed.
func (w *workspace) lookAtChanged(dirs []string) {
	var holding []string
	for _, dir := range dirs {
		if w.holdsFiles[dir] {
			holding = append(holding, dir)
		}
	}
	if len(holding) == 0 {
		return
	}
	for path, f := range w.files {
		if model.WithinAny(path, holding) {
			if stat, _ := safefs.Lstat(path); stat != f.stat {
				w.dirty.Add(path, false)
			}
		}
	}
}

// rehashInterval grows with the number of files, to keep an idle daemon idle.
func (w *workspace) rehashInterval() time.Duration {
	const least, perFile = 30 * time.Second, 100 * time.Millisecond
	return cmp.Or(w.guard.options.RehashInterval, max(least, time.Duration(len(w.files))*perFile))
}

// rehash reads every file again: a write through a mapping gives no event, and
// need not change any metadata.
func (w *workspace) rehash() {
	expiry := w.guard.settings.Load().retainedSince()
	for _, f := range w.files {
		w.dirty.Add(f.path, false)
		if !f.Placed.Value().Exists() && (!f.isRecorded() || f.Time.Before(expiry)) {
			w.drop(f)
		}
	}
}
