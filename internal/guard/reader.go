package guard

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/sys/userdirs"
	"trustwatch/internal/text/display"
)

// Reader answers questions about the state folder.
type Reader struct {
	store *quarantine.Store
	board *board
	db    atomic.Pointer[hashdb.DB] // nil while it cannot be opened
	blank bool                      // no daemon has ever run
}

// OpenReader reads the state of a daemon that is not running.
func OpenReader(dirs userdirs.Dirs) (*Reader, error) {
	r := &Reader{store: quarantine.StoreAt(dirs.Store()), board: newBoard()}
	if _, err := os.Stat(dirs.Database()); errors.Is(err, fs.ErrNotExist) {
		r.blank = true
		r.board.load(readNotes[hashdb.Item](r.store, itemNote))
		return r, nil
	}
	db, err := hashdb.OpenReadOnly(dirs.Database())
	if err != nil {
		return nil, err
	}
	r.db.Store(db)
	items, err := db.Pending()
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.board.load(items)
	return r, nil
}

// Close releases the database.
func (r *Reader) Close() error {
	if db := r.db.Swap(nil); db != nil {
		return db.Close()
	}
	return nil
}

func (r *Reader) database() (*hashdb.DB, error) {
	if db := r.db.Load(); db != nil {
		return db, nil
	}
	return nil, errors.New("the database is not open; `trustwatch status` says why")
}

// Pending returns what waits for a decision, oldest first, with secrets redacted.
func (r *Reader) Pending() []model.Item {
	items := []model.Item{}
	for _, item := range r.board.all() {
		items = append(items, listed(item))
	}
	return items
}

func listed(item hashdb.Item) model.Item {
	item.Capabilities = forListing(item.Capabilities)
	item.Writer.Evidence = cmp.Or(item.Writer.Evidence, model.EvidenceUnknown)
	return item.Item
}

// Log returns the entries that a query selects, oldest first.
func (r *Reader) Log(query model.LogQuery) ([]model.Entry, error) {
	entries := []model.Entry{}
	filter, err := hashdb.NewFilter(query)
	if err != nil || r.blank {
		return entries, err
	}
	db, err := r.database()
	if err != nil {
		return nil, err
	}
	_, err = db.Log(filter, func(entry model.Entry) bool {
		entries = append(entries, entry)
		return true
	})
	return entries, err
}

// Verify checks the ledger's hash chain.
func (r *Reader) Verify() (model.Verification, error) {
	if r.blank {
		return model.Verification{Intact: true}, nil
	}
	db, err := r.database()
	if err != nil {
		return model.Verification{}, err
	}
	return db.Verify()
}

// find returns the item that an ID or its prefix names. A pending one goes
// before a settled one, so that short prefixes stay usable.
func (r *Reader) find(prefix model.ItemID) (hashdb.Item, error) {
	prefix = model.ItemID(strings.ToLower(string(prefix)))
	found := slices.DeleteFunc(r.board.all(), func(item hashdb.Item) bool {
		return !strings.HasPrefix(string(item.ID), string(prefix))
	})
	if db := r.db.Load(); len(found) == 0 && db != nil {
		var err error
		if found, err = db.FindItems(prefix, 2); err != nil {
			return hashdb.Item{}, err
		}
	}
	switch {
	case len(found) == 0 || prefix == "":
		return hashdb.Item{}, model.Refuse("no item has the ID `%s`; `trustwatch pending` lists them", display.Line(string(prefix)))
	case len(found) > 1:
		return hashdb.Item{}, model.Refuse("both %s and %s start with `%s`; type more of the ID", found[0].ID.Short(), found[1].ID.Short(), prefix)
	}
	return found[0], nil
}

// Show returns all about an item, pending or settled.
func (r *Reader) Show(id model.ItemID) (model.Detail, error) {
	item, err := r.find(id)
	if err != nil {
		return model.Detail{}, err
	}
	item.Writer.Evidence = cmp.Or(item.Writer.Evidence, model.EvidenceUnknown)
	detail := model.Detail{Item: item.Item, After: r.describe(item.Exact(), item.Version.Value())}
	if item.Inert != "" {
		detail.After.Missing = "it could not be stored, and was renamed to " + display.Path(string(item.Inert))
	}
	if item.Before.Value().Exists() {
		before := r.describe(item.Exact(), item.Before.Value())
		detail.Before = &before
	}
	for _, target := range item.Targets {
		detail.Referenced = append(detail.Referenced, r.describe(string(target.Path), target.Version.Value()))
	}
	return detail, nil
}

func (r *Reader) describe(path string, version safefs.Version) model.Content {
	described := contentHeader(path, version)
	if version.Size > safefs.MaxLoaded {
		described.Missing = "it is too large to show"
	} else if content, err := r.content(path, version); err != nil {
		described.Missing = err.Error()
	} else {
		described.Data = content.Data
	}
	return described
}

func contentHeader(path string, version safefs.Version) model.Content {
	return model.Content{Location: model.At(path), SHA256: version.Digest, Mode: version.Mode, Link: version.Link}
}

// content finds a version's bytes in the store, or else still at their path.
func (r *Reader) content(path string, version safefs.Version) (safefs.Content, error) {
	content := safefs.Content{Version: version}
	switch {
	case version.IsLink():
		return content, nil
	case !version.IsFile():
		return content, errors.New("it is not a regular file")
	case version.Size == 0:
		return safefs.FileOf([]byte{}, version.Mode), nil
	}
	var err error
	if content.Data, err = r.store.Get(version.Digest); err != nil {
		if inPlace, loadErr := (blob{Content: content, source: path}).load(); loadErr == nil {
			return inPlace, nil
		}
	}
	return content, err
}

// Pending is Reader.Pending, once all that has happened is committed.
func (g *Guard) Pending() []model.Item { return g.current().Pending() }

// Show is Reader.Show, likewise.
func (g *Guard) Show(id model.ItemID) (model.Detail, error) { return g.current().Show(id) }

// Log is Reader.Log, likewise.
func (g *Guard) Log(query model.LogQuery) ([]model.Entry, error) { return g.current().Log(query) }

// Verify is Reader.Verify, likewise.
func (g *Guard) Verify() (model.Verification, error) { return g.current().Verify() }

func (g *Guard) current() *Reader {
	g.journal.catchUp()
	return g.records
}
