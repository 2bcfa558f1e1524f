package state

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// repositories knows which repository is at which path. All else is recorded by
// path, and is moved when its repository moves.
type repositories struct {
	mu      sync.Mutex // held for the whole of a move, and taken before any other
	present map[string]hashdb.Repository
	byID    map[safefs.Identity]hashdb.Repository // also those that have left
}

func newRepositories(stored []hashdb.Repository) *repositories {
	t := &repositories{present: map[string]hashdb.Repository{}, byID: map[safefs.Identity]hashdb.Repository{}}
	for _, repo := range stored {
		t.add(repo)
	}
	return t
}

func (t *repositories) add(repo hashdb.Repository) {
	t.byID[repo.ID] = repo
	if !repo.HasLeft() {
		t.present[repo.Path] = repo
	}
}

func (tx *Tx) putRepository(repo hashdb.Repository) {
	tx.state.repositories.add(repo)
	tx.batch.Repositories = append(tx.batch.Repositories, hashdb.Put[hashdb.Repository]{Record: repo})
}

func (tx *Tx) removeRepository(repo hashdb.Repository) {
	t := tx.state.repositories
	delete(t.byID, repo.ID)
	if !repo.HasLeft() {
		delete(t.present, repo.Path)
	}
	tx.batch.Repositories = append(tx.batch.Repositories, hashdb.Put[hashdb.Repository]{Record: repo, Remove: true})
}

// RepositoryAt returns the repository that was last seen at a path, unless it has left.
func (s *State) RepositoryAt(path string) (hashdb.Repository, bool) {
	s.repositories.mu.Lock()
	defer s.repositories.mu.Unlock()
	repo, known := s.repositories.present[path]
	return repo, known
}

// Repository returns a repository wherever it is, and also if it has left.
func (s *State) Repository(id safefs.Identity) (hashdb.Repository, bool) {
	s.repositories.mu.Lock()
	defer s.repositories.mu.Unlock()
	repo, known := s.repositories.byID[id]
	return repo, known
}

// Repositories returns them all, in no order.
func (s *State) Repositories() []hashdb.Repository {
	s.repositories.mu.Lock()
	defer s.repositories.mu.Unlock()
	return slices.Collect(maps.Values(s.repositories.byID))
}

// ChangeRepository changes the record of the repository at a path, or begins one.
// What is recorded beneath that path is its own.
func (tx *Tx) ChangeRepository(path string, change func(*hashdb.Repository)) {
	t := tx.state.repositories
	t.mu.Lock()
	defer t.mu.Unlock()
	repo, known := t.present[path]
	if known {
		tx.removeRepository(repo)
	}
	repo.Path = path
	change(&repo)
	if _, taken := t.byID[repo.ID]; taken {
		// One folder is mounted twice, or the file system's numbers say little. This one goes by its path.
		sum := sha256.Sum256([]byte(path))
		repo.ID = safefs.Identity{Inode: binary.BigEndian.Uint64(sum[:])}
	}
	tx.putRepository(repo)
}

// Leave notes that a repository is at its path no more, nor are those inside
// it. Each takes its records with it, in case it turns up again, and its items
// leave the pending list. It returns them, the outermost last.
func (tx *Tx) Leave(outer hashdb.Repository) (left []hashdb.Repository) {
	t := tx.state.repositories
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.present[outer.Path].ID != outer.ID {
		return nil // another goroutine was first
	}
	for _, inner := range slices.Backward(slices.Sorted(maps.Keys(t.present))) { // innermost first
		if !model.Within(inner, outer.Path) {
			continue
		}
		repo := t.present[inner]
		delete(t.present, inner)
		repo.Left = tx.state.now()
		repo.Belongings = tx.takeBelongings(inner)
		tx.putRepository(repo)
		left = append(left, repo)
	}
	return left
}

func (tx *Tx) takeBelongings(top string) (b hashdb.Belongings) {
	for _, f := range tx.state.FilesOf(RootKey(top)) {
		if record := f.Record(); record.Owner == "" {
			if f.IsStored() {
				b.Files = append(b.Files, record)
			}
			tx.clearFile(f)
		}
	}
	for _, item := range tx.state.Items() {
		if item.Owner == "" && model.Within(item.Exact(), top) {
			b.Items = append(b.Items, item)
			tx.Settle(item, model.Cleared)
		}
	}
	b.Approvals = tx.takeApprovals(top)
	b.Mutes = tx.Unmute(func(mute hashdb.Mute) bool { return model.Within(mute.Path, top) })
	return b
}

// Return gives a repository that has left its records again, at its new path.
func (tx *Tx) Return(id safefs.Identity, path string) {
	t := tx.state.repositories
	t.mu.Lock()
	defer t.mu.Unlock()
	repo := t.byID[id]
	if !repo.HasLeft() {
		return
	}
	b := repo.Belongings.Moved(repo.Path, path)
	for _, record := range b.Files {
		tx.putFile(tx.state.File(record.FileKey), record)
	}
	for _, item := range b.Items {
		tx.Post(item)
	}
	for _, approval := range b.Approvals {
		tx.putApproval(approval)
	}
	for _, mute := range b.Mutes {
		tx.Mute(mute)
	}
	repo.MovedFrom = repo.Path
	repo.Path = path
	repo.Left = time.Time{}
	repo.Belongings = hashdb.Belongings{}
	tx.putRepository(repo)
}

// Inherit gives the approvals of a repository that has left to the one that is now at its path.
func (tx *Tx) Inherit(left hashdb.Repository) {
	for _, approval := range left.Belongings.Approvals {
		if tx.state.Standing(ApprovalKey{approval.Path, approval.Capability}) == model.StandingUnknown {
			tx.putApproval(approval)
		}
	}
}

// forgetRepositories drops the records of repositories, but not what is recorded by path.
func (tx *Tx) forgetRepositories(which func(hashdb.Repository) bool) {
	t := tx.state.repositories
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, repo := range t.byID {
		if which(repo) {
			tx.removeRepository(repo)
		}
	}
}

// The identity of the state folder itself.
const (
	folderSpace = "folder"
	folderKey   = "identity"
)

// checkIdentities goes back to paths if the state folder is a copy. On a new
// machine, or from a backup, every repository is a new folder too.
func (s *State) checkIdentities(stateDir string) {
	resolved, _ := safefs.Resolve(stateDir)
	id, statErr := safefs.IdentityOf(resolved)
	stored, err := s.Values(folderSpace)
	now := strconv.AppendInt(nil, id.Born, 10)
	if statErr != nil || err != nil || bytes.Equal(stored[folderKey], now) {
		return
	}
	s.Update(func(tx *Tx) {
		tx.forgetRepositories(func(repo hashdb.Repository) bool {
			there, _ := safefs.IdentityOf(repo.Path)
			return !repo.HasLeft() && there != repo.ID
		})
		tx.SetValues(hashdb.Value{Space: folderSpace, Key: folderKey, Data: now})
	})
}

// HasLeft reports whether an item was pending in a repository that is gone.
func (s *State) HasLeft(item hashdb.Item) bool {
	return slices.ContainsFunc(s.Repositories(), func(repo hashdb.Repository) bool {
		return slices.ContainsFunc(repo.Belongings.Items, func(left hashdb.Item) bool { return left.ID == item.ID })
	})
}
