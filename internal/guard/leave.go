package guard

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"trustwatch/internal/api"
	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/redact"
)

// excuse is why a file that deserves quarantine stays in place. It is the item's note.
type excuse string

const (
	observing     excuse = "left in place in observe mode"
	paused        excuse = "left in place during a pause"
	outside       excuse = "left in place, since it lies outside the watched directory"
	cameWithGit   excuse = "it came with git"
	awaitsGit     excuse = "it seems to have come with git"
	lostApprovals excuse = "left in place; whether it was approved was lost with the database"
	stillWaiting  excuse = "left in place earlier, and not reviewed since"
)

// mustLeave returns why a path may not be touched at all, if so.
func (w *workspace) mustLeave(path string) excuse {
	switch {
	case w.guard.settings.Load().Mode == api.Observe:
		return observing
	case !w.guard.pause.until().IsZero():
		return paused
	case !w.layout.Inside(path):
		return outside
	}
	return ""
}

func (w *workspace) entry(event model.Event, path string, version safefs.Version) model.Entry {
	return model.Entry{Event: event, Workspace: w.nameFor(path), Location: model.At(path), SHA256: version.Digest, Action: model.Record}
}

// adopt accepts a file as part of the baseline.
func (w *workspace) adopt(f *file, a *assessment) {
	var step work
	standing := w.standings()
	isNew := a.Snapshot.Version != f.Placed.Value()
	for _, c := range a.Unaccepted {
		if isNew || standing(c) != verdict.Rejected {
			w.setStanding(c, verdict.Approved, &step)
		}
	}
	if isNew || len(step.Approvals) > 0 {
		entry := w.entry(model.EventBaseline, f.path, a.Snapshot.Version)
		if entry.Capabilities = a.Unaccepted; isNew {
			entry.Capabilities = slices.Clone(a.Capabilities)
			model.SortByUrgency(entry.Capabilities)
		}
		step.Entries = []model.Entry{entry}
	}
	a.Verdict = verdict.Verdict{}
	w.place(f, a, &step)
	w.guard.journal.submit(step)
}

// keepsPace bounds the entries of a file that changes without end. Every
// version is still judged, and the last one is always recorded.
func (w *workspace) keepsPace(f *file) bool {
	const burst, perSecond = 50, 2
	if !f.isRecorded() && f.contest.last.IsZero() {
		return true
	}
	if f.pace == nil {
		f.pace = rate.NewLimiter(perSecond, burst)
	}
	if f.pace.Allow() || w.hurried {
		return true
	}
	w.lookLater(f.path, time.Second/perSecond)
	return false
}

// leave records a version that stays where it is.
func (w *workspace) leave(f *file, a *assessment, why excuse) {
	changed := a.Snapshot.Version != f.Placed.Value()
	if changed && !w.keepsPace(f) {
		return
	}
	var step work
	entry := w.entry(model.EventWrite, f.path, a.Snapshot.Version)
	entry.Capabilities = a.Unaccepted
	repeated := !changed && f.AwaitsGit && subset(a.Waiting, f.Unreviewed)
	if a.Action != model.Record && !repeated {
		entry.Action = model.Alert
	}
	if changed {
		before := w.examinePlaced(f, a.Readings)
		entry.Capabilities = added(a, before.Capabilities)
		w.reportRemoved(&entry, before.Protections, a.Protections, w.isInGit(a), &step)
	}
	item, pending := w.itemAt(f.path)
	stale := !pending || item.State == model.Exposed || (item.State == model.Unreviewed && !subset(model.IDs(item.Capabilities), model.IDs(a.all)))
	posted := len(a.Waiting) > 0 && (changed || stale || (len(a.Offending) > 0 && !repeated))
	if posted {
		if len(a.Offending) == 0 {
			why = stillWaiting
		}
		item = w.postItem(a, model.Unreviewed, f.Accepted.Value(), string(why), &step)
		entry.ID, entry.State, entry.Note = item.ID, item.State, joinNotes(item.Note, entry.Note)
	}
	if changed || posted || entry.Action != model.Record {
		step.Entries = []model.Entry{entry}
	}
	awaited := f.AwaitsGit
	w.place(f, a, &step)
	if f.AwaitsGit = why == awaitsGit; f.AwaitsGit != awaited {
		f.save(&step)
	}
	if f.AwaitsGit {
		w.lookLater(f.path, min(20*time.Millisecond+f.stat.Age().Abs()/4, 5*time.Second))
	}
	w.guard.journal.submit(step)
}

func subset(some, all []model.CapabilityID) bool {
	set := model.SetOf(all)
	return !slices.ContainsFunc(some, func(id model.CapabilityID) bool { return !set[id] })
}

