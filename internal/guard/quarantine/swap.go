// Package quarantine takes files out of a workspace without losing them: the
// atomic swap, git's config lock, and the store that keeps what was displaced.
package quarantine

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"trustwatch/internal/sys/failpoint"
	"trustwatch/internal/sys/safefs"
)

// No host loads a file with this prefix and suffix. The original name stands
// between them, so that a leftover says where it came from.
const (
	inertPrefix = ".trustwatch-"
	inertSuffix = ".inert"
	nonceLength = 10
	maxOriginal = 255 - len(inertPrefix) - nonceLength - len("-") - len(inertSuffix)
)

func inertName(original string) string {
	nonce := strings.ToLower(rand.Text()[:nonceLength])
	return inertPrefix + nonce + "-" + original[:min(len(original), maxOriginal)] + inertSuffix
}

// OriginalOf returns the path that an inert file was displaced from.
func OriginalOf(path string) (original string, isInert bool) {
	if !strings.HasSuffix(path, inertSuffix) {
		return "", false
	}
	dir, name := filepath.Split(strings.TrimSuffix(path, inertSuffix))
	name, isInert = strings.CutPrefix(name, inertPrefix)
	if !isInert || len(name) <= nonceLength+1 || name[nonceLength] != '-' {
		return "", false
	}
	name = name[nonceLength+1:]
	if name == "." || name == ".." {
		return "", false
	}
	return dir + name, true
}

// Displaced is what a swap took out of a path. It sits under an inert name in
// the same directory until Discard.
type Displaced struct {
	safefs.Snapshot
	Inert string // empty if the path held nothing
}

// ErrDirectory is returned instead of moving a directory.
var ErrDirectory = errors.New("a directory is in its place")

// TakeAway moves whatever is at path to an inert name.
func TakeAway(path string) (Displaced, error) {
	dir, err := safefs.OpenDir(filepath.Dir(path))
	if err != nil {
		return Displaced{}, err
	}
	defer dir.Close()
	name := filepath.Base(path)
	inert := inertName(name)
	if err := dir.Forcing(func() error { return dir.Rename(name, inert) }); err != nil {
		return Displaced{}, err
	}
	return inspect(dir, inert, func() error { return dir.Rename(inert, name) })
}

// Exchange puts content in the place of what is at path, in one atomic step,
// and keeps what was there. A file that has been deleted stays deleted.
func Exchange(path string, content safefs.Content) (Displaced, error) {
	dir, err := safefs.OpenDir(filepath.Dir(path))
	if err != nil {
		return Displaced{}, err
	}
	defer dir.Close()
	return stageAndMove(dir, filepath.Base(path), content, exchange)
}

// Install is Exchange for a path that may hold nothing, in a directory that may be missing.
func Install(path string, content safefs.Content) (Displaced, error) {
	dir, err := safefs.MakeDir(filepath.Dir(path))
	if err != nil {
		return Displaced{}, err
	}
	defer dir.Close()
	return stageAndMove(dir, filepath.Base(path), content, moveIn)
}

type renamer interface {
	Rename(from, to string) error
	Exchange(a, b string) error
}

// A move gives staged the name, and returns the inert name of what had it.
type move func(dir renamer, staged, name string) (inert string, err error)

func stageAndMove(dir *safefs.Dir, name string, content safefs.Content, move move) (Displaced, error) {
	var inert string
	err := dir.Forcing(func() (err error) {
		staged := inertName(name)
		if err := dir.Create(staged, content); err != nil {
			return err
		}
		failpoint.Reach("staged")
		inert, err = move(dir, staged, name)
		if err != nil {
			_ = dir.Remove(staged)
		}
		return err
	})
	if inert == "" {
		return Displaced{}, err
	}
	displaced, inspectErr := inspect(dir, inert, func() error {
		staged, err := moveIn(dir, inert, name)
		return errors.Join(err, dir.Remove(staged))
	})
	return displaced, errors.Join(err, inspectErr)
}

// exchange falls back on two renames where the file system cannot swap.
func exchange(dir renamer, staged, name string) (inert string, err error) {
	err = dir.Exchange(staged, name)
	if err == nil {
		return staged, nil
	}
	if !errors.Is(err, errors.ErrUnsupported) {
		return "", err
	}
	inert = inertName(name)
	if err := dir.Rename(name, inert); err != nil {
		return "", err
	}
	return inert, dir.Rename(staged, name)
}

func moveIn(dir renamer, staged, name string) (inert string, err error) {
	const attempts = 4 // a writer may create or delete the file between two steps
	for range attempts {
		inert, err = exchange(dir, staged, name)
		if inert != "" || !errors.Is(err, fs.ErrNotExist) {
			return inert, err
		}
		err = dir.Rename(staged, name)
		if !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return "", err
}

// inspect reads what was really displaced, which a concurrent writer may have
// changed since it was judged, even into a directory.
func inspect(dir *safefs.Dir, inert string, undo func() error) (Displaced, error) {
	failpoint.Reach("swapped")
	snapshot, err := readInert(dir, inert)
	if snapshot.Stat.Mode.IsDir() {
		return Displaced{}, errors.Join(ErrDirectory, dir.Forcing(undo))
	}
	return Displaced{Snapshot: snapshot, Inert: dir.Path(inert)}, err
}

// readInert regains the permission to read a file that was made unreadable.
func readInert(dir *safefs.Dir, inert string) (safefs.Snapshot, error) {
	snapshot, err := dir.Read(inert)
	if snapshot.Unreadable != "" && snapshot.IsFile() && snapshot.Mode&0o400 == 0 {
		if _, grantErr := dir.Grant(inert, 0o400); grantErr == nil {
			return dir.Read(inert)
		}
	}
	return snapshot, err
}

// Reopen reads an inert file again, and says whether a writer still has it open.
func Reopen(inert string) (now Displaced, hasWriters bool, err error) {
	dir, err := safefs.OpenDir(filepath.Dir(inert))
	if err != nil {
		return Displaced{}, false, err
	}
	defer dir.Close()
	// In this order, "no writers" vouches for the content that is read.
	hasWriters = dir.HasWriters(filepath.Base(inert))
	snapshot, err := readInert(dir, filepath.Base(inert))
	return Displaced{Snapshot: snapshot, Inert: inert}, hasWriters, err
}

// Storable reports whether the store can take the content. If not, the inert
// file is the only copy and has to stay.
func (d Displaced) Storable() bool { return !d.IsFile() || d.Unreadable == "" }

// Discard unlinks an inert file whose content is safe elsewhere.
func Discard(inert string) error {
	if _, isInert := OriginalOf(inert); !isInert {
		return fmt.Errorf("%s is not an inert file", inert)
	}
	dir, err := safefs.OpenDir(filepath.Dir(inert))
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Forcing(func() error { return dir.Remove(filepath.Base(inert)) })
}

// MoveBack gives an inert file its name again, and keeps what had it meanwhile.
func MoveBack(inert, path string) (Displaced, error) {
	dir, err := safefs.OpenDir(filepath.Dir(path))
	if err != nil {
		return Displaced{}, err
	}
	defer dir.Close()
	var other string
	err = dir.Forcing(func() (err error) {
		other, err = moveIn(dir, filepath.Base(inert), filepath.Base(path))
		return err
	})
	if other == "" {
		return Displaced{}, err
	}
	snapshot, readErr := readInert(dir, other)
	return Displaced{Snapshot: snapshot, Inert: dir.Path(other)}, errors.Join(err, readErr)
}
