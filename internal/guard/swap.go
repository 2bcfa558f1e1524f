package guard

import (
	"errors"
	"fmt"
	"slices"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// The steps that take an offending version out of its host's way. Nothing that
// can wait is done before the exchange.

// swap puts the last version back, or takes the file away if it had none.
func (r *root) swap(seen *sighting) error {
	f, a := seen.file, seen.assessment
	var displaced quarantine.Displaced
	var err error
	back := r.fallback(f, a.Snapshot.Version)
	if back.Exists() {
		displaced, err = quarantine.Exchange(f.path, back)
	}
	if !back.Exists() || (displaced.Inert == "" && !safefs.Gone(err)) { // a full disk still allows a rename
		back = safefs.Content{}
		displaced, err = quarantine.TakeAway(f.path)
	}
	if displaced.Inert == "" {
		return r.unlessMovedOn(f, err)
	}
	inert := r.condemn(seen, displaced, back)
	if !back.Exists() {
		inert.note = missingNote(f, a)
	}
	if back.Version != f.placed() {
		r.guard.Update(func(tx *state.Tx) {
			if back.Exists() {
				tx.ChangeFile(f.File, func(record *hashdb.File) { f.setPlaced(record, back, nil, r.now()) })
			} else {
				r.placeBlank(tx, f, back)
			}
		})
	}
	r.afterSwap(f, inert)
	return nil
}

// fallback chooses what takes an offending version's place. Should that offend
// too, the next look goes one step further back.
func (r *root) fallback(f *file, offending safefs.Version) safefs.Content {
	record := f.Record()
	candidates := []safefs.Version{record.Placed, record.Accepted}
	// Writing a hook and then making it executable is one change, not two.
	onlyModeChanged := record.Placed.Digest == offending.Digest && record.Placed.Mode != offending.Mode
	if onlyModeChanged && r.now().Sub(record.Time) < justWritten {
		candidates = []safefs.Version{f.earlier.Version}
	}
	for _, version := range candidates {
		if !version.Exists() {
			break
		}
		if version == offending {
			continue
		}
		if content, err := r.contentOf(f, version); err == nil {
			return content
		}
	}
	return safefs.Content{}
}

// unlessMovedOn drops an error that only means the path holds something else by now.
func (r *root) unlessMovedOn(f *file, err error) error {
	if err == nil || safefs.Gone(err) || errors.Is(err, quarantine.ErrDirectory) {
		r.dirty.Add(f.path, true)
		return nil
	}
	return fmt.Errorf("it cannot be moved: %s", safefs.Cause(err))
}

// missingNote warns when a quarantine leaves commits without a hook that they had.
func missingNote(f *file, a *assessment) string {
	isHook := func(c model.Capability) bool { return c.Host == "git" && c.Kind == model.Run }
	ranBefore := func(had safefs.Version) bool {
		return had.Digest != a.Snapshot.Digest && (had.Mode&0o111 != 0 || a.Snapshot.Mode&0o111 == 0)
	}
	if slices.ContainsFunc(a.Capabilities, isHook) && slices.ContainsFunc(f.Record().History, ranBefore) {
		return "git now runs without this hook, which it had before; `trustwatch restore` brings the earlier one back"
	}
	return ""
}

var errCannotStrip = errors.New(
	"a git config is never taken away whole, and the offending part cannot be told apart; edit it by hand")

// strip takes the offending keys out of a git config, under git's own lock so
// that no concurrent `git config` is lost. That command fails rather than wait
// for the lock, so all that can be is worked out before taking it.
func (r *root) strip(seen *sighting) error {
	f := seen.file
	stripped := r.withoutCulprits(f, seen.assessment)
	unlock, err := quarantine.LockConfig(f.path)
	if err == nil {
		defer unlock()
	} else if !seen.facts.configLocked && r.isConfigLocked(f.path) {
		seen.facts.configLocked = true // since the facts were gathered
		r.apply(seen, plan(seen.facts, r.now()))
		return nil
	}
	if now, _ := safefs.Read(f.path); now.Version != seen.assessment.Snapshot.Version {
		newer := r.assessVersion(f.path, now)
		if len(newer.Offending) == 0 || !newer.Strippable {
			return r.unlessMovedOn(f, nil)
		}
		seen.assessment = newer
		stripped = r.withoutCulprits(f, newer)
	}
	judged := seen.assessment.Snapshot.Version
	if stripped.Data == nil || stripped.Version == judged {
		return errCannotStrip
	}
	displaced, err := quarantine.Exchange(f.path, stripped)
	if displaced.Inert == "" {
		return r.unlessMovedOn(f, err)
	}
	inert := r.condemn(seen, displaced, stripped)
	// Someone who ignores the lock got in between: their change must not go with ours.
	if displaced.Version != judged {
		if given := r.giveBack(inert); given {
			return nil
		}
	}
	r.afterSwap(f, inert)
	return nil
}

func (r *root) withoutCulprits(f *file, a *assessment) safefs.Content {
	previous := r.fallback(f, a.Snapshot.Version)
	return safefs.FileOf(r.layout.Catalogue.Strip(a.Config, a.culprits, previous.Data), a.Snapshot.Mode)
}

// condemn keeps track of what a swap has displaced.
func (r *root) condemn(seen *sighting, displaced quarantine.Displaced, replacement safefs.Content) *inertFile {
	inert := r.track(displaced, seen.file.path, replacement)
	inert.condemned = seen.assessment
	inert.known = seen.file.Record()
	inert.asked = seen.urge == rejecting
	return inert
}

func (r *root) afterSwap(f *file, inert *inertFile) {
	if declared := f.contest.count(r.now()); declared {
		r.declareContest(f)
	}
	r.dirty.Add(f.path, true) // a writer may have reached the staged copy
	r.dirty.Add(inert.Inert, false)
}

func (r *root) exposeOn(seen *sighting, failure error) {
	if failure != nil {
		r.expose(seen, failure)
	}
}

// expose reports a version that could not be taken out, and keeps trying.
func (r *root) expose(seen *sighting, cause error) {
	f, a := seen.file, seen.assessment
	r.retry(job{lookAt, f.path}, exposedRetry)
	older, _ := r.itemAt(f.path)
	wasExposed := older.State == model.Exposed
	if wasExposed && (older.Version == a.Snapshot.Version || (seen.facts.recordsSpent && !seen.facts.hurried)) {
		return
	}
	f.spendRecord(r.now())
	r.guard.Update(func(tx *state.Tx) {
		item := tx.Post(r.itemFor(tx, a, model.Exposed, f.placed(), display.Line(cause.Error())))
		entry := state.EntryFor(item, model.EventWrite, model.Quarantine)
		entry.Quiet = wasExposed
		tx.Record(entry)
	})
}