// added returns the capabilities that lack cover, then the others that are new.
func added(a *assessment, before []model.Capability) []model.Capability {
	listed := model.SetOf(model.IDs(slices.Concat(before, a.Unaccepted)))
	caps := slices.Clone(a.Unaccepted)
	for _, c := range a.Capabilities {
		if !listed[c.ID] {
			caps = append(caps, c)
		}
	}
	return caps
}

func (w *workspace) examinePlaced(f *file, readings []survey.Reading) survey.Finding {
	if f.Placed.Size > safefs.MaxLoaded {
		return survey.Finding{}
	}
	content, err := w.contentOf(f, f.Placed.Value())
	if err != nil {
		return survey.Finding{}
	}
	a := assessment{Finding: survey.Finding{Path: f.path, Snapshot: safefs.Snapshot{Content: content}, Readings: readings}}
	w.examine(&a)
	return a.Finding
}

// reportRemoved raises an entry to an alert if protections are gone. Switching
// between two branches would repeat that for ever, so once says not to.
func (w *workspace) reportRemoved(entry *model.Entry, before, now []model.Capability, once bool, into *work) {
	removed := slices.DeleteFunc(verdict.Removed(before, now), func(c model.Capability) bool {
		key := w.approvalKeyFor(c.Path, removedPrefix+c.ID)
		reported := w.guard.approvals.get(key) == verdict.Reported
		w.guard.approvals.set(key, verdict.Reported, into)
		return once && reported
	})
	if len(removed) == 0 {
		return
	}
	first := removed[0]
	entry.Action = model.Alert
	entry.Note = fmt.Sprintf("removes the protection `%s`", display.Clip(redact.Text(first.Key+": "+first.Value), 120))
	if len(removed) > 1 {
		entry.Note += fmt.Sprintf(" and %d more", len(removed)-1)
	}
}

// place makes an assessed version the one that is in place.
func (w *workspace) place(f *file, a *assessment, into *work) {
	before := f.File
	f.setPlaced(a.Snapshot.Content, a.Waiting)
	for _, c := range a.Unaccepted {
		if c.Action == model.Alert {
			w.setStanding(c, verdict.Reported, into)
		}
	}
	item, pending := w.itemAt(f.path)
	if pending && len(a.Waiting) == 0 && (item.State != model.Quarantined || item.Version == f.Placed) {
		w.guard.records.board.settle(item, model.Cleared, into)
	}
	if observes := w.followReferences(f, a); !observes && len(a.Waiting) == 0 && !a.Snapshot.IsLink() {
		f.settledAs = a.Readings
	}
	hot := survey.Strongest(a.Readings) == model.Quarantine
	if before.Placed != f.Placed {
		into.keepCopy(a.Snapshot, f.path)
		placed := f.Placed
		into.done = func(error) {
			w.post(func() {
				if f.Placed == placed {
					f.trimCache(hot)
				}
			})
		}
	} else {
		f.trimCache(hot)
	}
	if before.AwaitsGit = false; !reflect.DeepEqual(before, f.File) {
		f.save(into)
	}
}

// followReferences has the targets of an accepted file guarded in their own
// right. Any other target is only observed, and its change counts as the file's:
// so does that of a link's target outside, where the link is all we can take away.
func (w *workspace) followReferences(f *file, a *assessment) (observes bool) {
	var inForce, observed []handoff.Reference
	var stored []hashdb.Reference
	for _, ref := range a.References {
		record := storedReference(ref)
		wasInForce := slices.ContainsFunc(f.References, func(old hashdb.Reference) bool { return reflect.DeepEqual(old, record) })
		if (len(a.Waiting) > 0 && !wasInForce) || (a.Snapshot.IsLink() && !ref.Dir && !w.isHome() && !w.layout.Inside(ref.Path)) {
			observed = append(observed, ref)
		} else {
			inForce, stored = append(inForce, ref), append(stored, record)
		}
	}
	if len(observed) > 0 {
		observed = append(observed, a.onwardReferences()...)
	}
	f.References = stored
	w.refer(f.path, inForce, observed)
	return len(observed) > 0
}

func (a *assessment) onwardReferences() []handoff.Reference {
	var refs []handoff.Reference
	for _, target := range a.targets {
		refs = append(refs, target.References...)
	}
	return refs
}

// refer replaces an owner's references, and looks at what came or went with them.
func (w *workspace) refer(owner string, inForce, observed []handoff.Reference) {
	for _, ref := range w.layout.SetReferences(owner, inForce, observed) {
		w.tree.Include(filepath.Dir(ref.Path), false)
		w.dirty.Add(ref.Path, true)
		if !ref.Dir {
			continue
		}
		w.tree.Include(ref.Path, true)
		for path := range w.files {
			if model.Within(path, ref.Path) {
				w.dirty.Add(path, false)
			}
		}
	}
}
