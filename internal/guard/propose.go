package guard

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// Judge says what writing data at path would deserve. A mode of zero keeps the
// file's own. It costs next to nothing for a path that is no handoff file.
func (g *Guard) Judge(ctx context.Context, path string, data []byte, mode fs.FileMode) (model.Judgement, error) {
	judgement := model.Judgement{Action: model.Record}
	err := g.withProposal(ctx, path, data, mode, func(_ *workspace, a *assessment, _ safefs.Snapshot) {
		judgement = model.Judgement{Action: a.Action, Capabilities: a.Unaccepted}
	})
	return judgement, err
}

// Hold makes a write that was refused a pending item, as if it had been made
// and quarantined. It returns after the commit.
func (g *Guard) Hold(ctx context.Context, path string, data []byte, mode fs.FileMode, writer model.Writer) (item model.Item, err error) {
	failure := errors.New("it is not a handoff file in a watched directory")
	err = g.withProposal(ctx, path, data, mode, func(w *workspace, a *assessment, current safefs.Snapshot) {
		if failure = errStoreFull; !g.records.store.HasRoom(a.Snapshot.Version) {
			return
		}
		var step work
		older, _ := w.itemAt(a.Path)
		held := w.postItem(a, model.Quarantined, current.Version, "the write was refused before it happened", &step)
		held.Writer = writer
		held = g.records.board.post(held, &step)
		entry := entryFor(held, model.EventWrite, model.Quarantine)
		entry.Quiet = held.ID == older.ID
		step.Entries = []model.Entry{entry}
		step.keepOriginal(a.Snapshot.Content, "")
		g.journal.submit(step)
		item, failure = listed(held), nil
	})
	if err != nil || failure != nil {
		return item, cmp.Or(err, failure)
	}
	return item, g.journal.commit(ctx, work{})
}

// withProposal calls use on the workspace's goroutine, if path is a handoff file.
func (g *Guard) withProposal(ctx context.Context, path string, data []byte, mode fs.FileMode, use func(w *workspace, a *assessment, current safefs.Snapshot)) error {
	path, _ = safefs.Resolve(path)
	w := g.workspaceOf(path)
	if w == nil || len(w.readingsFor(path, 0)) == 0 {
		return nil
	}
	if err := w.awaitReady(ctx); err != nil {
		return err
	}
	return w.do(ctx, func() {
		current, _ := safefs.Read(path)
		proposed := safefs.FileOf(append([]byte{}, data...), modeFor(mode, current))
		use(w, w.assessProposed(path, safefs.Snapshot{Content: proposed}), current)
	})
}
