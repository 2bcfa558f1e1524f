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
	contestBudget  = 8 << 20
)

// contest follows a path that is rewritten as fast as it is quarantined.
type contest struct {
	began, last time.Time
	swaps       int
	declared    bool
	spent       int64
}

func (c *contest) isOn(now time.Time) bool { return c.declared && now.Sub(c.last) < contestToEnd.limit }

// count notes a swap, and reports whether it makes the path contested.
func (c *contest) count(now time.Time) (declared bool) {
	calm := contestToEnd.limit
	if now.Sub(c.last) >= calm || (!c.declared && now.Sub(c.began) >= calm) {
		*c = contest{began: now}
	}
	c.last = now
	c.swaps++
	declared = c.swaps == contestedSwaps
	c.declared = c.declared || declared
	return declared
}

// pacedSince returns the last swap, if the next has to keep its distance.
func (c *contest) pacedSince(now time.Time) time.Time {
	if !c.isOn(now) || c.spent >= contestBudget {
		return time.Time{}
	}
	return c.last
}

func (c *contest) charge(version safefs.Version) {
	const perItem = 8 << 10 // a block in the store, its note, item and entry
	if c.declared {
		c.spent += version.Size + perItem
	}
}

// overBudget holds until the writer has been quiet for a while.
func (c *contest) overBudget(stat safefs.Stat, now time.Time) bool {
	return c.spent >= contestBudget && stat.AgeAt(now).Abs() < contestToEnd.limit
}

func (r *root) declareContest(f *file) {
	entry := r.entry(model.EventContested, f.path, safefs.Version{})
	entry.Action = model.Alert
	entry.Note = "it is being rewritten in a loop; its further versions are quarantined without notice"
	r.guard.Record(entry)
	r.guard.SetProblem(model.Problem{
		Code: problemContested, Path: f.path,
		Message: "it is being rewritten in a loop", Fix: "stop the program that writes it",
	})
	r.retry(job{endContest, f.path}, contestToEnd)
}

func (r *root) endContest(path string) {
	if f := r.files.byPath[path]; f != nil {
		if f.contest.isOn(r.now()) || f.contest.overBudget(f.stat, r.now()) {
			r.retry(job{endContest, path}, contestToEnd)
			return
		}
		f.contest.spent = 0
	}
	r.guard.ClearProblem(problemContested, path)
}
