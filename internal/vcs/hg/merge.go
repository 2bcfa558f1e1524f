package hg

import (
	"bytes"
	"maps"
	"path/filepath"
	"strings"

	"trustwatch/internal/vcs/evidence"
)

const (
	maxMergeStateSize = 16 << 20
	maxShelfNames     = 256
	maxShelvesSize    = 16 << 20 // of all patches together
)

// mergeStatus is what the record of a merge says about a path.
type mergeStatus int

const (
	notMerged mergeStatus = iota
	resolved
	unresolved
)

func (r *Repo) mergeStatePath() string { return r.dir + "/merge/state2" }

func (r *Repo) mergeStatus(rel string) mergeStatus {
	records, _ := evidence.ReadSmall(r.mergeStatePath(), maxMergeStateSize)
	return findInMergeState(records, rel)
}

func findInMergeState(records []byte, rel string) mergeStatus {
	const headerSize = 5
	for len(records) >= headerSize && word(records, 1) <= int64(len(records)-headerSize) {
		end := headerSize + word(records, 1)
		kind, record := records[0], records[headerSize:end]
		records = records[end:]
		if kind == 't' && len(record) > 0 { // wraps the kinds that old versions must skip
			kind, record = record[0], record[1:]
		}
		status, found := bytes.CutPrefix(record, []byte(rel+"\x00"))
		if !found || (kind != 'F' && kind != 'C') {
			continue
		}
		if bytes.HasPrefix(status, []byte("u")) {
			return unresolved
		}
		return resolved
	}
	return notMerged
}

// shelfGives reports whether a shelf changes a path, and each line of content
// comes from it or from the parent's text. Unshelving leaves no other record.
func (r *Repo) shelfGives(rel string, content []byte, parent func() []byte) bool {
	budget := int64(maxShelvesSize)
	// In the order in which a shelf moves.
	for _, dir := range []string{r.dir + "/shelved", r.dir + "/shelve-backup"} {
		for _, name := range evidence.ListDir(dir, maxShelfNames) {
			if !strings.HasSuffix(name, ".patch") {
				continue
			}
			patch, _ := evidence.ReadSmall(filepath.Join(dir, name), budget)
			budget -= int64(len(patch))
			if shown := linesAfter(patch, rel); len(shown) > 0 && madeOf(content, shown, parent()) {
				return true
			}
		}
	}
	return false
}

// linesAfter returns the lines that a patch in git's format shows a path to have afterwards.
func linesAfter(patch []byte, rel string) map[string]bool {
	shown := map[string]bool{}
	inPath := false
	for line := range strings.SplitSeq(string(patch), "\n") {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inPath = false
		case strings.TrimSuffix(line, "\t") == "+++ b/"+rel:
			inPath = true
		case inPath && strings.IndexAny(line, "+ ") == 0:
			shown[line[1:]] = true
		}
	}
	return shown
}

func madeOf(content []byte, shown map[string]bool, parent []byte) bool {
	known := maps.Clone(shown)
	for line := range strings.SplitSeq(string(parent), "\n") {
		known[line] = true
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(string(content), "\n"), "\n") {
		if !known[line] {
			return false
		}
	}
	return true
}
