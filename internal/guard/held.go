package guard

import (
	"slices"

	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
	"trustwatch/internal/sys/safefs"
)

const maxTargets = 16

// describe returns a version as an item, and has copies kept of the files that it would activate.
func (r *root) describe(tx *state.Tx, a *assessment, before safefs.Version) hashdb.Item {
	item := hashdb.Item{
		Item: model.Item{
			Workspace: r.workspaceOf(a.Path), Location: model.At(a.Path), SHA256: a.Snapshot.Digest,
			Capabilities: a.Unaccepted, Tracked: r.repos.tracks(a.place),
		},
		Owner: r.keyFor(a.Path).Owner, Version: a.Snapshot.Version, Before: before,
	}
	for _, target := range r.targetsOf(a) {
		item.Targets = append(item.Targets, hashdb.Target{Path: target.Path, Version: target.Snapshot.Version})
		tx.KeepCopy(target.Snapshot, target.Path)
	}
	return item
}

// targetsOf returns the files that a reader should see beside a version. One
// outside every root is left out: a planted link must not make the daemon copy
// a secret to where a sandbox can read it.
func (r *root) targetsOf(a *assessment) []survey.Finding {
	isIdle := func(t survey.Finding) bool { return len(t.Capabilities) == 0 }
	targets := slices.DeleteFunc(slices.Clone(a.targets), isIdle)
	unaccepted := model.SetOf(model.IDs(a.Unaccepted))
	for _, ref := range a.References {
		if ref.Script != nil && unaccepted[ref.From] && r.layout.InForce(ref) {
			if snapshot, _ := safefs.Read(ref.Path); snapshot.Exists() {
				targets = append(targets, survey.Finding{Path: ref.Path, Snapshot: snapshot})
			}
		}
	}
	targets = slices.DeleteFunc(targets, func(t survey.Finding) bool { return !r.layout.Inside(t.Path) })
	return targets[:min(len(targets), maxTargets)]
}

func sameCapabilities(a, b []model.Capability) bool {
	return len(a) == len(b) && subset(model.IDs(a), model.IDs(b))
}

// itemFor returns the item to post for a version. If that is pending already, it keeps its ID.
func (r *root) itemFor(tx *state.Tx, a *assessment, is model.State, before safefs.Version, note string) hashdb.Item {
	item := r.describe(tx, a, before)
	item.State = is
	item.Note = note
	older, pending := r.itemAt(a.Path)
	if pending && older.Version == item.Version && sameCapabilities(older.Capabilities, item.Capabilities) {
		item.ID = older.ID
		item.Time = older.Time
		item.Burst = older.Burst
		item.Writer = older.Writer
	}
	if is == model.Quarantined {
		r.observeHeld(a)
	}
	return item
}

// hold makes a displaced version the pending item of its path.
func (r *root) hold(tx *state.Tx, inert *inertFile, a *assessment) {
	f := r.fileAt(a.Path)
	older, _ := r.itemAt(a.Path)
	wasHeld := older.State == model.Quarantined
	age, contested := r.now().Sub(older.Time), f.contest.isOn(r.now())
	storable := !a.Snapshot.IsFile() || a.Snapshot.Unreadable == ""
	if a.Strippable {
		if wasHeld && age < state.BurstGap && !contested {
			a = r.withEarlierKeys(tx, a, f.stripped)
		}
		f.stripped = a
		tx.KeepCopy(safefs.Snapshot{Content: inert.replacement}, a.Path)
	}
	repeat := wasHeld && older.Version == a.Snapshot.Version
	if repeat && contested {
		return
	}
	f.contest.charge(a.Snapshot.Version)
	item := r.itemFor(tx, a, model.Quarantined, inert.replacement.Version, inert.note)
	if !storable {
		item.Inert = inert.Inert
	}
	item = tx.Post(item)
	inert.item = item.ID
	entry := state.EntryFor(item, model.EventWrite, model.Quarantine)
	entry.Writer = model.Writer{}
	entry.Quiet = inert.asked || contested || (repeat && age < repeatQuiet)
	tx.Record(entry)
}

// withEarlierKeys adds the keys that were stripped from a git config a moment
// ago. An installer sets its keys one by one, and should cost one decision.
func (r *root) withEarlierKeys(tx *state.Tx, a, earlier *assessment) *assessment {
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
	whole := r.layout.Catalogue.Graft(a.Snapshot.Data, earlier.Config, ids)
	if len(ids) == 0 || whole == nil {
		return a
	}
	content := safefs.FileOf(whole, a.Snapshot.Mode)
	tx.KeepOriginal(content, "")
	return r.assessVersion(a.Path, safefs.Snapshot{Content: content})
}

// refreshHeld judges a quarantined version again after a file that it refers to
// has changed, so that what the user approves is what would run.
func (r *root) refreshHeld(path string, urge urgency) {
	item, _ := r.itemAt(path)
	if item.State != model.Quarantined {
		r.stopObservingHeld(path)
		return
	}
	if item.Version.Size > safefs.MaxLoaded {
		return
	}
	content, err := r.guard.Content(path, item.Version)
	// The content may not have reached the store yet, nor the scan its git directory.
	if (err != nil && r.now().Sub(item.Time) < justWritten) || r.firstScan != nil {
		r.retry(job{refreshHeld, path}, heldToBeStored)
		return
	}
	if err != nil {
		return
	}
	a := r.assessVersion(path, safefs.Snapshot{Content: content})
	r.observeHeld(a)
	if subset(a.Waiting, model.IDs(item.Capabilities)) {
		return
	}
	f := r.fileAt(path)
	if urge == routine && f.recordsSpent(r.now()) {
		r.retry(job{refreshHeld, path}, recordingPace)
		return
	}
	f.spendRecord(r.now())
	r.renew(item, a)
}

// renew supersedes a held item with one that shows what its version would run now.
func (r *root) renew(older hashdb.Item, a *assessment) (item hashdb.Item) {
	const note = "a file that it would run has changed since it was quarantined"
	r.guard.Update(func(tx *state.Tx) {
		item = r.itemFor(tx, a, model.Quarantined, older.Before, note)
		item.Writer = older.Writer
		item.Burst = older.Burst
		item = tx.Post(item)
		entry := state.EntryFor(item, model.EventWrite, model.Quarantine)
		entry.Quiet = true
		tx.Record(entry)
	})
	return item
}
