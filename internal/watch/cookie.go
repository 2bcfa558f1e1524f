package watch

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// cookieJar finds the end of the kernel's queues: events arrive in order, so
// once every lane has reported a file made just now, all earlier ones are in.
type cookieJar struct {
	dir     string // empty if cookies cannot work
	lanes   int
	serial  atomic.Uint64
	waiting sync.Map // path to chan struct{}
}

func (c *cookieJar) open(dir string, lanes map[lane]*fsnotify.Watcher) {
	// kqueue promises no order between directories.
	if dir == "" || watchesAreScarce || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	for _, watcher := range lanes {
		if watcher.Add(dir) != nil {
			return
		}
	}
	c.dir, c.lanes = dir, len(lanes)
}

// claim reports whether an event is about a cookie.
func (c *cookieJar) claim(event fsnotify.Event) bool {
	if filepath.Dir(event.Name) != c.dir {
		return false
	}
	if seen, waited := c.waiting.Load(event.Name); waited && event.Has(fsnotify.Create) {
		select {
		case seen.(chan struct{}) <- struct{}{}:
		default:
		}
	}
	return true
}

// roundTrip reports whether a cookie came back on every lane.
func (c *cookieJar) roundTrip(ctx context.Context) bool {
	if c.dir == "" {
		return false
	}
	path := filepath.Join(c.dir, strconv.FormatUint(c.serial.Add(1), 10))
	seen := make(chan struct{}, c.lanes)
	c.waiting.Store(path, seen)
	defer c.waiting.Delete(path)
	defer os.Remove(path)
	if os.WriteFile(path, nil, 0o600) != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second) // an overflow can drop it
	defer cancel()
	for range c.lanes {
		select {
		case <-seen:
		case <-ctx.Done():
			return false
		}
	}
	return true
}
