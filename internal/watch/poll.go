package watch

import (
	"errors"
	"time"

	"trustwatch/internal/sys/safefs"
)

// ErrRootMissing is in Reach.Blind while the root is not there.
var ErrRootMissing = errors.New("it is missing or not mounted")

// verifyInterval is how often watched handoff directories are checked for a
// mount over them, which gives no event.
const verifyInterval = 2 * time.Minute

// pollShare keeps polling to a fiftieth of a core, however large the tree.
const pollShare = 50

func (t *Tree) tick() {
	now := time.Now()
	if now.UnixNano() < t.nextPoll.Load() || !t.polling.CompareAndSwap(false, true) {
		return
	}
	verify := now.UnixNano()-t.lastVerify.Load() > int64(verifyInterval)
	if verify {
		t.lastVerify.Store(now.UnixNano())
	}
	go func() {
		defer t.polling.Store(false)
		t.poll(verify)
		t.nextPoll.Store(now.Add(min(pollShare*time.Since(now), time.Minute)).UnixNano())
	}()
}

// poll lists again each directory that has changed without a watch to say so.
// The root is always checked: an unmount or a rename above it gives no event.
func (t *Tree) poll(verify bool) {
	type sighting struct {
		path    string
		inode   safefs.Inode
		changed int64
		watched bool
	}
	var sightings []sighting
	note := func(n *node) {
		sightings = append(sightings, sighting{n.path, n.inode, n.changed, n.lane != polled && t.silent == ""})
	}
	t.hub.mu.Lock()
	unwatched := t.unwatched > 0 || t.silent != ""
	for top := range t.tops {
		if n := t.hub.find(t, top); n != nil {
			note(n)
		} else if _, missing := t.blind[top]; missing || top != t.root {
			sightings = append(sightings, sighting{path: top})
		}
	}
	if unwatched || verify {
		due := func(n *node) bool { return n.lane == polled || t.silent != "" || (verify && n.handoff) }
		for _, n := range t.nodes(due) {
			note(n)
		}
	}
	t.hub.mu.Unlock()

	for _, was := range sightings {
		now, _ := safefs.Lstat(was.path)
		switch {
		case !now.Mode.IsDir() && was.inode == safefs.Inode{}:
		case now.Inode != was.inode:
			t.visit(was.path, replaced)
		case !was.watched && now.Changed != was.changed:
			t.visit(was.path, shallow)
		}
	}
	if unwatched {
		t.events.Polled()
	}
}
