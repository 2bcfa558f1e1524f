package watch

import (
	"errors"
	"syscall"

	"trustwatch/internal/sys/safefs"
)

// node is one directory of one tree. The hub's mutex guards all of it. There
// are tens of thousands, so it is kept small.
type node struct {
	path     string
	tree     *Tree
	twin     *node // the same directory in another tree
	children []*node
	inode    safefs.Inode
	changed  int64 // its ctime when listed; 0 makes the next poll list it again
	cost     int32 // of its watch, against the budget
	lane     lane
	handoff  bool
}

func (h *Hub) find(tree *Tree, path string) *node {
	for n := h.byPath[path]; n != nil; n = n.twin {
		if n.tree == tree {
			return n
		}
	}
	return nil
}

func (h *Hub) insert(n *node) {
	n.twin = h.byPath[n.path]
	h.byPath[n.path] = n
	n.tree.count++
	n.tree.unwatched++
}

// forget drops a node and all beneath it.
func (h *Hub) forget(n *node) {
	if h.find(n.tree, n.path) != n {
		return
	}
	for _, child := range n.children {
		h.forget(child)
	}
	h.unwatch(n)
	if first := h.byPath[n.path]; first != n {
		for first.twin != n {
			first = first.twin
		}
		first.twin = n.twin
	} else if n.twin != nil {
		h.byPath[n.path] = n.twin
	} else {
		delete(h.byPath, n.path)
	}
	n.tree.count--
	n.tree.unwatched--
	delete(n.tree.blind, n.path)
	if n.handoff {
		delete(n.tree.handoffDirs, n.path)
		n.tree.events.HandoffDir(n.path, false)
	}
}

// watchedElsewhere reports whether another tree relies on the same kernel watch.
func (h *Hub) watchedElsewhere(n *node) (onLane, atAll bool) {
	for other := h.byPath[n.path]; other != nil; other = other.twin {
		if other != n && other.lane != polled && other.inode == n.inode {
			onLane, atAll = onLane || other.lane == n.lane, true
		}
	}
	return onLane, atAll
}

func (h *Hub) unwatch(n *node) {
	if n.lane == polled {
		return
	}
	onLane, atAll := h.watchedElsewhere(n)
	if !onLane {
		_ = h.lanes[n.lane].Remove(n.path)
	}
	if !atAll && h.byInode[n.inode] == n.path {
		delete(h.byInode, n.inode)
	}
	h.spent -= int(n.cost)
	n.lane, n.cost, n.changed = polled, 0, 0
	n.tree.unwatched++
}

// watch puts a directory on the lane that suits it, or leaves it to polling.
func (h *Hub) watch(n *node) {
	want := bulk
	if n.handoff {
		want = priority
	}
	if n.lane == want {
		return
	}
	h.unwatch(n)
	if h.options.Strategy == Poll || (h.options.Strategy == Sparse && !n.handoff) || !h.release(n) {
		return
	}
	err := h.add(n, want)
	for n.handoff && exhausted(err) && h.evictBulk() {
		err = h.add(n, want)
	}
	if exhausted(err) {
		n.tree.limited = true
	}
}

// release drops the watch that the directory has under the name it was moved
// from, since fsnotify would go on reporting that name. It fails for a bind
// mount, where both names are right.
func (h *Hub) release(n *node) bool {
	old, watched := h.byInode[n.inode]
	if !watched || old == n.path {
		return true
	}
	if stat, err := safefs.Lstat(old); err == nil && stat.Inode == n.inode {
		if real, _ := safefs.Resolve(old); real == old {
			return false
		}
	}
	for stale := h.byPath[old]; stale != nil; stale = stale.twin {
		h.unwatch(stale)
	}
	return true
}

func (h *Hub) add(n *node, want lane) error {
	watcher, cost := h.lanes[want], watchCost(n.path)
	if watcher == nil || h.spent+cost > h.options.Budget {
		return syscall.ENOSPC
	}
	if err := watcher.Add(n.path); err != nil {
		return err
	}
	n.lane, n.cost = want, int32(cost)
	h.spent += cost
	h.byInode[n.inode] = n.path
	n.tree.unwatched--
	return nil
}

// evictBulk gives up a plain directory's watch to make room for a handoff directory's.
func (h *Hub) evictBulk() bool {
	if h.lanes[priority] == nil {
		return false
	}
	for _, n := range h.byPath {
		if n.lane == bulk {
			h.unwatch(n)
			n.tree.limited = true
			return true
		}
	}
	return false
}

func exhausted(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

// staleWatch reports an error from removing a watch that the kernel had already dropped.
func staleWatch(err error) bool { return errors.Is(err, syscall.EINVAL) }
