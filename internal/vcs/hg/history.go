package hg

import (
	"bytes"
	"encoding/hex"
)

const (
	maxRevisions  = 2000     // of one file, the newest
	metadataFence = "\x01\n" // around the header that names the source of a copy
)

func (r *Repo) filelog(rel string) *revlog {
	store := r.store()
	return readRevlog(store+storePath(rel, ".i"), store+storePath(rel, ".d"))
}

// revisionsWith returns the nodes of a file's revisions that have some content.
func revisionsWith(filelog *revlog, content []byte) []node {
	var nodes []node
	for rev := filelog.count() - 1; rev >= max(0, filelog.count()-maxRevisions) && filelog.budget > 0; rev-- {
		size := filelog.textSize(rev)
		first, _ := filelog.parents(rev)
		mayBeCopy := size > len(content) && first == node{}
		if (size == len(content) && filelog.hashes(rev, content)) || (mayBeCopy && isCopyOf(filelog.text(rev), content)) {
			nodes = append(nodes, filelog.node(rev))
		}
	}
	return nodes
}

func isCopyOf(text, content []byte) bool {
	return bytes.HasPrefix(text, []byte(metadataFence)) && bytes.Equal(withoutMetadata(text), content)
}

func withoutMetadata(text []byte) []byte {
	if rest, found := bytes.CutPrefix(text, []byte(metadataFence)); found {
		_, text, _ = bytes.Cut(rest, []byte(metadataFence))
	}
	return text
}

// manifestEntry is what a changeset has at a path.
type manifestEntry struct {
	node node
	flag string // "x" for an executable, "l" for a link
}

func (r *Repo) entryIn(changeset node, rel string) (manifestEntry, bool) {
	if changeset == (node{}) {
		return manifestEntry{}, false
	}
	store := r.store()
	manifest, ok := parseNode(readRevlog(store+"00changelog.i", store+"00changelog.d").textOf(changeset))
	if !ok {
		return manifestEntry{}, false
	}
	return findInManifest(readRevlog(store+"00manifest.i", store+"00manifest.d").textOf(manifest), rel)
}

func findInManifest(manifest []byte, rel string) (manifestEntry, bool) {
	prefix := []byte(rel + "\x00")
	for line := range bytes.SplitSeq(manifest, []byte("\n")) {
		rest, found := bytes.CutPrefix(line, prefix)
		if !found {
			continue
		}
		if id, ok := parseNode(rest); ok {
			return manifestEntry{id, string(rest[hex.EncodedLen(len(id)):])}, true
		}
	}
	return manifestEntry{}, false
}

// parseNode reads the node at the start of a text.
func parseNode(text []byte) (node, bool) {
	var id node
	size, _ := hex.Decode(id[:], text[:min(len(text), hex.EncodedLen(len(id)))])
	return id, size == len(id)
}
