package quarantine

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"trustwatch/internal/sys/failpoint"
	"trustwatch/internal/sys/safefs"
)

// lockMark is the text of the link that serves as our config.lock. Git respects
// any entry of that name, and a link is made with its mark in one step, so a
// lock left by a crash can be told from anyone else's.
const lockMark = "held-by-trustwatch"

// LockedError says that someone else holds git's lock.
type LockedError struct{ For time.Duration }

func (LockedError) Error() string { return "git's lock on it is held" }

// LockConfig takes the lock that git takes before it rewrites a config file.
func LockConfig(path string) (unlock func(), err error) {
	dir, err := safefs.OpenDir(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	lock := filepath.Base(path) + ".lock"
	err = dir.Forcing(func() error { return dir.Create(lock, safefs.LinkTo(lockMark)) })
	if errors.Is(err, fs.ErrExist) {
		var held LockedError
		if stat, err := dir.Stat(lock); err == nil {
			held.For = stat.Age()
		}
		return nil, held
	}
	if err != nil {
		return nil, err
	}
	failpoint.Reach("locked")
	return func() { ReleaseLock(path) }, nil
}

// ReleaseLock removes the lock on a config file if it is ours, and no other.
func ReleaseLock(path string) {
	dir, err := safefs.OpenDir(filepath.Dir(path))
	if err != nil {
		return
	}
	defer dir.Close()
	lock := filepath.Base(path) + ".lock"
	if found, err := dir.Read(lock); err == nil && found.Link == lockMark {
		_ = dir.Forcing(func() error { return dir.Remove(lock) })
	}
}
