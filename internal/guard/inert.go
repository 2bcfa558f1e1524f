package guard

import (
	"fmt"
	"slices"
	"time"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/failpoint"
	"trustwatch/internal/sys/proc"
	"trustwatch/internal/sys/safefs"
)

const (
	displacedWriterWait = 250 * time.Millisecond // so that one write makes one item
	inertPoll           = 250 * time.Millisecond // closing a file gives no event
)

// inertFile is a displaced file. It is unlinked only once its content is
// committed and its last writer has closed it.
type inertFile struct {
	quarantine.Displaced // as it was at the swap
	original             string
	replacement          safefs.Content // what took its place

	condemned  *assessment          // the verdict that caused the swap
	unreviewed []model.CapabilityID // at that time
	expected   safefs.Version       // an accepted version, which only needs keeping
	leftover   bool                 // found, not made, by this daemon
	silent     bool                 // the user asked for the swap
	note       string

	waitingSince time.Time
	suspect      func() (model.Writer, bool)
	item         model.ItemID
	handled      *safefs.Version // the content that has been judged
	saving       bool
	saved        bool
}

func (w *workspace) track(displaced quarantine.Displaced, original string, replacement safefs.Content) *inertFile {
	inert := &inertFile{Displaced: displaced, original: original, replacement: replacement}
	w.inert[displaced.Inert] = inert
	return inert
}

// retire looks after a file that made way for an accepted version.
func (w *workspace) retire(displaced quarantine.Displaced, original string, expected safefs.Version, replacement safefs.Content) {
	if displaced.Inert != "" {
		w.track(displaced, original, replacement).expected = expected
		w.dirty.Add(displaced.Inert, false)
	}
}

// collect takes an inert file one step towards its end.
func (w *workspace) collect(path, original string) {
	inert := w.inert[path]
	if inert == nil && (w.mustLeave(path) != "" || w.guard.workspaceOf(path) != w) {
		return
	}
	now, open, err := quarantine.Reopen(path)
	if err != nil || !now.Exists() { // it went with its directory, or someone tidied up
		if delete(w.inert, path); inert != nil && inert.handled == nil {
			w.dispose(inert, inert.Displaced)
		}
		return
	}
	if inert == nil {
		if inert = w.adoptLeftover(now, original); inert == nil {
			return
		}
	}
	if open && inert.suspect == nil && inert.condemned != nil {
		inert.suspect = catchWriter(path)
	}
	switch {
	case inert.saving:
	case inert.handled == nil:
		if !open || inert.silent || !w.waitFor(path, &inert.waitingSince, displacedWriterWait) {
			w.dispose(inert, now)
		}
	case open:
		w.lookLater(path, inertPoll)
	case *inert.handled != now.Version:
		w.dispose(inert, now)
	case !now.Storable():
	case !inert.saved:
		w.save(inert, now, work{})
	default:
		w.discard(inert)
	}
}

// adoptLeftover takes on an inert file from a crash. Anyone could have planted
// it, so it is judged like any other and never moved into place.
func (w *workspace) adoptLeftover(found quarantine.Displaced, original string) *inertFile {
	item, pending := w.itemAt(original)
	if (pending && item.Inert == hashdb.Text(found.Inert)) || (found.Storable() && !w.guard.records.store.HasRoom(found.Version)) {
		return nil
	}
	inPlace, _ := safefs.Read(original)
	inert := w.track(found, original, inPlace.Content)
	inert.leftover, inert.note = true, "found set aside after a restart"
	known := []safefs.Version{inPlace.Version, item.Version.Value()}
	if f := w.files[original]; f != nil {
		known = append(known, f.Placed.Value(), f.Accepted.Value())
	}
	if found.Blank() || slices.Contains(known, found.Version) {
		inert.expected = found.Version
	}
	return inert
}

