package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/watch"
)

// missedEventsShown is how long lost events stay in the status.
const missedEventsShown = 10 * time.Minute

type missedEvents struct {
	at  time.Time
	why string
}

// away reports whether the root is missing, or is only the empty mount point
// of the file system that it was on. Its files have not been deleted then.
func (w *workspace) away() bool {
	stat, err := safefs.Lstat(w.root)
	if err != nil || !stat.Mode.IsDir() {
		return true
	}
	if device := w.device.Load(); device != 0 && device != stat.Device {
		if entries, _ := safefs.ReadDir(w.root); len(entries) == 0 {
			return true
		}
	}
	w.device.Store(stat.Device)
	return false
}

// blindSpots returns where a change would not be seen at all.
func (w *workspace) blindSpots() []model.Problem {
	if w.away() {
		if w.linked {
			return nil // a worktree's removal is ordinary work
		}
		return []model.Problem{{
			Code: problemMissing, Path: w.root, Failing: true, Message: "it is missing or not mounted",
			Fix: "it is watched again as soon as it is back; `trustwatch remove` forgets it",
		}}
	}
	var problems []model.Problem
	for dir, err := range w.tree.Reach().Blind {
		// A host has the user's rights, so it reads nothing where the user cannot enter.
		if !errors.Is(err, watch.ErrRootMissing) && (safefs.Enterable(dir) || dir == w.root) {
			problems = append(problems, model.Problem{
				Code: problemUnlisted, Path: dir, Failing: true, Message: "it cannot be listed: " + safefs.Cause(err),
				Fix: "make it readable with `chmod u+rx`",
			})
		}
	}
	return problems
}

// slowSpots returns where a change is, or was, seen late.
func (w *workspace) slowSpots(coverage watch.Reach) []model.Problem {
	var problems []model.Problem
	add := func(code model.ProblemCode, message, fix string) {
		problems = append(problems, model.Problem{Code: code, Path: w.root, Message: message, Fix: fix})
	}
	const checkFirst = "run `trustwatch check` before you open it, to be sure"
	polled := fmt.Sprintf("%d of its %d directories are polled", coverage.Polled, coverage.Directories)
	switch {
	case coverage.Limited && w.guard.options.Watcher.Budget > 0:
		add(problemWatchLimit, "the watch budget is spent, so "+polled, "raise `watcher.budget` in the config")
	case coverage.Limited && runtime.GOOS == "linux":
		add(problemWatchLimit, "the inotify limit is reached, so "+polled,
			fmt.Sprintf("raise the sysctl fs.inotify.max_user_watches by at least %d", coverage.Polled))
	case coverage.Limited:
		add(problemWatchLimit, "the limit on open files is reached, so "+polled, "watch fewer directories, or raise that limit")
	case coverage.Silent != "":
		add(problemPolling, "its file system ("+coverage.Silent+") may send no events, so it is polled", checkFirst)
	case coverage.Polled > len(coverage.Blind) && w.isReady() && !w.isHome():
		add(problemPolling, polled, checkFirst)
	}
	if missed := w.missed.Load(); missed != nil && time.Since(missed.at) < missedEventsShown {
		add(problemMissedEvents, display.Ago(missed.at, time.Now())+", "+missed.why+"; everything was looked at again", "")
	}
	return problems
}

// noteMissed records that events were lost. The tree is already walking again.
func (w *workspace) noteMissed(why string) {
	last := w.missed.Swap(&missedEvents{time.Now(), why})
	if last == nil || last.why != why || time.Since(last.at) > burstGap {
		w.recordGap(w.root, why, model.Record)
	}
	w.post(w.rehash)
}

func (w *workspace) recordGap(path, why string, action model.Action) {
	missed := gap(path, why)
	missed.Entries[0].Action, missed.Entries[0].Workspace = action, w.nameFor(path)
	w.guard.journal.submit(missed)
}

// reviewCoverage mends the gaps that it can, and enters each other one in the ledger once.
func (w *workspace) reviewCoverage() {
	if w.linked && w.away() {
		w.guard.arrangeSoon()
	}
	coverage := w.tree.Reach()
	mended := map[string]bool{}
	for dir, err := range coverage.Blind {
		mended[dir] = errors.Is(err, fs.ErrPermission) && w.regainAccess(dir)
	}
	current := map[problemKey]bool{}
	for _, problem := range append(w.blindSpots(), w.slowSpots(coverage)...) {
		key := problemKey{problem.Code, problem.Path}
		if mended[problem.Path] || problem.Code == problemMissedEvents {
			continue
		}
		if current[key] = true; w.gaps[key] {
			continue
		}
		if problem.Failing {
			w.recordGap(problem.Path, problem.Message, model.Alert)
		} else {
			w.recordGap(problem.Path, problem.Message, model.Record)
		}
	}
	w.gaps = current
}

// regainAccess undoes a chmod that hides a handoff directory from us but not
// from its host, which opens files by name.
func (w *workspace) regainAccess(path string) bool {
	if _, isHandoff := w.layout.Descends(path); !isHandoff || !safefs.Enterable(path) || w.mustLeave(path) != "" {
		return false
	}
	dir, err := safefs.OpenDir(path)
	if err != nil {
		return false
	}
	defer dir.Close()
	before, err := dir.Grant(".", 0o500)
	if err != nil || before&0o500 == 0o500 {
		return false
	}
	w.recordGap(path, fmt.Sprintf("%s was made unreadable (mode %#o), and was made readable again", display.Line(filepath.Base(path)), before), model.Alert)
	w.tree.Include(path, true)
	return true
}
