// Package evidence holds what the readers of git, Jujutsu and Mercurial share:
// the question and its answers, the signs that a tool is at work, and reads that
// are bounded and never block.
package evidence

import (
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// Answer says whether version control wrote a file. Of two answers, the greater holds.
type Answer int

// The answers.
const (
	No    Answer = iota
	Maybe        // the tool is at work and this could be its doing: ask again
	Yes
)

func (a Answer) String() string { return [...]string{"no", "maybe", "yes"}[a] }

// Moment is how far apart two steps of one command may lie.
const Moment = int64(2 * time.Second)

// File is one version of a file in a work tree.
type File struct {
	Path     string // absolute
	Snapshot safefs.Snapshot
	SeenBusy bool // an earlier answer for this very version was Maybe
}

// WrittenAt is the change time, which a writer cannot set as it can the modification time.
func (f File) WrittenAt() int64 { return f.Snapshot.Stat.Changed }

// Executable reports whether the file has the one permission that version control records.
func (f File) Executable() bool { return f.Snapshot.IsFile() && f.Snapshot.Mode&0o100 != 0 }

// Bytes returns the content, or a link's text.
func (f File) Bytes() ([]byte, bool) {
	switch {
	case f.Snapshot.IsLink():
		return []byte(f.Snapshot.Link), true
	case !f.Snapshot.IsFile() || f.Snapshot.Unreadable != "":
		return nil, false
	case f.Snapshot.Size <= safefs.MaxLoaded:
		return f.Snapshot.Data, true
	}
	data, err := safefs.Load(f.Path)
	return data, err == nil && model.DigestOf(data) == f.Snapshot.Digest
}

// Replaced reports whether the path has changed since the snapshot.
func (f File) Replaced() bool {
	now, _ := safefs.Lstat(f.Path)
	return now != f.Snapshot.Stat || (f.Snapshot.IsFile() && now.Size != f.Snapshot.Size)
}

// Unfinished reports whether the snapshot could be the first part of a write.
func (f File) Unfinished() bool {
	// In this order, or a writer could finish between the two.
	return safefs.HasWriters(f.Path) || f.Replaced()
}

// Overtaken reports whether the tool that keeps its lock in dir may have written
// this version and then the next, so that its records have moved on.
func (f File) Overtaken(dir string) bool { return ModifiedAt(dir) >= f.WrittenAt() && f.Replaced() }

// WrittenDuringWork reports whether the tool that keeps its lock in dir was at
// work when the file was written. Giving up a lock changes the directory.
func (f File) WrittenDuringWork(dir string) bool {
	after := ModifiedAt(dir) - f.WrittenAt()
	return f.SeenBusy || (after >= 0 && after <= Moment)
}
