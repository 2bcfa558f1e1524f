package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// install puts an assessed version in the place of current, from the inert file
// that holds it if there is one. It never overwrites newer work.
func (w *workspace) install(a *assessment, current safefs.Snapshot, fromInert string) error {
	if !w.layout.Inside(a.Path) && !w.isHome() {
		return model.Refuse("it lies outside the watched directory, where trustwatch writes nothing; change the file yourself")
	}
	if a.Strippable {
		unlock, err := quarantine.LockConfig(a.Path)
		if held, locked := errors.AsType[quarantine.LockedError](err); locked && held.For < staleLock {
			return errBusy
		}
		if err == nil {
			defer unlock()
		}
	}
	var displaced quarantine.Displaced
	var err error
	if a.Snapshot.Unreadable != "" {
		displaced, err = quarantine.MoveBack(fromInert, a.Path)
		delete(w.inert, fromInert)
	} else {
		displaced, err = quarantine.Install(a.Path, a.Snapshot.Content)
	}
	if err != nil && displaced.Inert == "" {
		return model.Refuse("it cannot be written: %s; fix that and try again", display.Line(safefs.Cause(err)))
	}
	w.retire(displaced, a.Path, current.Version, a.Snapshot.Content)
	if displaced.Inert != "" && displaced.Version != current.Version && w.giveBack(w.inert[displaced.Inert]) {
		return errBusy
	}
	return nil
}

// accept records a version that the user has just put in place, and submits the step.
func (w *workspace) accept(path string, snapshot safefs.Snapshot, step *work) {
	if a := w.assessProposed(path, snapshot); len(a.Readings) > 0 && len(a.Offending) == 0 {
		w.place(w.fileAt(path), a, step)
	}
	w.guard.journal.submit(*step)
	w.refer(path+heldSuffix, nil, nil)
	w.dirty.Add(path, true)
}

// replace installs the user's own content, and approves all that it does.
func (w *workspace) replace(path string, current safefs.Snapshot, content safefs.Content, event model.Event) (api.Outcome, error) {
	wanted := safefs.Snapshot{Content: content}
	a := w.assessProposed(path, wanted)
	if current.Version != content.Version {
		if err := w.install(a, current, ""); err != nil {
			return api.Outcome{}, err
		}
	}
	var step work
	entry := w.entry(event, path, content.Version)
	entry.Capabilities = a.Unaccepted
	step.Entries = []model.Entry{entry}
	w.approve(a.Unaccepted, &step)
	w.accept(path, wanted, &step)
	return api.Outcome{Location: model.At(path), State: model.Allowed}, nil
}

// atFile runs an action on the goroutine of the workspace that holds path,
// which it passes on with its links resolved.
func (g *Guard) atFile(ctx context.Context, path string, action func(w *workspace, path string) error) error {
	resolved, _ := safefs.Resolve(path)
	w := g.workspaceOf(resolved)
	if w == nil || (w.isHome() && len(w.layout.Readings(resolved)) == 0) {
		return model.Refuse("%s is not in a watched directory, so it needs no approval; change it as you would any file", display.Path(resolved))
	}
	return w.change(ctx, resolved, func() error { return action(w, resolved) })
}

// modeFor returns the mode that content gets at a path when none is asked for.
func modeFor(asked fs.FileMode, current safefs.Snapshot) fs.FileMode {
	if current.IsFile() {
		return cmp.Or(asked.Perm(), current.Mode)
	}
	return cmp.Or(asked.Perm(), 0o644)
}

// Install writes the user's own edit and approves it. It returns after the commit.
func (g *Guard) Install(ctx context.Context, edit api.Edit) (outcome api.Outcome, err error) {
	g.deciding.Lock()
	defer g.deciding.Unlock()
	var settled hashdb.Item
	if edit.Settles != "" {
		if settled, err = g.current().find(edit.Settles); err != nil {
			return outcome, err
		}
	}
	err = g.atFile(ctx, edit.Exact(), func(w *workspace, path string) error {
		current, err := safefs.Read(path)
		if err != nil {
			return err
		}
		if current.Digest != edit.Replaces && (!current.Blank() || edit.Replaces != "") {
			return model.Refuse("%s has changed since the edit began, and was left as it is; edit it again", display.Path(path))
		}
		if outcome, err = w.replace(path, current, safefs.FileOf(append([]byte{}, edit.Data...), modeFor(edit.Mode, current)), model.EventEdit); err != nil {
			return err
		}
		if item, pending := w.itemAt(path); pending && item.ID == settled.ID {
			var step work
			g.records.board.settle(item, model.Superseded, &step)
			g.journal.submit(step)
		}
		return nil
	})
	if err != nil {
		return outcome, err
	}
	return outcome, g.afterDecision(ctx)
}

// Restore puts back an earlier accepted version. It returns after the commit.
func (g *Guard) Restore(ctx context.Context, restore api.Restore) (outcome api.Outcome, err error) {
	g.deciding.Lock()
	defer g.deciding.Unlock()
	g.journal.catchUp()
	err = g.atFile(ctx, restore.Exact(), func(w *workspace, path string) error {
		current, err := safefs.Read(path)
		if err != nil {
			return err
		}
		version, err := earlierVersion(w.historyOf(path), current.Version, strings.ToLower(string(restore.SHA256)))
		if err != nil {
			return model.Refuse("%s %s", display.Path(path), err)
		}
		content, err := w.contentOf(w.fileAt(path), version)
		if err != nil {
			return model.Refuse("that version of %s cannot be put back: %s", display.Path(path), err)
		}
		outcome, err = w.replace(path, current, content, model.EventRestore)
		outcome.Note = "now at version " + version.Digest.Short()
		return err
	})
	if err != nil {
		return api.Outcome{}, err
	}
	return outcome, g.afterDecision(ctx)
}

func (w *workspace) historyOf(path string) []hashdb.Version {
	if f := w.files[path]; f != nil {
		return f.History
	}
	return nil
}

// earlierVersion picks the newest version whose digest has the prefix, or
// without one, the newest that is not in place.
func earlierVersion(history []hashdb.Version, current safefs.Version, prefix string) (safefs.Version, error) {
	var found safefs.Version
	for _, stored := range slices.Backward(history) {
		switch version := stored.Value(); {
		case prefix == "" && version.Digest != current.Digest:
			return version, nil
		case prefix == "" || !strings.HasPrefix(string(version.Digest), prefix):
		case !found.Exists():
			found = version
		case found.Digest != version.Digest:
			return found, fmt.Errorf("has several versions that start with %s; type more of the hash", prefix)
		}
	}
	if found.Exists() {
		return found, nil
	}
	if prefix == "" {
		return found, errors.New("has no earlier accepted version; a quarantined one comes back with `trustwatch allow`")
	}
	return found, fmt.Errorf("has no accepted version that starts with `%s`; `trustwatch log --path` shows its hashes", display.Line(prefix))
}

// Versions returns the accepted versions of a path, oldest first.
func (g *Guard) Versions(ctx context.Context, path string) ([]model.Content, error) {
	var history []hashdb.Version
	err := g.atFile(ctx, path, func(w *workspace, resolved string) error {
		path, history = resolved, w.historyOf(resolved)
		return nil
	})
	records, versions := g.current(), []model.Content{}
	for _, version := range history {
		versions = append(versions, records.describe(path, version.Value()))
	}
	return versions, err
}
