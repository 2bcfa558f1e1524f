package report

import (
	"cmp"
	"slices"
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// ending is how a change ceased to be in place.
type ending string

const (
	notEnded  ending = ""
	takenOut  ending = "taken out"
	rejected  ending = "rejected"
	revoked   ending = "revoked"
	deleted   ending = "deleted"
	replaced  ending = "replaced"
	lostTrack ending = "written over" // by a save that may have kept it
	unknown   ending = "gone"         // the ledger does not say when
)

// gapReach is how long after the fact a gap may be recorded.
const gapReach = time.Minute

// change is a flagged write, with what the ledger says became of it.
type change struct {
	model.Entry
	described []model.Capability // its capabilities, by what changed in them

	latest   model.ItemID // it, or the later version that carries it on
	ending   ending
	ended    time.Time
	decision model.Entry // the last allow, reject or revoke, if any
	waits    model.State // as which it is pending now, if it is

	denials []model.Entry // reads that the gate refused
	gap     bool          // something may have been missed while it was in place
}

// began is when the change was written, as far as that is known.
func (c *change) began() time.Time {
	if c.Written.IsZero() || c.Written.After(c.Time) {
		return c.Time
	}
	return c.Written
}

func (c *change) allowed() bool { return c.decision.Event == model.EventAllow }

// staysUndecided reports whether it is an alert that is still in place.
func (c *change) staysUndecided() bool { return c.ending == notEnded && c.waits == "" && !c.allowed() }

// mayBeLive reports whether it would run by itself, and is an alert from before
// alerts had items. Nothing has followed it since, so it cannot be called over.
func (c *change) mayBeLive() bool {
	return c.ID == "" && (c.ending == notEnded || c.ending == lostTrack) &&
		slices.ContainsFunc(c.Capabilities, model.Capability.RunsByItself)
}

// urgency puts what is live first, and then whatever else is still open.
func (c *change) urgency() int {
	switch {
	case c.mayBeLive():
		return 2*display.Urgency(model.Quarantined) + 1
	case c.staysUndecided():
		return 1
	default:
		return 2 * display.Urgency(c.waits)
	}
}

// follow reads the ledger on from the flagged entries, and returns a change for
// each that does not merely carry on an earlier one.
func follow(source Source, flagged []model.Entry, pending []model.Item) (changes []*change, err error) {
	if len(flagged) == 0 {
		return nil, nil
	}
	byPath := map[string][]model.Entry{}
	for _, entry := range flagged {
		byPath[entry.Exact()] = nil
	}
	var gaps []model.Entry
	first := slices.MinFunc(flagged, func(a, b model.Entry) int { return a.Time.Compare(b.Time) })
	err = source.Each(model.LogQuery{Since: first.Time.Add(-gapReach)}, func(entry model.Entry) {
		if entries, wanted := byPath[entry.Exact()]; wanted {
			byPath[entry.Exact()] = append(entries, entry)
		}
		if entry.Event == model.EventGap {
			gaps = append(gaps, entry)
		}
	})
	waiting := map[string][]model.Item{}
	for _, item := range pending {
		waiting[item.Exact()] = append(waiting[item.Exact()], item)
	}
	carried := map[uint64]bool{}
	for _, entry := range flagged {
		if carried[entry.Seq] {
			continue
		}
		c := &change{Entry: entry, latest: entry.ID}
		for _, seq := range c.trace(byPath[entry.Exact()]) {
			carried[seq] = true
		}
		c.settle(waiting[entry.Exact()])
		c.gap = slices.ContainsFunc(gaps, c.mayConcern)
		changes = append(changes, c)
	}
	return changes, err
}

// trace takes in the entries of the change's file, and returns those that say nothing beyond it.
func (c *change) trace(entries []model.Entry) (carried []uint64) {
	if c.State == model.Quarantined {
		c.end(takenOut, c.TakenOut)
	}
	for _, later := range entries {
		if later.Event == model.EventDenied && c.wasInPlaceAround(later.Time) {
			c.denials = append(c.denials, later)
		}
		if later.Seq <= c.Seq || later.Time.Before(c.Time) {
			continue
		}
		isWrite := later.Event == model.EventWrite && !display.Undoes(later)
		if isWrite && c.ending != notEnded && c.isIn(later) {
			break // it has come back, which is a change of its own
		}
		if isWrite && c.onlyRepeatedBy(later) {
			carried = append(carried, later.Seq)
		}
		c.take(later)
	}
	return carried
}

// onlyRepeatedBy reports whether a later write holds this change and no other.
func (c *change) onlyRepeatedBy(later model.Entry) bool {
	known := model.SetOf(model.IDs(c.Capabilities))
	isNew := func(other model.Capability) bool { return !known[other.ID] && other.Action != model.Record }
	return c.isIn(later) && !slices.ContainsFunc(later.Capabilities, isNew)
}

// isIn reports whether a later entry is about this change, in this version or in one that kept it.
func (c *change) isIn(later model.Entry) bool {
	return later.ID != "" && later.ID == c.latest || c.sharesWith(later.Capabilities)
}

func (c *change) sharesWith(caps []model.Capability) bool {
	known := model.SetOf(model.IDs(c.Capabilities))
	return slices.ContainsFunc(caps, func(other model.Capability) bool { return known[other.ID] })
}

func (c *change) take(later model.Entry) {
	ours := c.isIn(later)
	when := cmp.Or(later.TakenOut, later.Time)
	switch {
	case later.Event == model.EventAllow && ours:
		c.decision = later
	case later.Event == model.EventReject && ours:
		c.decision = later
		c.end(rejected, when)
	case later.Event == model.EventRevoke && ours:
		c.decision = later
		c.end(revoked, when)
	case display.Undoes(later):
		if ours { // otherwise only other entries of the file went
			c.end(rejected, when)
		}
	case later.Event == model.EventDelete:
		c.end(deleted, when)
	case later.Event == model.EventRestore:
		c.end(replaced, when)
	case later.Event != model.EventWrite && later.Event != model.EventEdit:
	case later.State == model.Quarantined:
		// Otherwise the version that holds this change was put back.
		if ours && later.SHA256 == c.SHA256 {
			c.latest = later.ID
			c.end(takenOut, when)
		}
	case ours:
		c.latest = cmp.Or(later.ID, c.latest)
	case display.Live(c.State) && !c.allowed() && later.Event == model.EventWrite:
		c.end(replaced, when) // what waits is listed again with each save that has it
	default:
		c.end(lostTrack, when)
	}
}

// end keeps the first ending.
func (c *change) end(how ending, when time.Time) {
	if c.ending == notEnded {
		c.ending, c.ended = how, when
	}
}

// settle takes in what is pending at the change's path, which outweighs the ledger.
// A file can have two items: one that is live, and one that is quarantined.
func (c *change) settle(items []model.Item) {
	items = display.LiveFirst(items)
	mayRemain := c.ending == notEnded || c.ending == lostTrack
	at := slices.IndexFunc(items, func(item model.Item) bool {
		return item.ID == c.latest || mayRemain && display.Live(item.State) && c.sharesWith(item.Capabilities)
	})
	switch {
	case at >= 0 && display.Live(items[at].State):
		c.waits, c.latest = items[at].State, items[at].ID
		c.ending = notEnded
	case at >= 0:
		c.waits = items[at].State
		c.end(takenOut, time.Time{})
	case c.State != model.Reported && c.State != "" && !c.allowed():
		c.end(unknown, time.Time{})
	}
}

// wasInPlaceAround allows for the gate's entry and the swap's being written in either order.
func (c *change) wasInPlaceAround(t time.Time) bool {
	const slack = time.Second
	ended := c.Time
	if c.ended.After(ended) {
		ended = c.ended
	}
	return !t.Before(c.began()) && (c.ending == notEnded || t.Before(ended.Add(slack)))
}

func (c *change) mayConcern(gap model.Entry) bool {
	here := gap.Path == "" || model.Within(c.Exact(), gap.Exact())
	return here && gap.Time.After(c.began()) &&
		(c.ending == notEnded || gap.Time.Before(cmp.Or(c.ended, c.Time).Add(gapReach)))
}
