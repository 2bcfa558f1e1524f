package guard

import (
	"io/fs"
	"slices"
	"time"

	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

const (
	maxTargets = 16

	// repeatQuiet is how long the same content, written again, is no news.
	repeatQuiet = time.Minute

	// heldSuffix makes, of a path, the name under which its quarantined
	// version observes the files that it refers to.
	heldSuffix = "\x00held"
)

func (w *workspace) readingsFor(path string, mode fs.FileMode) []survey.Reading {
	return survey.Applicable(w.layout.Readings(path), mode)
}

// newItem describes a version, and has copies kept of the files that it would activate.
func (w *workspace) newItem(a *assessment, before safefs.Version, into *work) hashdb.Item {
	item := hashdb.Item{
		Item: model.Item{
			Workspace: w.nameFor(a.Path), Location: model.At(a.Path), SHA256: a.Snapshot.Digest,
			Capabilities: a.Unaccepted, Tracked: w.isTracked(a.Path),
		},
		Scope: w.keyFor(a.Path).Scope, Version: hashdb.VersionOf(a.Snapshot.Version), Before: hashdb.VersionOf(before),
	}
	for _, target := range w.targetsOf(a) {
		item.Targets = append(item.Targets, hashdb.Target{Path: hashdb.Text(target.Path), Version: hashdb.VersionOf(target.Snapshot.Version)})
		into.keepCopy(target.Snapshot, target.Path)
	}
	return item
}

// targetsOf returns the files that a reader should see beside a version. One
// outside every watched directory is left out: a planted link must not make
// the daemon copy a secret to where a sandbox can read it.
func (w *workspace) targetsOf(a *assessment) []survey.Finding {
	targets := slices.DeleteFunc(slices.Clone(a.targets), func(t survey.Finding) bool { return len(t.Capabilities) == 0 })
	unaccepted := model.SetOf(model.IDs(a.Unaccepted))
	for _, ref := range a.References {
		if ref.Script != nil && unaccepted[ref.From] && w.layout.InForce(ref) {
			if snapshot, _ := safefs.Read(ref.Path); snapshot.Exists() {
				targets = append(targets, survey.Finding{Path: ref.Path, Snapshot: snapshot})
			}
		}
	}
	targets = slices.DeleteFunc(targets, func(t survey.Finding) bool { return !w.layout.Inside(t.Path) })
	return targets[:min(len(targets), maxTargets)]
}

func sameCapabilities(a, b []model.Capability) bool {
	return len(a) == len(b) && subset(model.IDs(a), model.IDs(b))
}

// postItem makes a version the pending item of its path. If it is that already, it keeps its ID.
func (w *workspace) postItem(a *assessment, state model.State, before safefs.Version, note string, into *work) hashdb.Item {
	item := w.newItem(a, before, into)
	item.State, item.Note = state, note
	if older, pending := w.itemAt(a.Path); pending && older.Version == item.Version && sameCapabilities(older.Capabilities, item.Capabilities) {
		item.ID, item.Time, item.Burst, item.Writer = older.ID, older.Time, older.Burst, older.Writer
	}
	if state == model.Quarantined {
		w.refer(a.Path+heldSuffix, nil, append(slices.Clone(a.References), a.onwardReferences()...))
	}
	return w.guard.records.board.post(item, into)
}

// hold makes a displaced version the pending item of its path.
func (w *workspace) hold(inert *inertFile, a *assessment, into *work) {
	f := w.fileAt(a.Path)
	older, pending := w.itemAt(a.Path)
	wasHeld := pending && older.State == model.Quarantined
	storable := !a.Snapshot.IsFile() || a.Snapshot.Unreadable == ""
	if a.Strippable {
		if wasHeld && time.Since(older.Time) < burstGap && !f.contest.isOn() {
			a = w.withEarlierKeys(a, f.stripped, into)
		}
		f.stripped = a
		into.keepCopy(safefs.Snapshot{Content: inert.replacement}, a.Path)
	}
	repeat := wasHeld && older.Version.Value() == a.Snapshot.Version
	if repeat && f.contest.isOn() {
		return
	}
	f.contest.charge(a.Snapshot.Version)
	item := w.postItem(a, model.Quarantined, inert.replacement.Version, inert.note, into)
	if !storable {
		item.Inert = hashdb.Text(inert.Inert)
		item = w.guard.records.board.post(item, into)
	}
	inert.item = item.ID
	entry := entryFor(item, model.EventWrite, model.Quarantine)
	entry.Writer = model.Writer{}
	entry.Quiet = inert.silent || f.contest.isOn() || (repeat && time.Since(older.Time) < repeatQuiet)
	into.Entries = append(into.Entries, entry)
}

// withEarlierKeys adds the keys that were stripped from a git config a moment
// ago. An installer sets its keys one by one, and should cost one decision.
func (w *workspace) withEarlierKeys(a, earlier *assessment, into *work) *assessment {
	if earlier == nil {
		return a
	}
	var ids []model.CapabilityID
	for _, c := range earlier.Capabilities {
		setAgain := slices.ContainsFunc(a.Capabilities, func(now model.Capability) bool {
			return now.Key == c.Key && slices.Contains(a.culprits, now.ID)
		})
		if slices.Contains(earlier.culprits, c.ID) && !setAgain {
			ids = append(ids, c.ID)
		}
	}
	whole := w.layout.Catalogue.Graft(a.Snapshot.Data, earlier.Config, ids)
	if len(ids) == 0 || whole == nil {
		return a
	}
	content := safefs.FileOf(whole, a.Snapshot.Mode)
	into.keepOriginal(content, "")
	return w.assessProposed(a.Path, safefs.Snapshot{Content: content})
}

// refreshHeld judges a quarantined version again after a file that it refers to
// has changed, so that what the user approves is what would run.
func (w *workspace) refreshHeld(path string) {
	item, pending := w.itemAt(path)
	if !pending || item.State != model.Quarantined {
		w.refer(path+heldSuffix, nil, nil)
		return
	}
	if item.Version.Size > safefs.MaxLoaded {
		return
	}
	content, err := w.guard.records.content(path, item.Version.Value())
	// The content may not have reached the store yet, nor the scan its git directory.
	if (err != nil && time.Since(item.Time) < burstGap) || w.firstScan != nil {
		w.lookLater(path+heldSuffix, inertPoll)
		return
	}
	if err != nil {
		return
	}
	a := w.assessProposed(path, safefs.Snapshot{Content: content})
	w.refer(path+heldSuffix, nil, append(slices.Clone(a.References), a.onwardReferences()...))
	if subset(a.Waiting, model.IDs(item.Capabilities)) {
		return
	}
	if !w.keepsPace(w.fileAt(path)) {
		w.lookLater(path+heldSuffix, inertPoll)
		return
	}
	w.renew(item, a)
}

// renew supersedes a held item with one that shows what its version would run now.
func (w *workspace) renew(older hashdb.Item, a *assessment) hashdb.Item {
	var step work
	item := w.postItem(a, model.Quarantined, older.Before.Value(), "a file that it would run has changed since it was quarantined", &step)
	item.Writer, item.Burst = older.Writer, older.Burst
	item = w.guard.records.board.post(item, &step)
	entry := entryFor(item, model.EventWrite, model.Quarantine)
	entry.Quiet = true
	step.Entries = []model.Entry{entry}
	w.guard.journal.submit(step)
	return item
}
