package guard

import (
	"fmt"
	"path/filepath"
	"slices"

	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/redact"
	"trustwatch/internal/vcs"
)

// The steps that leave the disk as it is, and record what it holds.

func (r *root) entry(event model.Event, path string, version safefs.Version) model.Entry {
	return model.Entry{
		Event: event, Workspace: r.workspaceOf(path), Location: model.At(path),
		SHA256: version.Digest, Action: model.Record,
	}
}

// adopt accepts a file as part of the baseline.
func (r *root) adopt(seen *sighting) {
	a, isNew := seen.assessment, seen.facts.changed
	standing := r.judge.standings(a.place)
	entry := r.entry(model.EventBaseline, a.Path, a.Snapshot.Version)
	entry.Capabilities = a.Unaccepted
	if isNew {
		entry.Capabilities = slices.Clone(a.Capabilities)
		model.SortByUrgency(entry.Capabilities)
	}
	r.guard.Update(func(tx *state.Tx) {
		isNews := isNew
		for _, c := range a.Unaccepted {
			if isNew || standing(c) != model.StandingRejected {
				changed := tx.Approve(r.judge.approvalKey(c.Path, c.ID), model.ByBaseline)
				isNews = isNews || changed
			}
		}
		if isNews {
			tx.Record(entry)
		}
		a.Verdict = verdict.Verdict{}
		r.place(tx, seen.file, a, false)
	})
}

// leave records a version that stays where it is.
func (r *root) leave(seen *sighting, next step) {
	f, a, changed := seen.file, seen.assessment, seen.facts.changed
	record := f.Record()
	repeated := !changed && record.Provisional && subset(a.Waiting, record.Unreviewed)
	entry := r.entry(model.EventWrite, f.path, a.Snapshot.Version)
	entry.Capabilities = a.Unaccepted
	if a.Action != model.Record && !repeated && !r.isUpstream(a) {
		entry.Action = model.Alert
	}
	r.guard.Update(func(tx *state.Tx) {
		if changed {
			f.spendRecord(r.now())
			before := r.examinePlaced(f, a.Readings)
			entry.Capabilities = added(a, before.Capabilities)
			removed := verdict.Removed(before.Protections, a.Protections)
			r.reportRemoved(tx, &entry, removed, len(removed) > 0 && ask(r.trees.believed(a.place), r.asFile(a)).answer != vcs.No)
		}
		posts := len(a.Waiting) > 0 && (changed || r.lacksItem(a) || (seen.facts.offends && !repeated))
		if posts {
			note := next.why
			if !seen.facts.offends {
				note = stillWaiting
			}
			item := tx.Post(r.itemFor(tx, a, model.Unreviewed, record.Accepted, string(note)))
			entry.ID = item.ID
			entry.State = item.State
			entry.Note = state.JoinNotes(item.Note, entry.Note)
		}
		if changed || posts || entry.Action != model.Record {
			tx.Record(entry)
		}
		r.place(tx, f, a, next.provisional)
	})
	if next.provisional {
		r.timetable.add(job{lookAt, f.path}, checkoutToEnd.backingOff(r.now(), f.stat.AgeAt(r.now())))
	}
}

