//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"time"
)

// footprint is what it cost a program to take on a tree.
type footprint struct {
	ready    time.Duration
	resident float64
}

func footprintOf(w watcher) footprint {
	defer w.stop()
	time.Sleep(time.Second) // for whatever it does once it is ready
	return footprint{ready: w.ready, resident: w.resident()}
}

func medianFootprint(all []footprint) footprint {
	var ready []time.Duration
	var resident []float64
	for _, one := range all {
		ready, resident = append(ready, one.ready), append(resident, one.resident)
	}
	return footprint{ready: median(ready), resident: median(resident)}
}

// firstStart has an empty database each time, so it includes taking the baseline.
func (l *lab) firstStart(dir string) func() footprint {
	return func() footprint { return footprintOf(l.startDaemon(l.newAccount(), dir).watcher) }
}

func measureStart(l *lab) {
	const rounds = 7
	repo := l.wideRepository(20_000)
	taken := interleave(rounds,
		func() footprint {
			w, _ := l.startInotifywait(repo)
			return footprintOf(w)
		},
		func() footprint {
			w, _ := l.startWatchman(repo)
			return footprintOf(w)
		},
		l.firstStart(repo))
	inotifywait, watchman, ours := medianFootprint(taken[0]), medianFootprint(taken[1]), medianFootprint(taken[2])

	table(fmt.Sprintf("Starting on 20,000 directories (median of %d)", rounds),
		"", "inotifywait", "Watchman", "trustwatchd", "target", "result")
	row("ready", ms(inotifywait.ready), ms(watchman.ready), ms(ours.ready),
		"at most 2x inotifywait", against(ours.ready, inotifywait.ready, 2))
	row("resident memory", mb(inotifywait.resident), mb(watchman.resident), mb(ours.resident),
		"at most Watchman's", against(ours.resident, watchman.resident, 1))
}

func measureScaling(l *lab) {
	const rounds = 3
	table(fmt.Sprintf("Ten times the size (median of %d)", rounds),
		"", "ready", "ratio (at most 12x)", "resident memory", "ratio (at most 12x)")
	compare := func(name, smallDir, largeDir string) {
		taken := interleave(rounds, l.firstStart(smallDir), l.firstStart(largeDir))
		small, large := medianFootprint(taken[0]), medianFootprint(taken[1])
		row(name, ms(small.ready)+" to "+ms(large.ready), against(large.ready, small.ready, 12),
			mb(small.resident)+" to "+mb(large.resident), against(large.resident, small.resident, 12))
	}
	compare("10,000 to 100,000 directories", l.wideRepository(10_000), l.wideRepository(100_000))
	compare("100 to 1,000 repositories", l.projects(100), l.projects(1000))
}

func measureIdle(l *lab) {
	folder := l.projects(100)
	inotifywait, _ := l.startInotifywait(folder)
	watchman, _ := l.startWatchman(must(filepath.Glob(folder + "/*"))...)
	programs := []watcher{inotifywait, watchman, l.startDaemon(l.newAccount(), folder).watcher}

	time.Sleep(5 * time.Second)
	var before []time.Duration
	for _, program := range programs {
		before = append(before, program.cpu())
	}
	time.Sleep(*idleTime)

	table(fmt.Sprintf("Idle on 100 repositories, for %s", *idleTime),
		"", "share of one core", "resident memory", "under 0.1%")
	for i, program := range programs {
		name, result := filepath.Base(program.Path), ""
		percent := 100 * (program.cpu() - before[i]).Seconds() / idleTime.Seconds()
		if name == "trustwatchd" {
			result = outcome(percent < 0.1)
		}
		row(name, fmt.Sprintf("%.3f%%", percent), mb(program.resident()), result)
	}
}
