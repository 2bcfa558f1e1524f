// Package guard joins the watcher, the catalogue, verdicts, the swap and the
// database into the daemon's one job: see a handoff file change, judge it, and
// take it out of its host's way if need be.
//
// Each watched directory has one goroutine, which owns its files' state and
// makes every swap. The journal has another, which alone writes the database
// and the content store, so that no commit can delay a swap.
package guard

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/sys/userdirs"
	"trustwatch/internal/watch"
)

// Settings are the options that can change while the daemon runs.
type Settings struct {
	Watch     []string // absolute directories, besides those that were added
	Home      bool     // also watch the handoff files of the home directory
	Mode      api.Mode
	NoPause   bool
	FromGit   model.Action // Quarantine makes no exception for what git checks out
	Catalogue *handoff.Catalogue
	Policy    verdict.Policy

	Quota         int64
	MaxAge        time.Duration // of ledger entries and settled items; zero keeps them
	MaxLedgerSize int64         // zero means no limit
}

// Options configure a Guard.
type Options struct {
	Settings
	Dirs       userdirs.Dirs
	ConfigFile string
	Version    string
	Watcher    watch.Options

	// RehashInterval is the least time between two hashings of every file.
	// Zero means the default.
	RehashInterval time.Duration
}

// Guard protects the watched directories. Its methods are safe for concurrent use.
type Guard struct {
	options  Options
	home     string // with links resolved
	started  time.Time
	settings atomic.Pointer[Settings]

	records   *Reader
	journal   *journal
	approvals *approvals
	health    *health
	roots     *roots
	hub       *watch.Hub

	handoffDirs listeners[handoffDirChange]
	deciders    sync.Map // hashdb.ItemKind to Decider
	deciding    sync.Mutex
	pause       pause

	arranging      sync.Mutex
	workspaces     atomic.Pointer[[]*workspace]
	arrangementDue atomic.Int32
	chores         chan struct{}

	ctx        context.Context // ends at Close
	cancel     context.CancelFunc
	background sync.WaitGroup
}

// Open loads the state folder, and reads no workspace until Start. The caller
// must have made sure that no other daemon uses the folder.
func Open(options Options) (*Guard, error) {
	store, err := quarantine.OpenStore(options.Dirs.Store(), options.Quota)
	if err != nil {
		return nil, fmt.Errorf("cannot open the content store: %w", err)
	}
	g := &Guard{options: options, started: time.Now(), health: newHealth(), chores: make(chan struct{}, 1)}
	g.home, _ = safefs.Resolve(options.Dirs.Home)
	g.settings.Store(&options.Settings)
	g.workspaces.Store(&[]*workspace{})
	g.records = &Reader{store: store, board: newBoard()}
	g.journal = newJournal(options.Dirs.Database(), g.records, g.health)
	state, err := g.journal.open()
	if err != nil {
		return nil, err
	}
	g.approvals = newApprovals(state.Approvals)
	g.roots = newRoots(state, store)
	g.records.board.load(state.Pending)
	g.ctx, g.cancel = context.WithCancel(context.Background())
	options.Watcher.CookieDir = options.Dirs.State + "/cookies"
	g.hub = watch.NewHub(options.Watcher)
	g.journal.start()
	return g, nil
}

// Start begins to watch. Status says when the first scan is complete.
func (g *Guard) Start() {
	g.recordDowntime()
	g.arrange()
	g.background.Go(g.keepHouse)
}

// Close stops watching, and commits what is outstanding.
func (g *Guard) Close() {
	g.cancel()
	g.background.Wait()
	g.pause.end()
	g.arranging.Lock()
	for _, w := range g.running() {
		w.stop()
	}
	g.arranging.Unlock()
	g.hub.Close()
	g.journal.submit(work{Batch: hashdb.Batch{Values: []hashdb.Value{timeValue(stoppedKey, time.Now())}}})
	g.journal.close()
}

// Reconfigure applies new settings. What is in place stays accepted under new rules.
func (g *Guard) Reconfigure(settings Settings) {
	g.settings.Store(&settings)
	g.records.store.SetQuota(settings.Quota)
	if settings.NoPause {
		g.pause.end()
	}
	g.arrange()
	g.requestChores()
}

// Record adds an entry to the ledger. It does not wait for the commit.
func (g *Guard) Record(entry model.Entry) {
	g.journal.submit(work{Batch: hashdb.Batch{Entries: []model.Entry{entry}}})
}

// Subscribe has updates passed to use, in order, until cancel is called. A slow
// subscriber delays the others, but no swap or commit.
func (g *Guard) Subscribe(use func(Update)) (cancel func()) { return g.journal.subscribers.add(use) }

// Values returns all that a feature keeps under its name space, by key.
func (g *Guard) Values(space string) (map[string][]byte, error) {
	db, err := g.records.database()
	if err != nil {
		return nil, err
	}
	return db.Values(space)
}

// SetValues stores values, or removes those without data, and waits for the commit.
func (g *Guard) SetValues(ctx context.Context, values ...hashdb.Value) error {
	return g.journal.commit(ctx, work{Batch: hashdb.Batch{Values: values}})
}

type handoffDirChange struct {
	dir     string
	present bool
}

// OnHandoffDir tells use of each directory that holds handoff files, now and as
// they come and go. It may repeat itself. use must not block or call the guard.
func (g *Guard) OnHandoffDir(use func(dir string, present bool)) (cancel func()) {
	cancel = g.handoffDirs.add(func(change handoffDirChange) { use(change.dir, change.present) })
	for _, w := range g.running() {
		for _, dir := range w.tree.HandoffDirs() {
			use(dir, true)
		}
	}
	return cancel
}

func (g *Guard) running() []*workspace { return *g.workspaces.Load() }

// workspaceOf returns the workspace that holds a path, or nil. The home
// directory's is the last resort.
func (g *Guard) workspaceOf(path string) *workspace {
	var fallback *workspace
	for _, w := range g.running() {
		switch inside := w.layout.Inside(path); {
		case inside && !w.isHome():
			return w
		case w.isHome() && (inside || len(w.layout.Readings(path)) > 0):
			fallback = w
		}
	}
	return fallback
}

// watched reports whether a path lies where an agent is expected to write.
func (g *Guard) watched(path string) bool {
	w := g.workspaceOf(path)
	return w != nil && !w.isHome()
}
