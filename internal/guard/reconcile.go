package guard

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// How long a verdict may wait.
const (
	halfWrittenWait = 100 * time.Millisecond // for more of a file that does not parse
	openWriterWait  = 2 * time.Second        // the same, while its writer has it open
	settleTime      = 2 * time.Second        // for a deleted or emptied file to be written again
)

// reconcile brings one path's state in line with the disk. It serves events,
// start-up, overflow, polling, timers and checks alike.
func (w *workspace) reconcile(path string) {
	delete(w.timetable.due, path)
	if owner, isHeld := strings.CutSuffix(path, heldSuffix); isHeld {
		w.refreshHeld(owner)
		return
	}
	if original, isInert := quarantine.OriginalOf(path); isInert {
		w.collect(path, original)
		return
	}
	w.look(path)
	for _, owner := range w.layout.Dependents(path) {
		if owner != path {
			w.dirty.Add(owner, true)
		}
	}
	if isWorktreePointer(path) {
		w.linkWorktrees(path)
	}
}

// hurry is reconcile for someone who waits: it puts off only what it cannot decide yet.
func (w *workspace) hurry(path string) {
	w.hurried = true
	defer func() { w.hurried = false }()
	w.reconcile(path)
}

func (w *workspace) look(path string) {
	readings, f := w.layout.Readings(path), w.files[path]
	// During the first scan, the layout does not know all its git directories yet.
	if len(readings) == 0 && (f == nil || w.firstScan != nil) {
		return
	}
	if f != nil && !w.hurried && time.Now().Before(f.readAfter) {
		w.lookLater(path, time.Until(f.readAfter))
		return
	}
	began := time.Now()
	snapshot, err := safefs.Read(path)
	if err != nil {
		return // its host cannot enter the directory either, and a chmod brings us back
	}
	if readings = survey.Applicable(readings, snapshot.Mode); len(readings) == 0 || w.guardedByAnother(path, readings) {
		if f != nil {
			w.release(f, snapshot)
		}
		return
	}
	if f == nil && !snapshot.Exists() {
		return
	}
	f = w.fileAt(path)
	if f.stat = snapshot.Stat; snapshot.Size > safefs.MaxLoaded {
		f.readAfter = time.Now().Add(4 * time.Since(began)) // hashing it must not starve the others
	}
	if snapshot.Blank() {
		w.noteBlank(f, snapshot, readings)
	} else if f.goneSince = (time.Time{}); snapshot.Version != f.Placed.Value() || !slices.Equal(readings, f.settledAs) {
		w.judge(f, snapshot, readings)
	}
	if !w.undecided(path) {
		f.waitingSince = time.Time{}
	}
	w.watchInode(f, survey.Strongest(readings) != model.Record)
}

func (w *workspace) judge(f *file, snapshot safefs.Snapshot, readings []survey.Reading) {
	f.settledAs, w.judged = nil, judgedFile{path: f.path}
	defer func() { w.judged = judgedFile{} }()
	arrival := w.originOf(f, snapshot, readings)
	unreviewed := f.Unreviewed
	if f.AwaitsGit {
		unreviewed = nil
	}
	a := w.assess(f.path, snapshot, readings, unreviewed)
	if a.Strippable && w.firstScan != nil && w.layout.Inside(f.path) {
		quarantine.ReleaseLock(f.path) // ours, if a crash left it
	}
	switch {
	case arrival == asBaseline:
		w.adopt(f, a)
	case arrival == asRecovered:
		w.leave(f, a, lostApprovals)
	case a.Incomplete && snapshot.Version != f.Placed.Value() && !a.showsOffence() && w.awaitWriter(f):
	case len(a.Offending) > 0:
		w.confront(f, a)
	case mayBeAPiece(f, a) && w.waitFor(f.path, &f.waitingSince, openWriterWait):
	default:
		w.leave(f, a, "")
	}
}

func (w *workspace) originOf(f *file, snapshot safefs.Snapshot, readings []survey.Reading) arrival {
	unchecked := f.unchecked
	f.unchecked = false
	if _, pending := w.itemAt(f.path); !f.isRecorded() && !f.Placed.Value().Exists() {
		if arrival := w.arrivalOf(f.path, snapshot.Stat, readings); arrival != asBaseline || !pending {
			return arrival
		}
	}
	// What was accepted stays so, even if a new rule finds more in it. A link's
	// target may have changed, though.
	if unchecked && snapshot.Version == f.Placed.Value() && len(f.Unreviewed) == 0 && !snapshot.IsLink() {
		return asBaseline
	}
	return asChange
}

