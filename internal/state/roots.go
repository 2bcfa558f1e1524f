package state

import (
	"maps"
	"slices"
	"sync"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
)

// Root is a directory that is, or once was, watched.
type Root struct {
	hashdb.Root
	Lost      bool // it had a baseline, which went with the database
	Drill     bool // a scratch folder of doctor's
	Dismissed bool // removed, although the settings name it
}

type roots struct {
	mu    sync.Mutex
	known map[hashdb.FileKey]Root
}

func (r *roots) load(stored, noted []hashdb.Root) {
	for _, root := range noted {
		r.known[root.FileKey] = Root{Root: root, Lost: root.Baselined}
	}
	for _, root := range stored {
		r.known[root.FileKey] = Root{Root: root}
	}
}

// RootKey names a root other than the home directory.
func RootKey(dir string) hashdb.FileKey { return hashdb.FileKey{Path: dir} }

// Owns reports whether a file's record belongs to a root.
func Owns(root, file hashdb.FileKey) bool {
	if root.Owner != "" || file.Owner == hashdb.HomeOwner {
		return root.Owner == file.Owner
	}
	return file.Owner == root.Path || (file.Owner == "" && model.Within(file.Path, root.Path))
}

// Roots returns every root, in no order.
func (s *State) Roots() []Root {
	s.roots.mu.Lock()
	defer s.roots.mu.Unlock()
	return slices.Collect(maps.Values(s.roots.known))
}

// Root returns what is known of a root, which may be nothing.
func (s *State) Root(key hashdb.FileKey) Root {
	s.roots.mu.Lock()
	defer s.roots.mu.Unlock()
	return s.roots.known[key]
}

func (s *State) isInDrill(path string) bool {
	s.roots.mu.Lock()
	defer s.roots.mu.Unlock()
	for _, root := range s.roots.known {
		if root.Drill && model.Within(path, root.Path) {
			return true
		}
	}
	return false
}

// ChangeRoot changes a root, and reports whether its stored record differs.
func (tx *Tx) ChangeRoot(key hashdb.FileKey, change func(*Root)) (stored bool) {
	r := tx.state.roots
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.known[key]
	after := before
	after.FileKey = key
	change(&after)
	r.known[key] = after
	// Storing a lost root before its scan would pass it off as one whose files are known.
	if after.Lost || (after.Root == before.Root && !before.Lost) {
		return false
	}
	tx.batch.Roots = append(tx.batch.Roots, hashdb.Put[hashdb.Root]{Record: after.Root})
	return true
}

// RemoveRoot forgets a root with its files' records, and the baselines beneath
// it that nothing else keeps watched.
func (tx *Tx) RemoveRoot(key hashdb.FileKey) {
	for _, f := range tx.state.FilesOf(key) {
		tx.RemoveFile(f)
	}
	tx.forgetRepositories(func(repo hashdb.Repository) bool { return !repo.HasLeft() && Owns(key, RootKey(repo.Path)) })
	r := tx.state.roots
	r.mu.Lock()
	defer r.mu.Unlock()
	for other, known := range r.known {
		if other == key || (Owns(key, other) && !known.Added) {
			delete(r.known, other)
			tx.batch.Roots = append(tx.batch.Roots, hashdb.Put[hashdb.Root]{Record: known.Root, Remove: true})
		}
	}
}
