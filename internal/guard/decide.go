package guard

import (
	"context"
	"errors"
	"slices"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// Allow installs and approves each version. It returns after the commit.
func (g *Guard) Allow(ctx context.Context, decision api.Decision) ([]api.Outcome, error) {
	return g.decide(ctx, decision, model.Allowed)
}

// Reject refuses each version, and takes it out if it is in place. Its content
// stays readable until retention removes it.
func (g *Guard) Reject(ctx context.Context, decision api.Decision) ([]api.Outcome, error) {
	return g.decide(ctx, decision, model.Rejected)
}

func (g *Guard) decide(ctx context.Context, decision api.Decision, state model.State) ([]api.Outcome, error) {
	g.deciding.Lock()
	defer g.deciding.Unlock()
	g.journal.catchUp()
	var items []hashdb.Item
	for _, id := range decision.IDs { // all first: a typo should not leave half a decision
		item, err := g.records.find(id)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	var outcomes []api.Outcome
	for _, item := range items {
		outcome := api.Outcome{ID: item.ID, Location: item.Location, State: state}
		note, err := g.decideOne(ctx, item, state, decision.AlertOnly)
		if outcome.Note = note; model.IsRefusal(err) {
			outcome.State, outcome.Refused = item.State, err.Error()
		} else if err != nil {
			return outcomes, err
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, g.afterDecision(ctx)
}

func (g *Guard) decideOne(ctx context.Context, item hashdb.Item, state model.State, alertOnly bool) (note string, err error) {
	if item.Kind != "" {
		return "", g.decideOffer(item, state)
	}
	w := g.ownerOf(keyOf(item).FileKey)
	if w == nil && state == model.Rejected {
		var step work
		g.conclude(item, state, "", &step)
		g.journal.submit(step)
		return "", nil
	}
	if w == nil {
		return "", model.Refuse("its directory is no longer watched; `trustwatch add` it again, or take the content from `trustwatch show %s`", item.ID.Short())
	}
	err = w.change(ctx, item.Exact(), func() (err error) {
		if now, pending := w.itemAt(item.Exact()); pending && now.ID == item.ID {
			item = now
		}
		if state == model.Allowed {
			note, err = w.allow(item, alertOnly)
		} else {
			note, err = w.reject(item)
		}
		return err
	})
	return note, err
}

func (g *Guard) ownerOf(file hashdb.FileKey) *workspace {
	for _, w := range g.running() {
		if owns(w.key, file) {
			return w
		}
	}
	return nil
}

// errBusy asks change to try again in a moment.
var errBusy = errors.New("another program is still writing it; try again")

// change runs an action on the workspace's goroutine, once what is at path has been judged.
func (w *workspace) change(ctx context.Context, path string, action func() error) error {
	if err := w.awaitReady(ctx); err != nil {
		return err
	}
	deadline := time.Now().Add(2 * staleLock)
	poll := time.NewTicker(5 * time.Millisecond)
	defer poll.Stop()
	for {
		err := errBusy
		stopped := w.do(ctx, func() {
			w.hurry(path)
			if w.drain(); !w.undecided(path) {
				err = action()
			}
		})
		if stopped != nil {
			return stopped
		}
		if !errors.Is(err, errBusy) || time.Now().After(deadline) {
			return err
		}
		<-poll.C
	}
}

// afterDecision lets a decision take effect everywhere, and commits it.
func (g *Guard) afterDecision(ctx context.Context) error {
	items := g.records.board.all()
	for _, w := range g.running() {
		if !w.isReady() {
			continue
		}
		for _, item := range items {
			if item.Kind == "" && item.State != model.Quarantined && owns(w.key, keyOf(item).FileKey) {
				w.dirty.Add(item.Exact(), false) // it may share the approval
			}
		}
		if w.do(ctx, w.drain) == nil {
			w.tree.AwaitWalks(ctx)
			_ = w.do(ctx, w.drain)
			_ = w.finishSwaps(ctx)
		}
	}
	return g.journal.commit(ctx, work{})
}

// conclude settles an item by the user's decision, and enters that in the ledger.
func (g *Guard) conclude(item hashdb.Item, state model.State, note string, into *work) {
	item = g.records.board.settle(item, state, into)
	entry := entryFor(item, model.EventAllow, model.Record)
	if entry.Note, entry.Writer = note, (model.Writer{}); state == model.Rejected {
		entry.Event = model.EventReject
	}
	into.Entries = append(into.Entries, entry)
}

func (w *workspace) allow(item hashdb.Item, alertOnly bool) (note string, err error) {
	path := item.Exact()
	current, err := safefs.Read(path)
	if err != nil {
		return "", model.Refuse("its directory cannot be entered (%s); fix its permissions", safefs.Cause(err))
	}
	wanted, note, err := w.versionToInstall(item, current)
	if err != nil {
		return "", err
	}
	a := w.assessProposed(path, wanted)
	if !subset(a.Offending, model.IDs(item.Capabilities)) {
		return "", w.refuseMore(item, a)
	}
	scripts := scriptsOf(a)
	if alertOnly && len(scripts) == 0 {
		return "", model.Refuse("--alert-only is for a script that an approved command runs, and this is none; allow it plainly, or set an override in the config")
	}
	var step work
	if wanted.Version != current.Version {
		if err := w.install(a, current, string(item.Inert)); err != nil {
			return "", err
		}
	}
	w.approve(item.Capabilities, &step)
	for _, script := range scripts {
		if alertOnly {
			w.guard.approvals.set(w.approvalKeyFor(script, alertOnlyMark), verdict.Approved, &step)
			note = joinNotes(note, "later edits of "+display.Path(script)+" will only raise an alert")
		}
	}
	w.guard.conclude(item, model.Allowed, note, &step)
	w.accept(path, wanted, &step)
	return note, nil
}

// scriptsOf returns the file itself if it is only a script, or else the scripts that it runs.
func scriptsOf(a *assessment) []string {
	if isScriptOnly(a.Readings) {
		return []string{a.Path}
	}
	var scripts []string
	for _, ref := range a.References {
		if ref.Script != nil && !slices.Contains(scripts, ref.Path) {
			scripts = append(scripts, ref.Path)
		}
	}
	return scripts
}

// refuseMore explains why a version would do more than its item shows.
func (w *workspace) refuseMore(item hashdb.Item, a *assessment) error {
	if a.Snapshot.Version != item.Version.Value() {
		return cannotMerge(item, "merged with those changes, it would do something that you have not seen")
	}
	newer, pending := w.itemAt(a.Path)
	if !pending || newer.ID == item.ID {
		newer = w.renew(item, a)
	}
	return model.Refuse("what it would run has changed since; look at `trustwatch show %s` and decide on that", newer.ID.Short())
}

func (w *workspace) reject(item hashdb.Item) (note string, err error) {
	path := item.Exact()
	current, _ := safefs.Read(path)
	inPlace := current.Version == item.Version.Value()
	if why := w.mustLeave(path); inPlace && why != "" && why != paused {
		return "", model.Refuse("it is %s, so trustwatch does not touch it; change the file yourself, and the item clears", why)
	}
	var step work
	for _, c := range item.Capabilities {
		if c.Action == model.Quarantine {
			w.setStanding(c, verdict.Rejected, &step)
		}
	}
	w.guard.journal.submit(step)
	f := w.fileAt(path)
	f.settledAs = nil
	w.dirty.Add(path, true)
	if inPlace {
		if item, err = w.takeOut(f, current, item); err != nil {
			return "", err
		}
		if note = "it was taken out"; item.Tracked {
			note += ", so git now shows the file as changed"
		}
	}
	step = work{}
	w.guard.conclude(item, model.Rejected, note, &step)
	w.guard.journal.submit(step)
	w.refer(path+heldSuffix, nil, nil)
	return note, nil
}

// takeOut quarantines a rejected version that is in place, and returns the item that now holds it.
func (w *workspace) takeOut(f *file, current safefs.Snapshot, item hashdb.Item) (hashdb.Item, error) {
	a := w.assessProposed(f.path, current)
	if len(a.Offending) == 0 {
		return item, nil
	}
	if err := w.neutralise(f, a); err != nil {
		return item, model.Refuse("it is rejected, but still in place: %s", display.Line(err.Error()))
	}
	if w.undecided(f.path) {
		return item, errBusy
	}
	for path, inert := range w.inert {
		if inert.condemned == a {
			inert.silent = true
			w.hurry(path)
		}
	}
	if held, pending := w.itemAt(f.path); pending && held.Version == item.Version {
		item = held
	}
	return item, nil
}
