package evidence

import (
	"io/fs"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// stamp identifies one version of a file or of a directory's listing.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// settled reports whether any later change must give another stamp. File times
// advance in ticks, so two changes close together can share one.
func (s stamp) settled() bool {
	tick := 25 * time.Millisecond
	if s.changed.Nsec == 0 {
		tick = 2 * time.Second // a filesystem that keeps only seconds
	}
	return time.Since(time.Unix(s.changed.Unix())) > tick
}

// Cached holds what was read from a path for as long as its stamp stays the same.
type Cached[T any] struct {
	mu    sync.Mutex
	valid bool
	stamp stamp
	value T
}

// Get returns what load makes of path, and calls it only if the path has changed.
func (c *Cached[T]) Get(path string, load func(path string) (T, error)) (T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var st unix.Stat_t
	if err := unix.Stat(path, &st); err != nil {
		var none T
		c.valid, c.value = false, none
		return none, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	now := stamp{inode: st.Ino, size: st.Size, changed: st.Ctim}
	if c.valid && c.stamp == now {
		return c.value, nil
	}
	settled := now.settled()
	value, err := load(path)
	c.valid, c.stamp, c.value = settled && err == nil, now, value
	return value, err
}

// Forget makes the next Get load again.
func (c *Cached[T]) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.valid = false
}
