package state

import (
	"reflect"
	"sync"
	"sync/atomic"

	"trustwatch/internal/hashdb"
)

// File is the record of one guarded path. Only a Tx can change it.
type File struct{ record atomic.Pointer[hashdb.File] }

func newFile(record hashdb.File) *File {
	f := &File{}
	f.record.Store(&record)
	return f
}

// Record returns what is known now. Its slices must not be changed.
func (f *File) Record() hashdb.File { return *f.record.Load() }

// IsStored reports whether the file has ever had content.
func (f *File) IsStored() bool { return !f.record.Load().Time.IsZero() }

type files struct {
	mu    sync.Mutex
	known map[hashdb.FileKey]*File
}

func newFiles(stored []hashdb.File) *files {
	t := &files{known: make(map[hashdb.FileKey]*File, len(stored))}
	for _, record := range stored {
		t.known[record.FileKey] = newFile(record)
	}
	return t
}

// File returns the record of a path, which is empty at first.
func (s *State) File(key hashdb.FileKey) *File {
	s.files.mu.Lock()
	defer s.files.mu.Unlock()
	f := s.files.known[key]
	if f == nil {
		f = newFile(hashdb.File{FileKey: key})
		s.files.known[key] = f
	}
	return f
}

// FilesOf returns the records that belong to a root.
func (s *State) FilesOf(root hashdb.FileKey) []*File {
	s.files.mu.Lock()
	defer s.files.mu.Unlock()
	var owned []*File
	for key, f := range s.files.known {
		if Owns(root, key) {
			owned = append(owned, f)
		}
	}
	return owned
}

// ChangeFile changes a record. The change must replace a slice, not write to it.
func (tx *Tx) ChangeFile(f *File, change func(*hashdb.File)) {
	before := f.Record()
	after := before
	change(&after)
	if reflect.DeepEqual(before, after) {
		return
	}
	// Sandboxes make and remove empty placeholders all day, which is not worth a commit.
	if before.Placed.Blank() && after.Placed.Blank() {
		f.record.Store(&after)
		return
	}
	after.Time = tx.state.now()
	tx.putFile(f, after)
}

func (tx *Tx) putFile(f *File, record hashdb.File) {
	f.record.Store(&record)
	tx.batch.Files = append(tx.batch.Files, hashdb.Put[hashdb.File]{Record: record})
}

// clearFile empties a record.
func (tx *Tx) clearFile(f *File) {
	record := f.Record()
	if f.IsStored() {
		tx.batch.Files = append(tx.batch.Files, hashdb.Put[hashdb.File]{Record: record, Remove: true})
	}
	f.record.Store(&hashdb.File{FileKey: record.FileKey})
}

// RemoveFile forgets a record.
func (tx *Tx) RemoveFile(f *File) {
	tx.clearFile(f)
	tx.state.files.mu.Lock()
	defer tx.state.files.mu.Unlock()
	delete(tx.state.files.known, f.Record().FileKey)
}

// RecordOf returns what is known of a file, which may be nothing.
func (s *State) RecordOf(key hashdb.FileKey) hashdb.File {
	s.files.mu.Lock()
	defer s.files.mu.Unlock()
	if f := s.files.known[key]; f != nil {
		return f.Record()
	}
	return hashdb.File{}
}
