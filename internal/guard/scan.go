package guard

import (
	"slices"
	"strings"
	"time"

	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// coverageSpace keeps each set of catalogue patterns that a scan has used, by its digest.
const coverageSpace = "coverage"

// firstScan knows, while a workspace starts, which files are news.
type firstScan struct {
	began    time.Time // zero while the root has not been there
	coverage string
	past     []pastScan
}

// pastScan is an earlier complete scan of a directory in or above the workspace.
type pastScan struct {
	root
	patterns []string // that it knew; nil if they are today's
}

// arrival is how a file without a record came to be there.
type arrival int

const (
	asChange    arrival = iota
	asBaseline          // it was there before anyone looked
	asRecovered         // whether it was accepted is no longer known
)

func (w *workspace) patternList() []byte {
	return []byte(strings.Join(w.layout.Catalogue.Patterns(), "\n"))
}

func (w *workspace) planFirstScan() *firstScan {
	scan := &firstScan{coverage: string(model.DigestOf(w.patternList()))}
	for _, known := range w.guard.roots.all() {
		if !known.Baselined || (!owns(w.key, known.FileKey) && !owns(known.FileKey, w.key)) {
			continue
		}
		past := pastScan{root: known}
		if known.Coverage != scan.coverage {
			if lists, _ := w.guard.Values(coverageSpace); lists[known.Coverage] != nil {
				past.patterns = strings.Split(string(lists[known.Coverage]), "\n")
			}
		}
		scan.past = append(scan.past, past)
	}
	if !w.away() || len(scan.past) > 0 {
		scan.began = time.Now()
	}
	return scan
}

func (w *workspace) arrivalOf(path string, stat safefs.Stat, readings []survey.Reading) arrival {
	scan := w.firstScan
	// A change time in the future is a file server's clock, not a change.
	if scan == nil || (!scan.began.IsZero() && stat.Changed > scan.began.UnixNano() && stat.Age() >= 0) {
		return asChange
	}
	arrival := asBaseline
	for _, past := range scan.past {
		switch {
		case !owns(past.FileKey, w.keyFor(path)):
		case past.lost:
			arrival = asRecovered
		case w.wasCovered(past, readings):
			return asChange
		}
	}
	return arrival
}

// wasCovered reports whether an earlier scan would have seen a file. If only a
// new rule does, the file is not news.
func (w *workspace) wasCovered(past pastScan, readings []survey.Reading) bool {
	return past.patterns == nil || slices.ContainsFunc(readings, func(reading survey.Reading) bool {
		patterns := w.layout.Catalogue.PatternsFor(w.layout.Realm, reading.As)
		return len(patterns) == 0 || slices.ContainsFunc(patterns, func(p string) bool { return slices.Contains(past.patterns, p) })
	})
}

// scan walks the whole workspace once, on a goroutine of its own.
func (w *workspace) scan() {
	if w.firstScan.began.IsZero() && !w.awaitRoot() {
		return
	}
	w.tree.Walk(w.root)
	// References found on the way ask for further walks.
	for range 2 {
		if w.catchUp(w.ctx, nil) != nil {
			return
		}
		w.tree.AwaitWalks(w.ctx)
	}
	if w.catchUp(w.ctx, nil) != nil || w.do(w.ctx, w.endFirstScan) != nil || w.catchUp(w.ctx, nil) != nil {
		return
	}
	_ = w.guard.journal.commit(w.ctx, work{})
	if !w.isReady() {
		close(w.ready)
	}
}

// awaitRoot holds the baseline back until there is a directory to take it of.
func (w *workspace) awaitRoot() bool {
	w.tree.Walk(w.root)
	close(w.ready)
	poll := time.NewTicker(w.guard.options.Watcher.PollInterval)
	defer poll.Stop()
	for w.away() {
		select {
		case <-w.ctx.Done():
			return false
		case <-poll.C:
		}
	}
	return true
}

func (w *workspace) endFirstScan() {
	var step work
	coverage := w.firstScan.coverage
	w.firstScan = nil
	for _, f := range w.files {
		if f.unchecked || f.stat == (safefs.Stat{}) {
			w.dirty.Add(f.path, false) // the walk did not come across it
		}
	}
	w.reviewCoverage()
	if w.away() {
		return
	}
	for _, known := range append(w.guard.roots.all(), root{Root: hashdb.Root{FileKey: w.key}}) {
		if owns(w.key, known.FileKey) {
			w.guard.roots.update(known.FileKey, &step, func(r *root) { r.Baselined, r.Coverage, r.lost = true, coverage, false })
		}
	}
	if len(step.Roots) > 0 {
		step.Values = []hashdb.Value{{Space: coverageSpace, Key: coverage, Data: w.patternList()}}
	}
	w.guard.journal.submit(step)
}
