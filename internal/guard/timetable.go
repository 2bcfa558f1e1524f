package guard

import "time"

// job is something that a root has to do about a path.
type job struct {
	kind jobKind
	path string
}

type jobKind int

const (
	lookAt        jobKind = iota // reconcile what is there
	refreshHeld                  // judge its quarantined version again
	linkWorktrees                // watch the worktrees that it points to
	mendCopy                     // put back what came with a copy of a repository
	endContest                   // see whether its rewriting has stopped
)

// appointment is a promise to do a job again.
type appointment struct {
	wait  *wait
	until time.Time
	began starts
}

// timetable holds a root's appointments, and the queue of all jobs but looks,
// which come from the watcher and go first.
type timetable struct {
	due    map[job]appointment
	next   time.Time // no appointment is earlier; zero if there is none
	queued map[job]bool
}

func newTimetable() timetable { return timetable{due: map[job]appointment{}, queued: map[job]bool{}} }

func (t *timetable) add(j job, a appointment) {
	t.due[j] = a
	t.wakeBy(a.until)
}

func (t *timetable) wakeBy(at time.Time) {
	if t.next.IsZero() || at.Before(t.next) {
		t.next = at
	}
}

// cancel removes a job's appointment, and returns since when it has waited.
func (t *timetable) cancel(j job) starts {
	began := t.due[j].began
	delete(t.due, j)
	delete(t.queued, j)
	return began
}

// takeDue returns the jobs whose time has come. Each keeps its appointment until
// it is done, so that it counts as undecided meanwhile.
func (t *timetable) takeDue(now time.Time) (jobs []job) {
	if t.next.IsZero() || now.Before(t.next) {
		return nil
	}
	t.next = time.Time{}
	for j, a := range t.due {
		if a.until.After(now) {
			t.wakeBy(a.until)
		} else {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// undecided reports whether a job waits for someone else to finish.
func (t *timetable) undecided(j job) bool {
	a, waiting := t.due[j]
	return waiting && a.wait.undecided
}

func (t *timetable) queue(j job) { t.queued[j] = true }

func (t *timetable) dequeue() (job, bool) {
	for j := range t.queued {
		delete(t.queued, j)
		return j, true
	}
	return job{}, false
}

// retry has a job done again once a wait's limit has passed.
func (r *root) retry(j job, w *wait) { r.timetable.add(j, w.from(r.now())) }

// undecided reports whether the verdict on a path waits for someone to finish.
func (r *root) undecided(path string) bool { return r.timetable.undecided(job{lookAt, path}) }
