package guard

import (
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// A path is contested after so many swaps without a break. Its swaps are then
// paced, and end when its versions have taken up the budget.
const (
	contestedSwaps = 10
	contestedPace  = 20 * time.Millisecond
	contestBudget  = 8 << 20
)

// contest follows a path that is rewritten as fast as it is quarantined.
type contest struct {
	began, last time.Time
	swaps       int
	declared    bool
	spent       int64
}

func (c *contest) isOn() bool { return c.declared && time.Since(c.last) < burstGap }

// count notes a swap, and reports whether it makes the path contested.
func (c *contest) count() (declared bool) {
	now := time.Now()
	if now.Sub(c.last) >= burstGap || (!c.declared && now.Sub(c.began) >= burstGap) {
		*c = contest{began: now}
	}
	c.last, c.swaps = now, c.swaps+1
	declared = c.swaps == contestedSwaps
	c.declared = c.declared || declared
	return declared
}

func (c *contest) holdOff() time.Duration {
	if !c.isOn() || c.spent >= contestBudget {
		return 0
	}
	return contestedPace - time.Since(c.last)
}

func (c *contest) charge(version safefs.Version) {
	const perItem = 8 << 10 // a block in the store, its note, item and entry
	if c.declared {
		c.spent += version.Size + perItem
	}
}

// overBudget holds until the writer has been quiet for a while.
func (c *contest) overBudget(stat safefs.Stat) bool {
	if c.spent >= contestBudget && stat.Age().Abs() >= burstGap {
		*c = contest{}
	}
	return c.spent >= contestBudget
}

func (w *workspace) declareContest(f *file) {
	entry := w.entry(model.EventContested, f.path, safefs.Version{})
	entry.Action, entry.Note = model.Alert, "it is being rewritten in a loop; its further versions are quarantined without notice"
	w.guard.journal.submit(noted(entry))
	w.guard.health.set(model.Problem{
		Code: problemContested, Path: f.path, Message: "it is being rewritten in a loop", Fix: "stop the program that writes it",
	})
	w.awaitContestEnd(f)
}

func (w *workspace) awaitContestEnd(f *file) {
	time.AfterFunc(burstGap, func() {
		err := w.do(w.ctx, func() {
			if f.contest.isOn() || f.contest.overBudget(f.stat) {
				w.awaitContestEnd(f)
			} else {
				w.guard.health.clear(problemContested, f.path)
			}
		})
		if err != nil {
			w.guard.health.clear(problemContested, f.path)
		}
	})
}
