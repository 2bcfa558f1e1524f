package scope

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"trustwatch/internal/sys/safefs"
)

// The limits of a Tree.
const (
	MaxFiles  = 100_000
	maxHashed = 256 << 20 // bytes in one look; other files are known by size and time
)

// ErrTooLarge means that a workspace is past MaxFiles.
var ErrTooLarge = fmt.Errorf("it holds more than %d files", MaxFiles)

// clockTick is how coarse a file's times can be: within it, a second write may leave them equal.
const clockTick = 20 * time.Millisecond

// Tree remembers the files of a workspace, to tell which of them really changed.
type Tree struct {
	*Output
	seed  maphash.Seed
	files map[string]fileState // nil until the first look is complete
}

type fileState struct {
	size, modified int64
	mode           fs.FileMode
	hash           uint64 // 0 if the content was not read
	recent         bool   // written within a clock tick of being read
}

// NewTree returns a tree that has not looked yet.
func NewTree(workspace string) *Tree {
	return &Tree{Output: NewOutput(workspace), seed: maphash.MakeSeed()}
}

// Changes returns the files that were created, changed or deleted since the last
// call, without build output. A file written again with the same bytes has not changed.
func (t *Tree) Changes(ctx context.Context) ([]string, error) {
	look := look{Tree: t, now: make(map[string]fileState, len(t.files)), budget: maxHashed}
	if err := look.walk(ctx, t.workspace); err != nil {
		t.files = nil
		return nil, err
	}
	before := t.files
	t.files = look.now
	if before == nil {
		return nil, nil
	}
	var changed []string
	for path, state := range t.files {
		if old, existed := before[path]; !existed || old.differs(state) {
			changed = append(changed, path)
		}
	}
	for path := range before {
		if _, remains := t.files[path]; !remains {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	return slices.DeleteFunc(changed, func(path string) bool { return t.Holds(path, false) }), nil
}

func (s fileState) differs(other fileState) bool {
	if s.hash == 0 || other.hash == 0 {
		return !s.looksLike(other)
	}
	return s.hash != other.hash || s.mode != other.mode
}

func (s fileState) looksLike(other fileState) bool {
	return s.size == other.size && s.modified == other.modified && s.mode == other.mode
}

// look is one walk of a tree.
type look struct {
	*Tree
	now    map[string]fileState
	budget int64
}

func (l *look) walk(ctx context.Context, dir string) error {
	entries, _ := safefs.ReadDir(dir) // what cannot be listed holds nothing
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		var err error
		switch _, known := l.files[path]; {
		case len(l.now) >= MaxFiles:
			err = ErrTooLarge
		case entry.IsDir() && !l.prunes(path, true):
			err = l.walk(ctx, path)
		case !entry.IsDir() && (known || !l.prunes(path, false) || l.tracked(path)):
			l.note(path)
		}
		err = errors.Join(err, ctx.Err())
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *look) note(path string) {
	info, err := os.Lstat(path)
	if err != nil || (info.Size() == 0 && info.Mode().Perm()&0o200 == 0) { // a sandbox's placeholder
		return
	}
	state := fileState{size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode()}
	if old := l.files[path]; old.looksLike(state) && !old.recent {
		l.now[path] = old
		return
	}
	if state.size <= min(l.budget, safefs.MaxLoaded) {
		state.recent = time.Since(info.ModTime()).Abs() < clockTick
		if content, err := safefs.Read(path); err == nil {
			state.hash = maphash.String(l.seed, string(content.Digest))
			l.budget -= state.size
		}
	}
	l.now[path] = state
}
