package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// open loads the database. Only one from a newer version stops the daemon:
// with any other fault, protection goes on.
func (j *journal) open() (hashdb.State, error) {
	var state hashdb.State
	db, err := j.connect()
	if err == nil {
		state, err = db.Load()
	}
	if errors.Is(err, hashdb.ErrDamaged) {
		state, err = hashdb.State{}, j.startAfresh(err)
	}
	if errors.Is(err, hashdb.ErrNewer) {
		return state, err
	}
	if err != nil {
		j.health.set(databaseProblem(err))
	}
	state.Pending = append(state.Pending, j.recoverItems(state.Pending)...)
	return state, nil
}

func (j *journal) connect() (*hashdb.DB, error) {
	if db := j.records.db.Load(); db != nil {
		return db, nil
	}
	db, err := hashdb.Open(j.path)
	if errors.Is(err, hashdb.ErrLocked) && hashdb.ShakeOffLock(j.path) == nil {
		db, err = hashdb.Open(j.path)
	}
	if err == nil {
		j.records.db.Store(db)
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
	if err = db.Commit(batch); !errors.Is(err, hashdb.ErrDamaged) {
		return err
	}
	state, loadErr := db.Load()
	if err := j.startAfresh(err); err != nil {
		return err
	}
	db = j.records.db.Load()
	if loadErr == nil {
		if err := db.Commit(state.AsBatch()); err != nil {
			return err
		}
	}
	return db.Commit(batch)
}

func (j *journal) startAfresh(cause error) error {
	if damaged := j.records.db.Swap(nil); damaged != nil {
		go damaged.Close() // a fault inside bbolt may have left its lock held
	}
	aside := j.path + damagedSuffix + time.Now().UTC().Format(damagedTime)
	if err := os.Rename(j.path, aside); err != nil {
		return errors.Join(cause, err)
	}
	message := "the database was damaged, and a new one was begun"
	j.submit(gap("", fmt.Sprintf("%s (%v)", message, cause)))
	j.health.set(model.Problem{
		Code: problemDatabaseReplaced, Message: message,
		Fix: "go through `trustwatch pending`, since approvals may be lost; the old file is " + display.Path(aside),
	})
	_, err := j.connect()
	return err
}

// A damaged database is set aside under its name, this suffix and the time.
const (
	damagedSuffix = ".damaged-"
	damagedTime   = "20060102T150405.000"
)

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

// Notes in the store repeat the little that must outlive the database: what is
// in quarantine, and which directories have had their baseline.
const (
	itemNote = "item-"
	rootNote = "root-"
)

func writeNotes(store *quarantine.Store, batch hashdb.Batch) {
	for _, item := range batch.Items {
		setNote(store, itemNote+string(item.ID), item, item.State == model.Quarantined)
	}
	for _, root := range batch.Roots {
		setNote(store, rootNote+string(model.DigestOf([]byte(root.Record.Scope+root.Record.Path))), root.Record, !root.Remove)
	}
}

func setNote[T hashdb.Item | hashdb.Root](store *quarantine.Store, name string, record T, present bool) {
	var text []byte
	if present {
		text, _ = json.Marshal(record)
	}
	_ = store.SetNote(name, text) // the database is the record; a note is only its spare
}

func readNotes[T hashdb.Item | hashdb.Root](store *quarantine.Store, prefix string) []T {
	var records []T
	for name, text := range store.Notes() {
		var record T
		if strings.HasPrefix(name, prefix) && json.Unmarshal(text, &record) == nil {
			records = append(records, record)
		}
	}
	return records
}

// recoverItems returns the quarantined items that the database does not know.
func (j *journal) recoverItems(known []hashdb.Item) []hashdb.Item {
	noted := readNotes[hashdb.Item](j.records.store, itemNote)
	slices.SortFunc(noted, func(a, b hashdb.Item) int { return b.Time.Compare(a.Time) })
	taken := map[itemKey]bool{}
	for _, item := range known {
		taken[keyOf(item)] = true
	}
	var pending []hashdb.Item
	var recovery work
	for _, item := range noted {
		if db := j.records.db.Load(); db != nil {
			if found, _ := db.FindItems(item.ID, 1); len(found) > 0 {
				continue
			}
		}
		if taken[keyOf(item)] {
			item.State, item.Settled = model.Superseded, time.Now()
		} else {
			taken[keyOf(item)], pending = true, append(pending, item)
		}
		entry := entryFor(item, model.EventWrite, model.Quarantine)
		entry.Note = "recovered from the content store"
		recovery.Items, recovery.Entries = append(recovery.Items, item), append(recovery.Entries, entry)
	}
	j.submit(recovery)
	return pending
}

// The times at which the daemon last started and stopped.
const (
	uptimeSpace = "uptime"
	startedKey  = "started"
	stoppedKey  = "stopped"
)

func timeValue(key string, t time.Time) hashdb.Value {
	return hashdb.Value{Space: uptimeSpace, Key: key, Data: []byte(t.Format(time.RFC3339))}
}

// recordDowntime enters the time for which nothing was watched.
func (g *Guard) recordDowntime() {
	var downtime work
	switch times, _ := g.Values(uptimeSpace); {
	case times[stoppedKey] != nil:
		downtime = gap("", "the daemon was not running from "+string(times[stoppedKey])+" until now")
	case times[startedKey] != nil:
		downtime = gap("", "the daemon that started at "+string(times[startedKey])+" was killed or crashed")
	}
	for i := range downtime.Entries {
		downtime.Entries[i].Action = model.Record // the first scan reports whatever changed meanwhile
	}
	downtime.Values = []hashdb.Value{timeValue(startedKey, g.started), {Space: uptimeSpace, Key: stoppedKey}}
	g.journal.submit(downtime)
}
