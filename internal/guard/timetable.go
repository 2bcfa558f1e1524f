package guard

import "time"

// appointment is a promise to look at a path again.
type appointment struct {
	at time.Time

	// undecided marks a short wait for someone else to finish. A check sits it
	// out, whereas it brings any other appointment forward.
	undecided bool
}

// timetable holds a workspace's waits, so that its goroutine never sleeps.
type timetable struct {
	due  map[string]appointment
	next time.Time // no appointment is earlier; zero if there is none
}

func (t *timetable) add(path string, a appointment) {
	t.due[path] = a
	if t.next.IsZero() || a.at.Before(t.next) {
		t.next = a.at
	}
}

func (t *timetable) takeDue() (paths []string) {
	if t.next.IsZero() || time.Now().Before(t.next) {
		return nil
	}
	now := time.Now()
	t.next = time.Time{}
	for path, a := range t.due {
		if !a.at.After(now) {
			paths = append(paths, path)
		} else if t.next.IsZero() || a.at.Before(t.next) {
			t.next = a.at
		}
	}
	return paths // each stays until its look, so that it counts as undecided meanwhile
}

// lookLater has a path looked at again after a delay.
func (w *workspace) lookLater(path string, delay time.Duration) {
	w.timetable.add(path, appointment{at: time.Now().Add(delay)})
}

// waitFor puts off a decision, unless the limit has passed since the wait began.
func (w *workspace) waitFor(path string, began *time.Time, limit time.Duration) (waiting bool) {
	if began.IsZero() {
		*began = time.Now()
	}
	waited := time.Since(*began)
	if waited >= limit {
		return false
	}
	w.timetable.add(path, appointment{at: time.Now().Add(time.Millisecond + waited/4), undecided: true})
	return true
}

// undecided reports whether the verdict on a path waits for someone to finish.
func (w *workspace) undecided(path string) bool { return w.timetable.due[path].undecided }
