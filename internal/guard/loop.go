package guard

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"trustwatch/internal/sys/safefs"
)

// run is the root's goroutine. It never sleeps while there is work: a wait is an
// appointment in the timetable.
func (r *root) run() {
	alarm, rehash := time.NewTimer(0), time.NewTimer(r.rehashInterval())
	for {
		select {
		case <-r.ctx.Done():
			return
		case <-r.dirty.Wake():
		case <-r.calls.Ready():
		case <-alarm.C:
		case <-rehash.C:
			r.rehash()
			rehash.Reset(r.rehashInterval())
		}
		for more := true; more && r.ctx.Err() == nil; more = r.backlog() > 0 {
			r.step()
			for _, call := range r.calls.TakeAll() {
				call()
			}
		}
		if next := r.timetable.next; !next.IsZero() {
			alarm.Reset(next.Sub(r.now()))
		}
	}
}

// step does the most urgent job.
func (r *root) step() {
	if path, ok := r.dirty.Next(); ok {
		r.reconcile(path, routine)
	} else if next, ok := r.timetable.dequeue(); ok {
		r.perform(next, routine)
	}
	for _, due := range r.timetable.takeDue(r.now()) {
		if due.kind == lookAt {
			r.dirty.Add(due.path, true)
		} else {
			r.timetable.queue(due)
		}
	}
	r.queueChanged(r.dirty.TakeTrees())
}

func (r *root) backlog() int { return r.dirty.Len() + len(r.timetable.queued) }

// perform does a job, and wakes those who wait for its verdict.
func (r *root) perform(j job, urge urgency) {
	wasUndecided := r.timetable.undecided(j)
	waited := r.timetable.cancel(j)
	switch j.kind {
	case lookAt:
		r.lookAt(j.path, urge, waited)
	case refreshHeld:
		r.refreshHeld(j.path, urge)
	case linkWorktrees:
		r.linkWorktrees(j.path)
	case mendCopy:
		r.mendCopy(j.path)
	case endContest:
		r.endContest(j.path)
	}
	if wasUndecided && !r.timetable.undecided(j) {
		r.decided.Tell()
	}
}

// drain does the jobs that are queued now and what follows from them, but does
// not chase a writer for ever.
func (r *root) drain() {
	const stepsPerJob, extraSteps = 16, 64
	r.step()
	for steps := stepsPerJob*r.backlog() + extraSteps; r.backlog() > 0 && steps > 0; steps-- {
		r.step()
	}
}

// post has call run on the root's goroutine.
func (r *root) post(call func()) { r.calls.Put(call) }

// do is post, and waits. It must not be called from that goroutine.
func (r *root) do(ctx context.Context, call func()) error {
	var claimed atomic.Bool
	claim := func() bool { return claimed.CompareAndSwap(false, true) }
	done := make(chan struct{})
	r.post(func() {
		if claim() {
			defer close(done)
			call()
		}
	})
	err := r.await(ctx, done)
	if err != nil && claim() {
		return err
	}
	<-done // it has begun, and shares variables with the caller
	return nil
}

// doUntil is do for an attempt that may find a verdict still waiting. It is made
// again whenever one has been reached.
func (r *root) doUntil(ctx context.Context, attempt func() (done bool)) error {
	for {
		var decided <-chan struct{}
		err := r.do(ctx, func() {
			if done := attempt(); !done {
				decided = r.decided.Next()
			}
		})
		if err != nil || decided == nil {
			return err
		}
		if err := r.await(ctx, decided); err != nil {
			return err
		}
	}
}

// queueChanged queues the known files beneath dirs whose metadata has changed.
func (r *root) queueChanged(dirs []string) {
	for f := range r.files.beneath(dirs) {
		stat, _ := safefs.Lstat(f.path)
		_, held := r.heldAt(f.path) // its repository may have gone
		if stat != f.stat || held {
			r.dirty.Add(f.path, false)
		}
	}
}

// rehashInterval grows with the number of files, to keep an idle daemon idle.
func (r *root) rehashInterval() time.Duration {
	const least, perFile = 30 * time.Second, 100 * time.Millisecond
	return cmp.Or(r.guard.options.RehashInterval, max(least, time.Duration(len(r.files.byPath))*perFile))
}

// rehash reads every file again: a write through a mapping gives no event, and
// need not change any metadata.
func (r *root) rehash() {
	horizon := r.guard.settings.Load().Horizon(r.now())
	for _, f := range r.files.byPath {
		r.dirty.Add(f.path, false)
		if record := f.Record(); !record.Placed.Exists() && (!f.IsStored() || record.Time.Before(horizon)) {
			r.drop(f)
		}
	}
}
