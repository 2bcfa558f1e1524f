package jj

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"

	"trustwatch/internal/vcs/evidence"
)

const (
	maxTreeStateSize = 128 << 20
	maxFiles         = 2 << 20
	maxTerms         = 63
)

// Field numbers, from jj's local_working_copy.proto.
const (
	stateFiles   = 2
	stateTrees   = 5
	entryPath    = 1
	entryState   = 2
	fileModified = 1
	fileSize     = 2
	fileConflict = 5
)

var seed = maphash.MakeSeed()

// treeState is what jj last saw of a work tree.
type treeState struct {
	trees [][]byte    // one, or the terms of a conflict: a side, a base, a side ...
	files []fileState // sorted
}

type fileState struct {
	path     uint64 // a hash under a secret seed
	modified int64  // milliseconds since 1970
	size     uint32
	conflict bool
}

func readTreeState(path string) (treeState, error) {
	data, err := evidence.ReadSmall(path, maxTreeStateSize)
	return decodeTreeState(data), err
}

func decodeTreeState(data []byte) treeState {
	var state treeState
	for number, f := range fields(data) {
		switch {
		case number == stateTrees && len(state.trees) < maxTerms:
			state.trees = append(state.trees, bytes.Clone(f.data))
		case number == stateFiles && len(state.files) < maxFiles:
			file := lookup(f.data, entryState).data
			state.files = append(state.files, fileState{
				path:     maphash.Bytes(seed, lookup(f.data, entryPath).data),
				modified: int64(lookup(file, fileModified).value),
				size:     uint32(lookup(file, fileSize).value),
				conflict: lookup(file, fileConflict).data != nil,
			})
		}
	}
	slices.SortFunc(state.files, func(a, b fileState) int { return cmp.Compare(a.path, b.path) })
	return state
}

func (s treeState) get(rel string) (fileState, bool) {
	byPath := func(f fileState, path uint64) int { return cmp.Compare(f.path, path) }
	i, found := slices.BinarySearchFunc(s.files, maphash.String(seed, rel), byPath)
	if !found {
		return fileState{}, false
	}
	return s.files[i], true
}
