package guard

import (
	"maps"
	"slices"
	"sync"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
)

// root is a directory that is, or once was, watched.
type root struct {
	hashdb.Root
	lost      bool // it had a baseline, which went with the database
	dismissed bool // removed, although the settings name it
}

// roots remembers directories and their files between one workspace and the next.
type roots struct {
	mu    sync.Mutex
	known map[hashdb.FileKey]root
	files map[hashdb.FileKey]hashdb.File // those that no running workspace owns
}

func newRoots(state hashdb.State, store *quarantine.Store) *roots {
	r := &roots{known: map[hashdb.FileKey]root{}, files: map[hashdb.FileKey]hashdb.File{}}
	for _, noted := range readNotes[hashdb.Root](store, rootNote) {
		r.known[noted.FileKey] = root{Root: noted, lost: noted.Baselined}
	}
	for _, stored := range state.Roots {
		r.known[stored.FileKey] = root{Root: stored}
	}
	for _, file := range state.Files {
		r.files[file.FileKey] = file
	}
	return r
}

func rootKey(dir string) hashdb.FileKey { return hashdb.FileKey{Path: hashdb.Text(dir)} }

// owns reports whether a file's record belongs to the workspace at a root.
func owns(root, file hashdb.FileKey) bool {
	if root.Scope != "" || file.Scope == hashdb.HomeScope {
		return root.Scope == file.Scope
	}
	return file.Scope == root.Path || (file.Scope == "" && model.Within(string(file.Path), string(root.Path)))
}

func (r *roots) all() []root {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.known))
}

func (r *roots) get(key hashdb.FileKey) (root, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found, known := r.known[key]
	return found, known
}

// update changes a root, and stores it if its record differs.
func (r *roots) update(key hashdb.FileKey, into *work, change func(*root)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.known[key]
	after := before
	after.FileKey = key
	change(&after)
	// Storing a lost root before its scan would pass it off as one whose files are known.
	if r.known[key] = after; !after.lost && (after.Root != before.Root || before.lost) {
		into.Roots = append(into.Roots, hashdb.Put[hashdb.Root]{Record: after.Root})
	}
}

// claim hands a starting workspace the records of its files.
func (r *roots) claim(root hashdb.FileKey) []hashdb.File {
	r.mu.Lock()
	defer r.mu.Unlock()
	var claimed []hashdb.File
	for key, file := range r.files {
		if owns(root, key) {
			claimed = append(claimed, file)
			delete(r.files, key)
		}
	}
	return claimed
}

func (r *roots) handBack(file hashdb.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files[file.FileKey] = file
}

// forget drops a directory with its files' records, and the baselines beneath
// it that nothing else keeps watched.
func (r *roots) forget(key hashdb.FileKey, into *work) {
	for _, file := range r.claim(key) {
		into.Files = append(into.Files, hashdb.Put[hashdb.File]{Record: file, Remove: true})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for other, known := range r.known {
		if other == key || (owns(key, other) && !known.Added) {
			delete(r.known, other)
			into.Roots = append(into.Roots, hashdb.Put[hashdb.Root]{Record: known.Root, Remove: true})
		}
	}
}
