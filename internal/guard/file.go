package guard

import (
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

const (
	maxCached  = 64 << 10 // of a file's content, held so that a swap reads no disk
	maxHistory = 20
)

// file is what a workspace knows about one guarded path.
type file struct {
	hashdb.File
	path    string
	content []byte         // of Placed, if cached
	earlier safefs.Content // what Placed replaced, if only just
	isDraft bool           // Placed may be waiting for its exec bit
	stat    safefs.Stat    // at the last look

	// settledAs is how Placed was read when it was last judged. It is nil if
	// that verdict could change while the file does not.
	settledAs []survey.Reading
	unchecked bool // Placed was judged before this start, perhaps by other rules

	waitingSince, goneSince time.Time
	readAfter               time.Time     // paces the hashing of a large file
	pace                    *rate.Limiter // of its ledger entries
	contest                 contest
	stripped                *assessment // the git config that keys were last stripped from
}

func (w *workspace) fileAt(path string) *file {
	f := w.files[path]
	if f == nil {
		f = &file{File: hashdb.File{FileKey: w.keyFor(path)}, path: path}
		w.files[path] = f
		w.fileCount.Store(int64(len(w.files)))
		for dir := filepath.Dir(path); !w.holdsFiles[dir]; dir = filepath.Dir(dir) {
			w.holdsFiles[dir] = true
		}
	}
	return f
}

// drop forgets a file that is not there, unless something is still going on at its path.
func (w *workspace) drop(f *file) {
	if _, pending := w.itemAt(f.path); pending || time.Since(f.contest.last) < burstGap || w.undecided(f.path) {
		return
	}
	delete(w.files, f.path)
	w.fileCount.Store(int64(len(w.files)))
	if f.isRecorded() {
		w.guard.journal.submit(work{Batch: hashdb.Batch{Files: []hashdb.Put[hashdb.File]{{Record: f.File, Remove: true}}}})
	}
}

func (w *workspace) itemAt(path string) (hashdb.Item, bool) {
	return w.guard.records.board.at(itemKey{FileKey: w.keyFor(path)})
}

func (f *file) isRecorded() bool { return !f.Time.IsZero() }

func (f *file) save(into *work) {
	f.Time = time.Now()
	into.Files = append(into.Files, hashdb.Put[hashdb.File]{Record: f.File})
}

func (f *file) justWritten() bool { return f.stat.Age() < settleTime }

// setPlaced notes what is now in place, and what of it waits for review.
func (f *file) setPlaced(content safefs.Content, unreviewed []model.CapabilityID) {
	version := hashdb.VersionOf(content.Version)
	// A script without its exec bit may be seen several times as it is written.
	stillDraft := f.isDraft && version.Mode == f.Placed.Mode && time.Since(f.Time) < settleTime
	if version != f.Placed && !stillDraft {
		f.isDraft = f.justWritten() && content.IsFile() && version.Mode&0o111 == 0
		f.earlier = safefs.Content{Version: f.Placed.Value(), Data: f.content}
	}
	f.Placed, f.content, f.Unreviewed, f.AwaitsGit = version, content.Data, unreviewed, false
	if len(unreviewed) > 0 {
		return
	}
	f.Accepted = version
	if !content.Blank() {
		// The journal may still be reading the old slice.
		history := slices.DeleteFunc(slices.Clone(f.History), func(old hashdb.Version) bool { return old == version })
		f.History = append(history[max(0, len(history)+1-maxHistory):], version)
	}
}

// contentOf returns one of a file's versions from memory, or else from the store.
func (w *workspace) contentOf(f *file, version safefs.Version) (safefs.Content, error) {
	switch {
	case version == f.Placed.Value() && f.content != nil:
		return safefs.Content{Version: version, Data: f.content}, nil
	case version == f.earlier.Version && f.earlier.Data != nil:
		return f.earlier, nil
	}
	return w.guard.records.content(f.path, version)
}

// trimCache lets go of content that the store now has, unless a swap may need it fast.
func (f *file) trimCache(hot bool) {
	if !hot || len(f.content) > maxCached {
		f.content = nil
	}
	if !hot || len(f.earlier.Data) > maxCached {
		f.earlier.Data = nil
	}
}

func referencesOf(record hashdb.File) []handoff.Reference {
	var refs []handoff.Reference
	for _, stored := range record.References {
		refs = append(refs, handoff.Reference{
			Path: string(stored.Path), As: string(stored.As), Dir: stored.Dir, Script: (*handoff.Script)(stored.Script),
		})
	}
	return refs
}

func storedReference(ref handoff.Reference) hashdb.Reference {
	return hashdb.Reference{Path: hashdb.Text(ref.Path), As: hashdb.Text(ref.As), Dir: ref.Dir, Script: (*hashdb.Script)(ref.Script)}
}
