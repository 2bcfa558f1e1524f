package state

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// open loads the database. Only one from a newer version stops the daemon:
// with any other fault, protection goes on.
func (j *journal) open() (hashdb.Records, error) {
	var records hashdb.Records
	db, err := j.connect()
	if err == nil {
		records, err = db.Load()
	}
	if errors.Is(err, hashdb.ErrDamaged) {
		records = hashdb.Records{}
		err = j.startAfresh(err)
	}
	if errors.Is(err, hashdb.ErrNewer) {
		return records, err
	}
	if err != nil {
		j.state.SetProblem(databaseProblem(err))
		records, err = readOnly(j.path)
		j.unread = err != nil
	}
	j.state.items.load(records.Pending)
	j.recoverItems()
	return records, nil
}

// readOnly loads a database that cannot be written, as on a full disk.
func readOnly(path string) (hashdb.Records, error) {
	db, err := hashdb.OpenReadOnly(path)
	if err != nil {
		return hashdb.Records{}, err
	}
	defer db.Close()
	return db.Load()
}

// readLate takes in the approvals of a database that could not be read at the
// start, and keeps the backlog from overwriting them or the files' histories.
func (j *journal) readLate(db *hashdb.DB) error {
	records, err := db.Load()
	if err != nil {
		return err
	}
	j.unread = false
	for _, item := range records.Pending {
		if _, taken := j.state.items.at(keyOf(item)); !taken {
			j.state.Update(func(tx *Tx) { tx.Post(item) })
		} else if !j.state.items.has(item.ID) {
			j.state.Update(func(tx *Tx) { tx.Settle(item, model.Superseded) })
		}
	}
	j.state.Update(func(tx *Tx) {
		for _, approval := range records.Approvals {
			now := j.state.Standing(ApprovalKey{approval.Path, approval.Capability})
			if now == model.StandingUnknown || now == model.StandingReported {
				tx.putApproval(approval)
			}
		}
		for _, mute := range records.Mutes {
			tx.Mute(mute)
		}
		for _, old := range records.Files {
			tx.ChangeFile(j.state.File(old.FileKey), func(record *hashdb.File) {
				record.Accepted = cmp.Or(record.Accepted, old.Accepted)
				record.History = slices.Concat(old.History, record.History)
			})
		}
		tx.AfterCommit(func(error) { j.state.recovered.Raise() })
	})
	return nil
}

// Recovered receives a value when approvals that were out of reach are known again.
func (s *State) Recovered() <-chan struct{} { return s.recovered }

func (j *journal) connect() (*hashdb.DB, error) {
	if db := j.state.reader.db.Load(); db != nil {
		return db, nil
	}
	db, err := hashdb.Open(j.path)
	if errors.Is(err, hashdb.ErrLocked) {
		if err := hashdb.ShakeOffLock(j.path); err != nil {
			return nil, errors.Join(hashdb.ErrLocked, err)
		}
		db, err = hashdb.Open(j.path)
	}
	if err == nil {
		j.state.reader.db.Store(db)
	}
	return db, err
}

// write commits a batch. If that shows damage, a new database takes over with
// what can still be read of the old one.
func (j *journal) write(batch hashdb.Batch) error {
	db, err := j.connect()
	if err != nil {
		return err
	}
	if j.unread {
		err = j.readLate(db)
	}
	if err == nil {
		err = db.Commit(batch)
	}
	if !errors.Is(err, hashdb.ErrDamaged) {
		return err
	}
	records, loadErr := db.Load()
	if err := j.startAfresh(err); err != nil {
		return err
	}
	db = j.state.reader.db.Load()
	if loadErr == nil {
		if err := db.Commit(records.AsBatch()); err != nil {
			return err
		}
	}
	return db.Commit(batch)
}

// A damaged database is set aside under its name, this suffix and the time.
const (
	damagedSuffix = ".damaged-"
	damagedTime   = "20060102T150405.000"
)

func (j *journal) startAfresh(cause error) error {
	if damaged := j.state.reader.db.Swap(nil); damaged != nil {
		go damaged.Close() // a fault inside bbolt may have left its lock held
	}
	aside := j.path + damagedSuffix + j.state.now().UTC().Format(damagedTime)
	if err := os.Rename(j.path, aside); err != nil {
		return errors.Join(cause, err)
	}
	j.unread = false
	const message = "the database was damaged, and a new one was begun"
	j.state.Record(Gap("", fmt.Sprintf("%s (%v)", message, cause)))
	j.state.SetProblem(model.Problem{
		Code: ProblemDatabaseReplaced, Message: message,
		Fix: "go through `trustwatch pending`, since approvals may be lost; the old file is " + display.Path(aside),
	})
	_, err := j.connect()
	return err
}

// lastDamage returns when a database was last set aside, or zero.
func (j *journal) lastDamage() (last time.Time) {
	entries, _ := os.ReadDir(filepath.Dir(j.path))
	for _, entry := range entries { // sorted by name, and so by time
		if _, when, found := strings.Cut(entry.Name(), damagedSuffix); found {
			last, _ = time.Parse(damagedTime, when)
		}
	}
	return last
}

// recoverItems brings back the quarantined items that the database does not know.
func (j *journal) recoverItems() {
	noted := slices.DeleteFunc(readNotes[hashdb.Item](j.state.Store(), itemNote), j.databaseHas)
	slices.SortFunc(noted, func(a, b hashdb.Item) int { return b.Time.Compare(a.Time) })
	j.state.Update(func(tx *Tx) {
		for _, item := range noted {
			if _, taken := j.state.items.at(keyOf(item)); taken {
				item = tx.Settle(item, model.Superseded)
			} else {
				item = tx.Post(item)
			}
			entry := EntryFor(item, model.EventWrite, model.Quarantine)
			entry.Note = "recovered from the content store"
			tx.Record(entry)
		}
	})
}

func (j *journal) databaseHas(item hashdb.Item) bool {
	db := j.state.reader.db.Load()
	if db == nil {
		return false
	}
	found, _ := db.FindItems(item.ID, 1)
	return len(found) > 0
}
