package guard

import (
	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs"
)

// urgency is who wants a path looked at.
type urgency int

const (
	routine   urgency = iota // an event, a walk or a timer
	hurried                  // someone waits: put off only what cannot be decided yet
	rejecting                // the user has just rejected what is there
)

// reconcile brings one path's state in line with the disk. It serves events,
// start-up, overflow, polling, timers, checks and decisions alike.
func (r *root) reconcile(path string, urge urgency) { r.perform(job{lookAt, path}, urge) }

func (r *root) lookAt(path string, urge urgency, waited starts) {
	if original, isInert := quarantine.OriginalOf(path); isInert {
		r.collect(path, original, waited)
		return
	}
	if seen, matters := r.gather(path, urge, waited); matters {
		r.apply(seen, plan(seen.facts, r.now()))
	}
	for _, owner := range r.layout.Dependents(path) {
		switch {
		case owner.Held:
			r.timetable.queue(job{refreshHeld, owner.Path})
		case owner.Path != path:
			r.dirty.Add(owner.Path, true)
		}
	}
	if isMarker(path) {
		r.locate(r.trees.placeOf(path))
	}
	if isWorktreePointer(path) {
		r.linkWorktrees(path)
	}
}

// apply takes the step that plan chose.
func (r *root) apply(seen *sighting, next step) {
	if next.wait != hashingPace { // or nothing was read
		r.noteSighting(seen)
		defer r.watchInode(seen)
	}
	switch next.action {
	case nothing:
	case waitFor:
		r.timetable.add(job{lookAt, seen.file.path}, next.appointment)
	case reviewReach:
		r.reviewReach()
	case release:
		r.release(seen)
	case vacate:
		r.vacate(seen)
	case adopt:
		r.adopt(seen)
	case leave:
		r.leave(seen, next)
	case expose:
		r.expose(seen, next.cause)
	case swap:
		r.exposeOn(seen, r.swap(seen))
	case strip:
		if seen.facts.gitConfig {
			r.exposeOn(seen, r.stripGitConfig(seen))
		} else {
			r.exposeOn(seen, r.strip(seen))
		}
	}
}

// noteSighting remembers what the next look compares with.
func (r *root) noteSighting(seen *sighting) {
	f := seen.file
	f.stat = seen.snapshot.Stat
	f.readAfter = seen.readAgainAfter
	f.unchecked = f.unchecked && seen.facts.unguarded && seen.facts.rootAway
	if seen.facts.checkedOut.answer == vcs.Maybe {
		f.maybeCheckedOut = f.stat
	}
	if seen.assessment != nil {
		f.settledAs = nil
	}
	if seen.facts.gitConfig && seen.facts.firstScan && r.layout.Inside(f.path) {
		quarantine.ReleaseLock(f.path) // ours, if a crash left it
	}
}

// watchInode sees to writes through a hard link, for the files that the user would be told of.
func (r *root) watchInode(seen *sighting) {
	f := seen.file
	var inode safefs.Inode
	if !seen.facts.unguarded && f.stat.Mode.IsRegular() && survey.Strongest(seen.readings) != model.Record {
		inode = f.stat.Inode
	}
	if begun := r.tree.WatchFile(f.path, inode); !begun {
		return
	}
	if stat, _ := safefs.Lstat(f.path); stat != f.stat {
		r.dirty.Add(f.path, true) // it changed before the watch was set
	}
}
