package watch

import (
	"maps"
	"slices"
	"sync"
)

// maxDirty bounds a Dirty set. Past it, a walk waits and an event asks for a walk.
const maxDirty = 16384

// routineShare gives routine paths one turn in so many, so that an urgent path
// rewritten in a loop cannot starve them.
const routineShare = 8

// Dirty is a bounded set of paths to look at again, urgent ones first.
type Dirty struct {
	mu      sync.Mutex
	room    sync.Cond
	queued  map[string]bool // true if urgent
	urgent  []string
	routine []string
	trees   map[string]struct{}
	served  uint
	closed  bool
	wake    chan struct{}
}

// NewDirty returns an empty set.
func NewDirty() *Dirty {
	d := &Dirty{queued: map[string]bool{}, trees: map[string]struct{}{}, wake: make(chan struct{}, 1)}
	d.room.L = &d.mu
	return d
}

// Wake receives a value after something was added.
func (d *Dirty) Wake() <-chan struct{} { return d.wake }

func (d *Dirty) signal() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// Add queues a path whatever the bound. It is for the set's owner, whose own
// state bounds what it adds.
func (d *Dirty) Add(path string, urgent bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.add(path, urgent)
}

func (d *Dirty) add(path string, urgent bool) {
	wasUrgent, queued := d.queued[path]
	switch {
	case urgent && !wasUrgent:
		d.urgent = append(d.urgent, path)
	case !queued:
		d.routine = append(d.routine, path)
	default:
		return
	}
	d.queued[path] = urgent
	d.signal()
}

// offer queues a path if there is room.
func (d *Dirty) offer(path string, urgent bool) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.queued) >= maxDirty {
		return false
	}
	d.add(path, urgent)
	return true
}

// push queues a path once there is room. It leaves half of it to events.
func (d *Dirty) push(path string, urgent bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.queued) >= maxDirty/2 && !d.closed {
		d.room.Wait()
	}
	d.add(path, urgent)
}

// addTree notes that files beneath dir may have gone without an event.
func (d *Dirty) addTree(dir string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.trees[dir] = struct{}{}
	d.signal()
}

// Next removes and returns the path that should be looked at first.
func (d *Dirty) Next() (path string, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	queues := [...]*[]string{&d.urgent, &d.routine}
	d.served++
	if d.served%routineShare == 0 {
		slices.Reverse(queues[:])
	}
	for _, queue := range queues {
		for len(*queue) > 0 {
			path, *queue = (*queue)[0], (*queue)[1:]
			if _, queued := d.queued[path]; queued {
				delete(d.queued, path)
				d.room.Signal()
				return path, true
			}
		}
	}
	return "", false
}

// Len returns how many paths are queued.
func (d *Dirty) Len() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.queued)
}

// TakeTrees removes and returns the directories whose known files should all be looked at.
func (d *Dirty) TakeTrees() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.trees) == 0 {
		return nil
	}
	defer clear(d.trees)
	return slices.Collect(maps.Keys(d.trees))
}

func (d *Dirty) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	d.room.Broadcast()
}
