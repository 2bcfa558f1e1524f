package guard

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

const (
	gitWait      = 250 * time.Millisecond // for git to finish a file, or to give up its lock
	staleLock    = 2 * time.Second        // an older config.lock is a placeholder, or left over
	exposedRetry = time.Second
)

var errStoreFull = errors.New("the content store is full; raise `store.quota` or lower `retention.age` in the config")

// confront deals with a version that deserves quarantine.
func (w *workspace) confront(f *file, a *assessment) {
	why := w.mustLeave(f.path)
	if why == "" {
		why = w.gitExcuse(a)
	}
	if why == cameWithGit && w.worktreeMayBeMoving(f.path) && w.waitFor(f.path, &f.waitingSince, gitWait) {
		return
	}
	if why != "" {
		w.leave(f, a, why)
		return
	}
	if w.gitMayBeWriting(a) && w.waitFor(f.path, &f.waitingSince, gitWait) {
		return
	}
	if delay := f.contest.holdOff(); delay > 0 && !w.hurried {
		w.lookLater(f.path, delay)
		return
	}
	if err := w.neutralise(f, a); err != nil {
		w.expose(f, a, err)
	}
}

// neutralise takes an offending version out of its host's way. Nothing that can
// wait is done before it.
func (w *workspace) neutralise(f *file, a *assessment) error {
	if f.contest.overBudget(f.stat) {
		return errors.New("it is being rewritten without end; stop the program that writes it")
	}
	if a.Snapshot.Unreadable == "" && !w.guard.records.store.HasRoom(a.Snapshot.Version) {
		return errStoreFull
	}
	if a.Strippable {
		return w.strip(f, a)
	}
	return w.swapOut(f, a)
}

// fallback chooses what takes an offending version's place. Should that offend
// too, the next look goes one step further back.
func (w *workspace) fallback(f *file, offending safefs.Version) safefs.Content {
	candidates := []safefs.Version{f.Placed.Value(), f.Accepted.Value()}
	// Writing a hook and then making it executable is one change, not two.
	if f.Placed.SHA256 == offending.Digest && f.Placed.Mode != offending.Mode && time.Since(f.Time) < settleTime {
		candidates = []safefs.Version{f.earlier.Version}
	}
	for _, version := range candidates {
		if !version.Exists() {
			break
		}
		if version == offending {
			continue
		}
		if content, err := w.contentOf(f, version); err == nil {
			return content
		}
	}
	return safefs.Content{}
}

func (w *workspace) swapOut(f *file, a *assessment) error {
	var displaced quarantine.Displaced
	var err error
	back := w.fallback(f, a.Snapshot.Version)
	if back.Exists() {
		displaced, err = quarantine.Exchange(f.path, back)
	}
	if !back.Exists() || (displaced.Inert == "" && !safefs.Gone(err)) { // a full disk still allows a rename
		back = safefs.Content{}
		displaced, err = quarantine.TakeAway(f.path)
	}
	if displaced.Inert == "" {
		return w.unlessMovedOn(f, err)
	}
	inert := w.track(displaced, f.path, back)
	inert.condemned, inert.unreviewed = a, f.Unreviewed
	if back.Version != f.Placed.Value() {
		var step work
		if !back.Exists() {
			inert.note = missingNote(f, a)
			w.forgetContent(f, back, &step)
		} else {
			f.setPlaced(back, nil)
			f.save(&step)
		}
		w.guard.journal.submit(step)
	} else if !back.Exists() {
		inert.note = missingNote(f, a)
	}
	w.afterSwap(f, inert)
	return nil
}

// unlessMovedOn drops an error that only means the path holds something else by now.
func (w *workspace) unlessMovedOn(f *file, err error) error {
	if err == nil || safefs.Gone(err) || errors.Is(err, quarantine.ErrDirectory) {
		w.dirty.Add(f.path, true)
		return nil
	}
	return fmt.Errorf("it cannot be moved: %s", safefs.Cause(err))
}

// missingNote warns when a quarantine leaves commits without a hook that they had.
func missingNote(f *file, a *assessment) string {
	isHook := slices.ContainsFunc(a.Capabilities, func(c model.Capability) bool { return c.Host == "git" && c.Kind == model.Run })
	for _, had := range slices.Backward(f.History) {
		if isHook && had.SHA256 != a.Snapshot.Digest && (had.Mode&0o111 != 0 || a.Snapshot.Mode&0o111 == 0) {
			return "git now runs without this hook, which it had before; `trustwatch restore` brings the earlier one back"
		}
	}
	return ""
}

// strip takes the offending keys out of a git config, under git's own lock so
// that no concurrent `git config` is lost. That command fails rather than wait
// for the lock, so all that can be is worked out before taking it.
func (w *workspace) strip(f *file, a *assessment) error {
	stripped := w.withoutCulprits(f, a)
	unlock, err := quarantine.LockConfig(f.path)
	if held, locked := errors.AsType[quarantine.LockedError](err); locked && held.For < staleLock && w.waitFor(f.path, &f.waitingSince, gitWait) {
		return nil
	}
	if err == nil {
		defer unlock()
	}
	if now, _ := safefs.Read(f.path); now.Version != a.Snapshot.Version {
		if a = w.assessProposed(f.path, now); len(a.Offending) == 0 || !a.Strippable {
			return w.unlessMovedOn(f, nil)
		}
		stripped = w.withoutCulprits(f, a)
	}
	if stripped.Data == nil || stripped.Version == a.Snapshot.Version {
		return errors.New("a git config is never taken away whole, and the offending part cannot be told apart; edit it by hand")
	}
	displaced, err := quarantine.Exchange(f.path, stripped)
	if displaced.Inert == "" {
		return w.unlessMovedOn(f, err)
	}
	inert := w.track(displaced, f.path, stripped)
	inert.condemned, inert.unreviewed = a, f.Unreviewed
	// Someone who ignores the lock got in between: their change must not go with ours.
	if displaced.Version != a.Snapshot.Version && w.giveBack(inert) {
		return nil
	}
	w.afterSwap(f, inert)
	return nil
}

func (w *workspace) withoutCulprits(f *file, a *assessment) safefs.Content {
	previous := w.fallback(f, a.Snapshot.Version)
	return safefs.FileOf(w.layout.Catalogue.Strip(a.Config, a.culprits, previous.Data), a.Snapshot.Mode)
}

func (w *workspace) afterSwap(f *file, inert *inertFile) {
	if f.contest.count() {
		w.declareContest(f)
	}
	w.dirty.Add(f.path, true) // a writer may have reached the staged copy
	w.dirty.Add(inert.Inert, false)
}

// expose reports a version that could not be taken out, and keeps trying.
func (w *workspace) expose(f *file, a *assessment, cause error) {
	item, pending := w.itemAt(f.path)
	wasExposed := pending && item.State == model.Exposed
	if !wasExposed || (item.Version.Value() != a.Snapshot.Version && w.keepsPace(f)) {
		var step work
		item = w.postItem(a, model.Exposed, f.Placed.Value(), display.Line(cause.Error()), &step)
		entry := entryFor(item, model.EventWrite, model.Quarantine)
		entry.Quiet = wasExposed
		step.Entries = []model.Entry{entry}
		w.guard.journal.submit(step)
	}
	w.lookLater(f.path, exposedRetry)
}