func (w *workspace) awaitWriter(f *file) bool {
	if f.stat.Age() > openWriterWait {
		return false
	}
	return w.waitFor(f.path, &f.waitingSince, halfWrittenWait) ||
		(safefs.HasWriters(f.path) && w.waitFor(f.path, &f.waitingSince, openWriterWait))
}

// mayBeAPiece reports whether a version that parses could be only the first lines
// of a write. Accepted, it is what a quarantine of the rest would put back.
func mayBeAPiece(f *file, a *assessment) bool {
	canBeSwapped := a.Snapshot.IsFile() && survey.Strongest(a.Readings) == model.Quarantine
	return canBeSwapped && a.Snapshot.Version != f.Placed.Value() && f.justWritten() && isBeingWritten(a)
}

func isBeingWritten(a *assessment) bool {
	hasWriters := safefs.HasWriters(a.Path)
	now, _ := safefs.Lstat(a.Path) // after that, or a writer could finish between the two
	return hasWriters || now != a.Snapshot.Stat
}

// watchInode sees to writes through a hard link, for the files that the user would be told of.
func (w *workspace) watchInode(f *file, matters bool) {
	inode := f.stat.Inode
	if !matters || !f.stat.Mode.IsRegular() {
		inode = safefs.Inode{}
	}
	if w.tree.WatchFile(f.path, inode) {
		if stat, _ := safefs.Lstat(f.path); stat != f.stat {
			w.dirty.Add(f.path, true) // it changed before the watch was set
		}
	}
}

// noteBlank handles a file that is missing or empty. That is usually the middle
// of a save, so the version before it is remembered for a while.
func (w *workspace) noteBlank(f *file, snapshot safefs.Snapshot, readings []survey.Reading) {
	placed := f.Placed.Value()
	item, pending := w.itemAt(f.path)
	if f.unchecked = false; snapshot.Version == placed && (!pending || item.State == model.Quarantined) {
		f.goneSince = time.Time{}
		return
	}
	if f.goneSince.IsZero() {
		f.goneSince = time.Now()
	}
	if remaining := settleTime - time.Since(f.goneSince); remaining > 0 && w.firstScan == nil {
		if !w.hurried || (snapshot.Exists() && safefs.HasWriters(f.path)) {
			w.lookLater(f.path, remaining)
			return
		}
	}
	if f.goneSince = (time.Time{}); w.away() {
		w.reviewCoverage()
		return
	}
	var step work
	if !placed.Blank() { // the comings and goings of empty placeholders are no news
		entry := w.entry(model.EventWrite, f.path, snapshot.Version)
		if !snapshot.Exists() {
			entry.Event = model.EventDelete
		}
		// When the whole project goes, nobody wants to hear of its deny rules.
		if _, err := safefs.Lstat(filepath.Dir(filepath.Dir(f.path))); err == nil {
			w.reportRemoved(&entry, w.examinePlaced(f, readings).Protections, nil, true, &step)
		}
		step.Entries = []model.Entry{entry}
	}
	w.vacate(f, snapshot.Content, &step)
	w.guard.journal.submit(step)
}

// release lets go of a file that no host reads any more.
func (w *workspace) release(f *file, snapshot safefs.Snapshot) {
	if w.away() {
		return
	}
	var step work
	if f.Placed.Link != "" && !snapshot.IsLink() { // a link that stood for a directory
		step.Entries = []model.Entry{w.entry(model.EventDelete, f.path, safefs.Version{})}
	}
	f.stat, f.unchecked = snapshot.Stat, false
	w.watchInode(f, false)
	w.vacate(f, safefs.Content{}, &step)
	w.guard.journal.submit(step)
}

// vacate notes that a path holds nothing that a host would act on.
func (w *workspace) vacate(f *file, blank safefs.Content, into *work) {
	if item, pending := w.itemAt(f.path); pending && item.State != model.Quarantined {
		w.guard.records.board.settle(item, model.Cleared, into)
	}
	w.forgetContent(f, blank, into)
}

func (w *workspace) forgetContent(f *file, blank safefs.Content, into *work) {
	hadContent := !f.Placed.Value().Blank()
	f.setPlaced(blank, nil)
	f.References, f.settledAs = nil, nil
	w.refer(f.path, nil, nil)
	if hadContent {
		f.save(into)
	}
}
