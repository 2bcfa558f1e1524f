package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path/filepath"
)

// IndexState is what the index says about a path.
type IndexState int

// The states. Of several entries for a path, the later state here wins.
const (
	Untracked IndexState = iota
	Tracked
	Submodule
	Unmerged
)

func (s IndexState) String() string {
	return [...]string{"untracked", "tracked", "submodule", "unmerged"}[s]
}

// Index returns the state of a path relative to the work tree. Without an index
// everything is Untracked. So is a path in a directory that a sparse index has
// folded away: git gives a file an entry of its own when it checks it out.
func (r *Repo) Index(rel string) (IndexState, error) {
	s := r.settings()
	path := filepath.Join(r.GitDir, "index")
	load := func(path string) (*pathStates, error) { return loadIndex(path, s) }
	states, err := r.index.get(path, load)
	if err == nil && states.settings != s {
		r.index.forget()
		states, err = r.index.get(path, load)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Untracked, nil
	case err != nil:
		return Untracked, fmt.Errorf("reading %s: %w", path, err)
	}
	return states.get([]byte(filepath.Clean(rel))), nil
}

// pathStates keeps eight bytes a path, since a daemon holds many indexes: a
// hash that no one can predict, with the state in its low bits.
type pathStates struct {
	settings settings
	buckets  [256][]uint64
}

const stateMask = 3

var pathSeed = maphash.MakeSeed()

func (p *pathStates) hash(path []byte) uint64 {
	if p.settings.ignoreCase {
		path = bytes.ToLower(path)
	}
	return maphash.Bytes(pathSeed, path) &^ stateMask
}

func (p *pathStates) add(path []byte, state IndexState) {
	hash := p.hash(path)
	p.buckets[hash>>56] = append(p.buckets[hash>>56], hash|uint64(state))
}

func (p *pathStates) get(path []byte) IndexState {
	hash, state := p.hash(path), Untracked
	for _, entry := range p.buckets[hash>>56] {
		if entry&^stateMask == hash {
			state = max(state, IndexState(entry&stateMask))
		}
	}
	return state
}

func loadIndex(path string, s settings) (*pathStates, error) {
	states := &pathStates{settings: s}
	// A split index starts with nameless entries, which replace shared ones in order.
	var replacements []IndexState
	link, err := readIndex(path, s.hash.Size(), func(name []byte, state IndexState) {
		if len(name) == 0 {
			replacements = append(replacements, state)
		} else {
			states.add(name, state)
		}
	})
	if err != nil || link == nil {
		return states, err
	}
	position := 0
	shared := filepath.Join(filepath.Dir(path), "sharedindex."+hex.EncodeToString(link.shared))
	_, err = readIndex(shared, s.hash.Size(), func(name []byte, state IndexState) {
		if link.replaced.has(position) && len(replacements) > 0 {
			state, replacements = replacements[0], replacements[1:]
		}
		if !link.deleted.has(position) {
			states.add(name, state)
		}
		position++
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("its other half, %s, is missing", filepath.Base(shared))
	}
	return states, err
}
