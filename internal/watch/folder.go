package watch

import (
	"context"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Folder reports changes in one directory of trustwatch's own.
type Folder struct {
	dir     string
	watcher *fsnotify.Watcher // nil if the kernel refused one
}

// OpenFolder prepares to watch a directory, which need not exist yet.
func OpenFolder(dir string) *Folder {
	watcher, _ := fsnotify.NewWatcher()
	return &Folder{dir, watcher}
}

// Close releases the watcher.
func (f *Folder) Close() {
	if f.watcher != nil {
		_ = f.watcher.Close()
	}
}

// Arm sets the watch, which is lost when the directory is replaced, and reports whether it could.
func (f *Folder) Arm() bool { return f.watcher != nil && f.watcher.Add(f.dir) == nil }

// Await returns after a burst of changes, when the alarm rings, or when ctx ends.
func (f *Folder) Await(ctx context.Context, alarm <-chan time.Time) {
	const burst = 50 * time.Millisecond
	var events <-chan fsnotify.Event
	var failures <-chan error
	if f.watcher != nil {
		events, failures = f.watcher.Events, f.watcher.Errors
	}
	for inBurst := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-alarm:
			return
		case <-failures: //nolint:errcheck // whatever was lost, the caller looks again
			return
		case <-events:
			if !inBurst {
				inBurst, alarm = true, time.After(burst)
			}
		}
	}
}
