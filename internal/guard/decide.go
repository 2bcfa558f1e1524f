package guard

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"trustwatch/internal/api"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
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

func (g *Guard) decide(ctx context.Context, decision api.Decision, result model.State) ([]api.Outcome, error) {
	g.deciding.Lock()
	defer g.deciding.Unlock()
	records := g.Current()
	var items []hashdb.Item
	for _, id := range decision.IDs { // all first: a typo should not leave half a decision
		item, err := records.Find(id)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	var outcomes []api.Outcome
	for _, item := range items {
		note, err := g.decideOne(ctx, item, decision, result)
		outcome := api.Outcome{ID: item.ID, Location: item.Location, State: result, Note: note}
		if model.IsRefusal(err) {
			outcome.State = item.State
			outcome.Refused = err.Error()
		} else if err != nil {
			return outcomes, err
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, g.afterDecision(ctx)
}

func (g *Guard) decideOne(
	ctx context.Context, item hashdb.Item, decision api.Decision, result model.State,
) (note string, err error) {
	if !item.IsFile() {
		return "", g.DecideOffer(item, result)
	}
	r := g.ownerOf(item.Key())
	if r == nil && result == model.Rejected {
		g.Update(func(tx *state.Tx) { tx.Conclude(item, result, "") })
		return "", nil
	}
	if r == nil {
		return "", model.Refuse("its directory is no longer watched; `trustwatch add` it again, "+
			"or take the content from `trustwatch show %s`", item.ID.Short())
	}
	err = r.change(ctx, item.Exact(), func() (err error) {
		if now, pending := r.itemAt(item.Exact()); pending && now.ID == item.ID {
			item = now
		}
		if result == model.Allowed {
			note, err = r.allow(item, decision)
		} else {
			note, err = r.reject(item)
		}
		return err
	})
	return note, err
}

// errBusy asks change to try again once the path has come to rest.
var errBusy = errors.New("another program is still writing it; try again")

// change runs an action on the root's goroutine, once what is at path has been judged.
func (r *root) change(ctx context.Context, path string, action func() error) error {
	if err := r.awaitReady(ctx); err != nil {
		return err
	}
	giveUp := r.now().Add(callerPatience)
	var result error
	err := r.doUntil(ctx, func() bool {
		r.reconcile(path, hurried)
		r.drain()
		result = errBusy
		if !r.undecided(path) {
			result = action()
		}
		if !errors.Is(result, errBusy) || r.now().After(giveUp) {
			return true
		}
		if !r.undecided(path) {
			r.retry(job{lookAt, path}, otherWriter)
		}
		return false
	})
	return cmp.Or(err, result)
}

// afterDecision lets a decision take effect everywhere, and commits it.
func (g *Guard) afterDecision(ctx context.Context) error {
	for _, r := range g.running() {
		if !r.isReady() {
			continue
		}
		for _, item := range g.itemsOf(r.key) {
			if item.State != model.Quarantined {
				r.dirty.Add(item.Exact(), false) // it may share the approval
			}
		}
		if err := r.do(ctx, r.drain); err == nil {
			r.tree.AwaitWalks(ctx)
			_ = r.do(ctx, r.drain)
			_ = r.finishSwaps(ctx)
		}
	}
	return g.Flush(ctx)
}

func (r *root) allow(item hashdb.Item, decision api.Decision) (note string, err error) {
	path := item.Exact()
	current, err := safefs.Read(path)
	if err != nil {
		return "", model.Refuse("its directory cannot be entered (%s); fix its permissions", safefs.Cause(err))
	}
	wanted, note, err := r.versionToInstall(item, current)
	if err != nil {
		return "", err
	}
	a := r.assessVersion(path, wanted)
	if !subset(a.Offending, model.IDs(item.Capabilities)) {
		return "", r.refuseMore(item, a)
	}
	var freed []string
	if decision.AlertOnly {
		freed = scriptsOf(a)
		if len(freed) == 0 {
			return "", model.Refuse("--alert-only is for a script that an approved command runs, and this is none; " +
				"allow it plainly, or set an override in the config")
		}
	}
	if wanted.Version != current.Version {
		if err := r.install(a, current, item.Inert); err != nil {
			return "", err
		}
	}
	r.guard.Update(func(tx *state.Tx) {
		r.approve(tx, item.Capabilities)
		for _, script := range freed {
			tx.SetStanding(r.judge.approvalKey(script, alertOnlyMark), model.StandingApproved)
			note = state.JoinNotes(note, "later edits of "+display.Path(script)+" will only raise an alert")
		}
		tx.Conclude(item, model.Allowed, note)
		r.accept(tx, path, wanted)
	})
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
func (r *root) refuseMore(item hashdb.Item, a *assessment) error {
	if a.Snapshot.Version != item.Version {
		return cannotMerge(item, "merged with those changes, it would do something that you have not seen")
	}
	newer, pending := r.itemAt(a.Path)
	if !pending || newer.ID == item.ID {
		newer = r.renew(item, a)
	}
	return model.Refuse("what it would run has changed since; look at `trustwatch show %s` and decide on that",
		newer.ID.Short())
}

func (r *root) reject(item hashdb.Item) (note string, err error) {
	path := item.Exact()
	current, _ := safefs.Read(path)
	inPlace := current.Version == item.Version
	if why := r.untouchable(path); inPlace && why != "" && why != paused {
		return "", model.Refuse(
			"it is %s, so trustwatch does not touch it; change the file yourself, and the item clears", why)
	}
	r.guard.Update(func(tx *state.Tx) {
		for _, c := range item.Capabilities {
			if c.Action == model.Quarantine {
				r.setStanding(tx, c, model.StandingRejected)
			}
		}
	})
	r.fileAt(path).settledAs = nil
	r.dirty.Add(path, true)
	if inPlace {
		item, err = r.takeOut(item)
		if err != nil {
			return "", err
		}
		note = "it was taken out"
		if item.Tracked {
			note += ", so git now shows the file as changed"
		}
	}
	r.guard.Update(func(tx *state.Tx) { tx.Conclude(item, model.Rejected, note) })
	r.stopObservingHeld(path)
	return note, nil
}

// takeOut quarantines a rejected version that is in place, and returns the item that now holds it.
func (r *root) takeOut(item hashdb.Item) (hashdb.Item, error) {
	path := item.Exact()
	r.reconcile(path, rejecting)
	if r.undecided(path) {
		return item, errBusy
	}
	for name, inert := range r.inert {
		if inert.original == path {
			r.reconcile(name, hurried)
		}
	}
	held, pending := r.itemAt(path)
	switch {
	case !pending || held.Version != item.Version:
		return item, nil
	case held.State == model.Exposed:
		return item, model.Refuse("it is rejected, but still in place: %s", held.Note)
	}
	return held, nil
}
