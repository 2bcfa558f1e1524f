package keeper

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// repeatWindow covers one short command. Git opens HEAD and config several times each.
const repeatWindow = 100 * time.Millisecond

// reading is one thread's open of one state of a file. The zero one matches nothing.
type reading struct {
	thread        int32
	device, inode uint64
	changed       unix.Timespec
}

// readingOf is zero for a file that has a second name, under which the verdict
// could differ, or that is so new that another write might not change its ctime.
func readingOf(open event) reading {
	var stat unix.Stat_t
	if unix.Fstat(open.fd, &stat) != nil || stat.Nlink != 1 || time.Since(time.Unix(stat.Ctim.Unix())) < time.Second {
		return reading{}
	}
	return reading{open.pid, stat.Dev, stat.Ino, stat.Ctim}
}

// allowedReadings spares the daemon a question that it has just answered.
type allowedReadings struct {
	mu   sync.Mutex
	next int
	last [16]struct {
		reading
		at time.Time
	}
}

func (a *allowedReadings) add(r reading) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.last[a.next].reading, a.last[a.next].at = r, time.Now()
	a.next = (a.next + 1) % len(a.last)
}

func (a *allowedReadings) has(r reading) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, allowed := range a.last {
		if r != (reading{}) && allowed.reading == r && time.Since(allowed.at) < repeatWindow {
			return true
		}
	}
	return false
}