// dispose judges what was really displaced, and commits it.
func (w *workspace) dispose(inert *inertFile, now quarantine.Displaced) {
	var step work
	first := inert.handled == nil
	inert.handled = &now.Version
	if now.Version != inert.expected {
		a := inert.condemned
		harmless := false
		if a == nil || a.Snapshot.Version != now.Version {
			a = w.assess(inert.original, now.Snapshot, w.readingsFor(inert.original, now.Mode), inert.unreviewed)
			harmless = len(a.Offending) == 0 || (!inert.leftover && w.gitExcuse(a) != "")
		}
		switch {
		case harmless && !inert.leftover && w.giveBack(inert):
			return
		case harmless:
			w.keepOvertaken(inert, a, &step)
		case !inert.leftover || now.Storable() || !a.Rejected:
			w.hold(inert, a, &step)
		}
	}
	if first && !inert.leftover && w.inert[inert.Inert] != nil && !w.fileAt(inert.original).contest.isOn() {
		step.chore = w.checkBinds(inert)
	}
	w.save(inert, now, step)
}

// save submits the content with the step, and comes back once it is safe.
func (w *workspace) save(inert *inertFile, now quarantine.Displaced, step work) {
	if now.Storable() {
		step.keepOriginal(now.Content, now.Inert)
	}
	inert.saving, inert.saved, step.suspect = true, false, inert.suspect
	step.done = func(err error) {
		w.post(func() {
			if inert.saving, inert.saved = false, err == nil; inert.saved {
				w.dirty.Add(inert.Inert, false)
			} else {
				w.lookLater(inert.Inert, commitRetry)
			}
		})
	}
	w.guard.journal.submit(step)
}

func (w *workspace) discard(inert *inertFile) {
	if err := quarantine.Discard(inert.Inert); err != nil && !safefs.Gone(err) {
		w.lookLater(inert.Inert, commitRetry)
		return
	}
	failpoint.Reach("discarded")
	delete(w.inert, inert.Inert)
}

// giveBack returns a displaced file to its path, unless that has moved on.
func (w *workspace) giveBack(inert *inertFile) bool {
	if inPlace, err := safefs.Read(inert.original); err != nil || inPlace.Version != inert.replacement.Version {
		return false
	}
	other, err := quarantine.MoveBack(inert.Inert, inert.original)
	if err != nil && other.Inert == "" {
		return false
	}
	delete(w.inert, inert.Inert)
	back, _ := safefs.Read(inert.original)
	w.retire(other, inert.original, inert.replacement.Version, back.Content)
	w.dirty.Add(inert.original, true)
	if item, pending := w.itemAt(inert.original); pending && item.ID == inert.item {
		var step work
		w.guard.records.board.settle(item, model.Cleared, &step)
		w.guard.journal.submit(step)
	}
	return true
}

// keepOvertaken gives an ID to a harmless version that a swap caught, and that
// cannot go back because a newer one is there.
func (w *workspace) keepOvertaken(inert *inertFile, a *assessment, into *work) {
	if a.Snapshot.Blank() {
		return
	}
	item := w.newItem(a, inert.replacement.Version, into)
	item.ID, item.Time = newItemID(), time.Now()
	item.Note = joinNotes(inert.note, "a swap displaced it, and it is kept")
	item = w.guard.records.board.settle(item, model.Superseded, into)
	into.Entries = append(into.Entries, entryFor(item, model.EventWrite, model.Record))
}

// checkBinds returns a chore that warns if the swap has moved a sandbox's
// read-only mount off the path. It must run before the inert file is unlinked.
func (w *workspace) checkBinds(inert *inertFile) func() {
	displaced, warning := inert.Inert, gap(inert.original, "")
	warning.Entries[0].Workspace = w.nameFor(inert.original)
	return func() {
		if pids := proc.ReadOnlyBinders(displaced); len(pids) > 0 {
			warning.Entries[0].Note = fmt.Sprintf("a sandbox (pid %d) had this file bound read-only, and can write it since the swap; restart that agent", pids[0])
			w.guard.journal.submit(warning)
		}
	}
}
