//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
)

const (
	shortLedger = 1000
	shown       = 50

	// rarePath is written only among the first entries, so a scan from the end would pass all the rest.
	rarePath = "/code/archive/.envrc"
)

func ledgerEntry(i int, at time.Time) model.Entry {
	const projects = 100
	names := []string{"package.json", ".vscode/settings.json", ".git/config", "AGENTS.md", ".github/workflows/test.yml"}
	workspace := "/code/project" + strconv.Itoa(i%projects)
	path := workspace + "/" + names[i/projects%len(names)]
	if i < shown {
		workspace, path = "/code/archive", rarePath
	}
	return model.Entry{
		Time: at, Event: model.EventWrite, Workspace: workspace, Location: model.At(path), Action: model.Record,
		SHA256: model.DigestOf([]byte(strconv.Itoa(i))), Writer: model.Writer{Evidence: model.EvidenceUnknown},
	}
}

// withLedger starts a daemon whose ledger was filled through the daemon's own database code.
func (l *lab) withLedger(entries int) *daemon {
	const batchSize = 10_000
	a := l.newAccount()
	check(os.MkdirAll(a.dirs.State, 0o700))
	db := must(hashdb.Open(a.dirs.Database()))
	for first := 0; first < entries; first += batchSize {
		var batch hashdb.Batch
		for i := first; i < min(first+batchSize, entries); i++ {
			batch.Entries = append(batch.Entries, ledgerEntry(i, time.Now()))
		}
		check(db.Commit(batch))
	}
	check(db.Close())
	return l.startDaemon(a, l.repository())
}

func measureLog(l *lab) {
	short, long := l.withLedger(shortLedger), l.withLedger(*ledgerLen)
	rounds := *samples / 4
	table(fmt.Sprintf("Reading the ledger (the whole command, median of %d)", rounds),
		"", fmt.Sprintf("%d entries", shortLedger), fmt.Sprintf("%d entries", *ledgerLen), "ratio (at most 2x)")
	for _, filter := range [][]string{nil, {"--path", "**/package.json"}, {"--path", rarePath}} {
		args := append([]string{"log", "-n", strconv.Itoa(shown)}, filter...)
		read := func(d *daemon) func() time.Duration {
			lines := output(command(d.dirs.Home, d.env, l.program("trustwatch"), append(args, "--json")...))
			if count := strings.Count(lines, "\n") + 1; count != shown {
				check(fmt.Errorf("%v printed %d entries", args, count))
			}
			return func() time.Duration {
				return timed(func() { output(command(d.dirs.Home, d.env, l.program("trustwatch"), args...)) })
			}
		}
		taken := interleave(rounds, read(short), read(long))
		row("`"+strings.Join(args, " ")+"`", ms(median(taken[0])), ms(median(taken[1])),
			against(median(taken[1]), median(taken[0]), 2))
	}
	if oldest := must(long.client.Log(context.Background(), model.LogQuery{First: 1})); oldest[0].Seq != 1 {
		check(fmt.Errorf("retention cut the long ledger to start at entry %d", oldest[0].Seq))
	}
}
