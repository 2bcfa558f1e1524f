// Package watch turns changes in directories into "look at this path again".
// An event is only a hint: nothing here reads or judges a file.
package watch

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"trustwatch/internal/sys/safefs"
)

// Strategy says which directories get a kernel watch. The rest are polled.
type Strategy string

// The strategies.
const (
	Auto   Strategy = "auto"   // all of them, unless watches are scarce here
	Sparse Strategy = "sparse" // only handoff directories
	Poll   Strategy = "poll"   // none
)

// Options configure a Hub.
type Options struct {
	Strategy     Strategy
	Budget       int // the most watches, or descriptors on macOS; 0 means what the system allows
	PollInterval time.Duration
	CookieDir    string // a private directory, written to by Tree.Sync

	Clock func() time.Time // the wall clock; nil for the real one
}

// A lane is one kernel queue. Handoff directories have their own, so that a
// build's events cannot queue ahead of theirs.
type lane uint8

const (
	polled lane = iota // no watch
	bulk
	priority
)

// Hub shares three kernel watchers among all trees: a user gets only 128.
type Hub struct {
	options   Options
	lanes     map[lane]*fsnotify.Watcher
	files     *fileWatcher
	syncFiles syncFiles
	done      chan struct{}

	mu      sync.Mutex
	trees   map[*Tree]struct{}
	byPath  map[string]*node // chained by node.twin when trees overlap
	byInode map[safefs.Inode]string
	spent   int
}

// NewHub starts the watchers. If the kernel refuses one, its directories are polled.
func NewHub(options Options) *Hub {
	if options.Strategy == Auto && watchesAreScarce {
		options.Strategy = Sparse
	}
	if options.Budget == 0 {
		options.Budget = systemBudget()
	}
	if options.Clock == nil {
		options.Clock = time.Now
	}
	h := &Hub{
		options: options, lanes: map[lane]*fsnotify.Watcher{}, done: make(chan struct{}),
		trees: map[*Tree]struct{}{}, byPath: map[string]*node{}, byInode: map[safefs.Inode]string{},
	}
	for _, l := range []lane{priority, bulk} {
		if watcher, err := fsnotify.NewWatcher(); err == nil {
			h.lanes[l] = watcher
		}
	}
	h.files = newFileWatcher(options.Strategy != Poll && !watchesAreScarce)
	h.syncFiles.open(options.CookieDir, h.lanes)
	for _, watcher := range h.lanes {
		go h.relayEvents(watcher)
		go h.relayErrors(watcher)
	}
	go h.keepTime()
	return h
}

// Close stops the watchers.
func (h *Hub) Close() {
	close(h.done)
	h.files.close()
	for _, watcher := range h.lanes {
		_ = watcher.Close()
	}
}

func (h *Hub) relayEvents(watcher *fsnotify.Watcher) {
	var interested []*Tree
	for event := range watcher.Events {
		if h.syncFiles.claim(event) {
			continue
		}
		h.mu.Lock()
		interested = interested[:0]
		for _, path := range [...]string{filepath.Dir(event.Name), event.Name} {
			for n := h.byPath[path]; n != nil; n = n.twin {
				if !slices.Contains(interested, n.tree) {
					interested = append(interested, n.tree)
				}
			}
		}
		h.mu.Unlock()
		for _, tree := range interested {
			tree.notice(event)
		}
	}
}

// relayErrors has a goroutine to itself: fsnotify sends errors with its lock held.
func (h *Hub) relayErrors(watcher *fsnotify.Watcher) {
	for err := range watcher.Errors {
		switch {
		case errors.Is(err, fsnotify.ErrEventOverflow):
			go h.Missed("the kernel's event queue overflowed")
		case !staleWatch(err):
			go h.Missed(fmt.Sprintf("the watcher failed (%v)", err))
		}
	}
}

// Missed has every tree walked again, because events may have been lost.
func (h *Hub) Missed(why string) {
	for _, tree := range h.allTrees() {
		tree.missed(why)
	}
}

func (h *Hub) allTrees() []*Tree {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.trees))
}

// keepTime drives polling, and notices a sleep by the jump of the wall clock.
func (h *Hub) keepTime() {
	const sleepThreshold = 30 * time.Second
	ticker := time.NewTicker(h.options.PollInterval)
	defer ticker.Stop()
	last := h.options.Clock().Round(0)
	for {
		select {
		case <-h.done:
			return
		case <-ticker.C:
		}
		now := h.options.Clock().Round(0)
		if away := now.Sub(last); away > h.options.PollInterval+sleepThreshold {
			h.Missed(fmt.Sprintf("the machine slept for %s", away.Round(time.Second)))
		}
		last = now
		for _, tree := range h.allTrees() {
			tree.tick()
		}
	}
}
