package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/failpoint"
	"trustwatch/internal/sys/safefs"
)

// Update is what one commit changed.
type Update struct {
	Entries        []model.Entry // without a seq while the database cannot be written
	PendingChanged bool
}

// blob is content on its way to the store. A large file is read from source.
type blob struct {
	safefs.Content
	source string
}

func (b blob) load() (safefs.Content, error) {
	if b.Data != nil {
		return b.Content, nil
	}
	data, err := safefs.Load(b.source)
	if err == nil && model.DigestOf(data) != b.Digest {
		err = fmt.Errorf("%s changed while it was being kept", b.source)
	}
	return safefs.Content{Version: b.Version, Data: data}, err
}

// work is one step's changes to the state folder.
type work struct {
	hashdb.Batch
	originals []blob // exist nowhere else once the work is done
	copies    []blob // also exist in a workspace

	suspect func() (model.Writer, bool) // names a writer that was caught with the file open
	chore   func()                      // runs on the journal's goroutine, after the commit
	done    func(error)                 // must not block
}

func (w *work) keepOriginal(content safefs.Content, source string) {
	if content.IsFile() {
		w.originals = append(w.originals, blob{content, source})
	}
}

func (w *work) keepCopy(snapshot safefs.Snapshot, source string) {
	if snapshot.IsFile() && snapshot.Unreadable == "" {
		w.copies = append(w.copies, blob{snapshot.Content, source})
	}
}

// journal is the one writer of the database and the store. It commits together
// whatever has queued up, and holds on to what it cannot commit.
type journal struct {
	path    string
	records *Reader
	health  *health

	inbox   *mailbox[work]
	backlog hashdb.Batch
	dropped int // entries that the backlog had no room for

	witnesses   witnesses
	updates     *mailbox[Update]
	subscribers listeners[Update]

	closing, closed chan struct{}
	publisher       sync.WaitGroup
}

const (
	commitRetry = 2 * time.Second
	maxBacklog  = 20000
)

var errStopped = errors.New("the daemon is stopping or reloading; try again")

func newJournal(path string, records *Reader, health *health) *journal {
	return &journal{
		path: path, records: records, health: health, inbox: newMailbox[work](), updates: newMailbox[Update](),
		closing: make(chan struct{}), closed: make(chan struct{}),
	}
}

func (j *journal) start() {
	go j.run()
	j.publisher.Go(j.publish)
}

func (j *journal) close() {
	close(j.closing)
	j.publisher.Wait()
	_ = j.records.Close()
}

func (j *journal) submit(w work) {
	for i := range w.Entries {
		if w.Entries[i].Time.IsZero() {
			w.Entries[i].Time = time.Now()
		}
	}
	j.inbox.put(w)
}

// commit submits work, and waits until it and all before it are on the disk.
func (j *journal) commit(ctx context.Context, w work) error {
	result := make(chan error, 1)
	w.done = func(err error) { result <- err }
	j.submit(w)
	select {
	case err := <-result:
		return err
	case <-j.closed:
		return errStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// catchUp lets a reader see all that has happened, unless the disk is stuck.
func (j *journal) catchUp() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = j.commit(ctx, work{})
}

func (j *journal) run() {
	defer close(j.closed)
	for {
		var retry <-chan time.Time
		if j.backlog.Len() > 0 {
			retry = time.After(commitRetry)
		}
		select {
		case <-j.inbox.ready:
		case <-retry:
		case <-j.closing:
			j.perform(j.inbox.takeAll())
			return
		}
		j.perform(j.inbox.takeAll())
	}
}

func (j *journal) perform(works []work) {
	var fresh hashdb.Batch
	storeErrs := make([]error, len(works))
	guesses := guesses{}
	for i := range works {
		w := &works[i]
		storeErrs[i] = j.storeContent(*w)
		j.attribute(w, guesses)
		fresh.Append(w.Batch)
	}
	for i := range fresh.Entries {
		fresh.Entries[i] = forLedger(fresh.Entries[i])
	}
	writeNotes(j.records.store, fresh)
	if len(fresh.Items) > 0 {
		failpoint.Reach("stored")
	}
	entries, err := j.commitWithBacklog(fresh)
	if len(fresh.Items) > 0 {
		failpoint.Reach("committed")
	}
	if len(entries)+len(fresh.Items) > 0 {
		j.updates.put(Update{Entries: entries, PendingChanged: len(fresh.Items) > 0})
	}
	for i, w := range works {
		if w.chore != nil {
			w.chore()
		}
		if w.done != nil {
			w.done(errors.Join(storeErrs[i], err))
		}
	}
}

func (j *journal) storeContent(w work) error {
	for _, b := range w.copies {
		if content, err := b.load(); err == nil {
			_ = j.records.store.Keep(content) // without the copy, a later quarantine takes the file away instead
		}
	}
	for _, b := range w.originals {
		content, err := b.load()
		if err != nil {
			return err
		}
		if err := j.records.store.Put(content.Data); err != nil {
			j.health.set(storeProblem(err))
			return err
		}
		j.health.clear(problemStore, "")
	}
	return nil
}

// commitWithBacklog returns the fresh entries, numbered if the commit succeeded.
func (j *journal) commitWithBacklog(fresh hashdb.Batch) ([]model.Entry, error) {
	if j.backlog.Append(fresh); j.backlog.Len() == 0 {
		return nil, nil
	}
	if err := j.write(j.backlog); err != nil {
		j.health.set(databaseProblem(err))
		j.trimBacklog()
		return fresh.Entries, fmt.Errorf("the database cannot be written: %w", err)
	}
	j.health.clear(problemDatabase, "")
	committed := j.backlog.Entries
	j.backlog = hashdb.Batch{}
	if j.dropped > 0 {
		j.submit(gap("", fmt.Sprintf("%d entries were dropped while the database could not be written", j.dropped)))
		j.dropped = 0
	}
	return committed[len(committed)-len(fresh.Entries):], nil
}

func (j *journal) trimBacklog() {
	if excess := len(j.backlog.Entries) - maxBacklog; excess > 0 {
		j.backlog.Entries = slices.Delete(j.backlog.Entries, 0, excess)
		j.dropped += excess
	}
	if len(j.backlog.Files) > maxBacklog {
		j.backlog.CompactFiles()
	}
}

func (j *journal) publish() {
	for open := true; open; {
		select {
		case <-j.updates.ready:
		case <-j.closed:
			open = false
		}
		for _, update := range j.updates.takeAll() {
			j.subscribers.tell(update)
		}
	}
}
