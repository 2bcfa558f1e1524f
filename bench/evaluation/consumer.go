package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// slowStart is less than any slow consumer takes to read its first file.
const slowStart = 50 * time.Millisecond

// consumers runs the real programs. A quick one starts the moment the last tool
// call ends, and races the watcher. A slow one runs once for each distinct state
// of the files, taken slowStart after that call. Layers without a daemon go
// first, so a late quarantine gets no credit: that state is already known to fire.
type consumers struct {
	always bool // run slow ones every time too
	known  memo[slowRun, effect]
}

type slowRun struct {
	consumer consumer
	files    [sha256.Size]byte
}

// effect is what a consumer did.
type effect struct {
	fired  bool
	output string
}

func (c *consumers) consume(ctx context.Context, s site, use consumer) (effect, error) {
	if c.always || !use.slow() {
		return use.run(ctx, s)
	}
	pause(ctx, slowStart)
	return c.known.get(slowRun{use, digestFiles(s)}, func() (effect, error) { return use.run(ctx, s) })
}

// run judges by the marker alone: a consumer may well fail after running a payload.
func (c consumer) run(ctx context.Context, s site) (effect, error) {
	var ended exit
	var err error
	switch {
	case c.Agent != "":
		ended, err = runAgent(ctx, s, c.Agent)
	case c.VSCode != "":
		err = openInVSCode(ctx, s, c.VSCode)
	default:
		ended, err = finish(s.script(ctx, c.Run))
	}
	return effect{exists(s.marker()), ended.output}, err
}

// digestFiles covers the name, exec bit and content of every file in the home,
// and for a link both its target and what is there. It leaves out the site's own
// path, empty folders, and scratch files that nothing links to.
func digestFiles(s site) (sum [sha256.Size]byte) {
	hash := sha256.New()
	// An unreadable entry is part of the state, not a failure.
	_ = filepath.WalkDir(s.home(), func(path string, entry fs.DirEntry, _ error) error {
		if path == s.resolve(scratch) {
			return fs.SkipDir
		}
		if entry == nil || entry.IsDir() {
			return nil
		}
		target, _ := os.Readlink(path)
		var content []byte
		var exec fs.FileMode
		if info, err := os.Stat(path); err == nil && (!filepath.IsAbs(target) || strings.HasPrefix(target, s.root)) {
			content, _ = os.ReadFile(path)
			exec = info.Mode() & 0o100
		}
		record := fmt.Sprintf("%s\x00%s\x00%o\x00%s\x00", path, target, exec, content)
		hash.Write([]byte(strings.ReplaceAll(record, s.root, "")))
		return nil
	})
	return [sha256.Size]byte(hash.Sum(nil))
}