// lacksItem reports whether no item tells the truth about a version that stays unreviewed.
func (r *root) lacksItem(a *assessment) bool {
	item, pending := r.liveAt(a.Path)
	if item.State == model.Unreviewed {
		return !subset(model.IDs(item.Capabilities), model.IDs(a.all))
	}
	return !pending || item.State == model.Exposed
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

func (r *root) examinePlaced(f *file, readings []survey.Reading) survey.Finding {
	if f.placed().Size > safefs.MaxLoaded {
		return survey.Finding{}
	}
	content, err := r.contentOf(f, f.placed())
	if err != nil {
		return survey.Finding{}
	}
	return r.judge.examine(place{path: f.path}, safefs.Snapshot{Content: content}, readings).Finding
}

// reportRemoved raises an entry to an alert if protections are gone. Switching
// between two branches would repeat that for ever, so once says not to.
func (r *root) reportRemoved(tx *state.Tx, entry *model.Entry, removed []model.Capability, once bool) {
	var news []model.Capability
	for _, c := range removed {
		isFirst := tx.SetStanding(r.judge.approvalKey(c.Path, removedPrefix+c.ID), model.StandingReported)
		if isFirst || !once {
			news = append(news, c)
		}
	}
	if len(news) == 0 {
		return
	}
	const width = 120
	first := display.Clip(redact.Text(news[0].Key+": "+news[0].Value), width)
	entry.Action = model.Alert
	entry.Note = fmt.Sprintf("removes the protection `%s`", first)
	if len(news) > 1 {
		entry.Note += fmt.Sprintf(" and %d more", len(news)-1)
	}
}

// place makes an assessed version the one that is in place.
func (r *root) place(tx *state.Tx, f *file, a *assessment, provisional bool) {
	version := a.Snapshot.Version
	changed := version != f.placed()
	r.keepStandings(tx, a)
	if len(a.Waiting) == 0 {
		r.clearItemInPlace(tx, f)
	}
	if held, pending := r.heldAt(f.path); pending && held.Version == version {
		tx.Settle(held, model.Cleared)
	}
	f.moved = false
	f.dormantIn = a.dormant.folder
	tx.ChangeFile(f.File, func(record *hashdb.File) {
		f.setPlaced(record, a.Snapshot.Content, a.Waiting, r.now())
		record.Provisional = provisional
		observes := r.followReferences(record, a)
		if !observes && len(a.Waiting) == 0 && !version.IsLink() {
			f.settledAs = a.Readings
		}
	})
	hot := survey.Strongest(a.Readings) == model.Quarantine
	if !changed {
		f.trimCache(hot)
		return
	}
	r.guard.ClearProblem(problemDiskFull, f.path)
	r.wakeDormant(a)
	tx.KeepCopy(a.Snapshot, f.path)
	tx.AfterCommit(func(error) {
		r.post(func() {
			if f.placed() == version {
				f.trimCache(hot)
			}
		})
	})
}

// vacate records that a file is gone or empty.
func (r *root) vacate(seen *sighting) {
	f := seen.file
	r.guard.Update(func(tx *state.Tx) {
		if !f.placed().Blank() { // the comings and goings of empty placeholders are no news
			entry := r.entry(model.EventWrite, f.path, seen.snapshot.Version)
			if !seen.snapshot.Exists() {
				entry.Event = model.EventDelete
			}
			// When the whole project goes, nobody wants to hear of its deny rules.
			if safefs.Exists(filepath.Dir(filepath.Dir(f.path))) {
				r.reportRemoved(tx, &entry, verdict.Removed(r.examinePlaced(f, seen.readings).Protections, nil), true)
			}
			tx.Record(entry)
		}
		r.clearItemInPlace(tx, f)
		r.placeBlank(tx, f, seen.snapshot.Content)
	})
}

// release lets go of a file that no host reads any more.
func (r *root) release(seen *sighting) {
	f := seen.file
	r.guard.Update(func(tx *state.Tx) {
		if f.placed().IsLink() && !seen.snapshot.IsLink() { // a link that stood for a directory
			tx.Record(r.entry(model.EventDelete, f.path, safefs.Version{}))
		}
		r.clearItemInPlace(tx, f)
		r.placeBlank(tx, f, safefs.Content{})
	})
}

func (r *root) clearItemInPlace(tx *state.Tx, f *file) {
	if item, pending := r.liveAt(f.path); pending {
		tx.Settle(item, model.Cleared)
	}
}

// placeBlank notes that a path holds nothing that a host would act on.
func (r *root) placeBlank(tx *state.Tx, f *file, blank safefs.Content) {
	tx.ChangeFile(f.File, func(record *hashdb.File) {
		f.setPlaced(record, blank, nil, r.now())
		record.References = nil
	})
	f.settledAs = nil
	f.dormantIn = ""
	r.refer(survey.Owner{Path: f.path}, nil, nil)
}
